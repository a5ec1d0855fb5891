"""First-order logic with integers, in which proofs for every size are stated. It knows no modelling language."""
