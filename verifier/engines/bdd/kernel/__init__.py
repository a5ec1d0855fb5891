"""Kernel source for what the BDD library lacks: saturation, and swapping levels quickly."""
