"""Deciding first-order problems, on which a solver's time has a heavy tail: many short attempts, on all cores."""
