"""Suites for the search in machine code alone, and for each of its reductions."""
