"""Explicit search over a model's interpreter. It shares no code with the compilers or the symbolic engines."""
