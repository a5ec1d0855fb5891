"""Proofs about a TLA+ model for every value of some of its constants."""

ENGINE = "quantified induction"
INFERENCE = "quantified inference"
