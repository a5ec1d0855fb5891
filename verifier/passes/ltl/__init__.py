"""Temporal formulas and never claims as automata over terms."""
