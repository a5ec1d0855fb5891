"""A bounded and inductive verifier for TLA+ and Promela."""
