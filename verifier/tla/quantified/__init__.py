"""A specification with constants left open, as quantified SMT-LIB scripts. Nothing here calls a solver."""
