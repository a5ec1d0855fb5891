"""Sets of states that limit each variable on its own. An invariant that an engine finds excludes some of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from verifier.core.terms import Term, Terms


class Values(NamedTuple):
    """The numbers from `lo` to `hi`, but for `holes`, which lie strictly between them. Booleans are 0 and 1."""

    lo: int
    hi: int
    holes: frozenset[int] = frozenset()

    def has(self, value: int) -> bool:
        return self.lo <= value <= self.hi and value not in self.holes

    def comparisons(self, variable: Term) -> list[tuple[str, int]]:
        """The comparisons that keep `variable` to these values, given its range: `=`, `#`, `<=` or `>=` a number."""
        if self.lo == self.hi:
            return [("=", self.lo)]
        lower = [(">=", self.lo)] if self.lo > variable.lo else []
        upper = [("<=", self.hi)] if self.hi < variable.hi else []
        return [*lower, *upper, *(("#", hole) for hole in sorted(self.holes))]


Region = Mapping[Term, Values]


def inside(terms: Terms, region: Region) -> Term:
    parts = []
    for variable, (lo, hi, holes) in region.items():
        if variable.is_bool:
            parts.append(variable if lo else terms.not_(variable))
        else:
            parts += [terms.within(variable, lo, hi), *(terms.ne(variable, terms.integer(hole)) for hole in holes)]
    return terms.all(parts)
