"""PlusCal: an algorithm's translation into TLA+, with the meaning that the `pcal` translator gives it.

    finding -> tokens -> parsing -> labels -> naming -> steps -> actions, translation -> page

`review` compares that translation with the one in the file, by their syntax trees, and the checksums then say which
side was edited. `checking` chooses the text to check, and `rewriting` puts a translation into the file.
"""
