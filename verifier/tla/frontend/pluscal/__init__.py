"""Just enough of PlusCal to tell whether a module's translation is that of its algorithm.

The algorithm is translated again, and the two translations are compared by their syntax trees. Verdicts never come from
this translation. The checksums that the translator leaves then say which side was edited: see `staleness`.
"""
