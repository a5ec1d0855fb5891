"""IC3: proofs of safety that find their own inductive invariant."""
