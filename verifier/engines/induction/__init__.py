"""Proofs by k-induction, from a given invariant or from those that the model states."""
