"""Kernel source: TLA+'s values and operators, which are the same for every model."""
