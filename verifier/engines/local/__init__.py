"""Local invariants: lemmas about few variables, guessed from sampled states and proved by SAT."""
