"""Terms as bits: circuits, and their clauses."""
