"""What a certificate needs from a proof by BDDs: an invariant or a rank that is small enough for an SMT solver."""
