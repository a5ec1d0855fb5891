"""Models that reach outside TLA+: they read files, draw at random, keep registers, print, or ask about the search.

`preparation` turns as much of that as it can into plain TLA+, which every engine takes. What is left depends on the
order of a search, and `ordered` plays TLC's.
"""
