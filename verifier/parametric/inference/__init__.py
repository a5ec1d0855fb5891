"""Guessing invariants and ranks. No verdict rests on this: a guess is TLA+ text, and is proved like a user's."""
