"""Bounded model checking: the search for counterexamples, one depth after another."""
