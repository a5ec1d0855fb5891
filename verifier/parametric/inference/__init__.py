"""Guessing an invariant for every size. No verdict rests on this: the guess is text, and is proved like a user's."""
