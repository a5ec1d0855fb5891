"""The order in which an action takes its choices. Under ENABLED it decides whether an undefined branch is reached."""

from __future__ import annotations

from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.binders import is_loose
from verifier.tla.compiler.ordering import ascending
from verifier.tla.compiler.symbolic import Guarded, Sym

MOST_LISTED = 256  # tuning: the members that one ENABLED lists, in all, only for the sake of their order


def by_value(algebra: Algebra, domain: Sym) -> list[Guarded]:
    members = algebra.members(domain)
    return ascending(algebra, members) if is_loose(members) else members


class Turns:
    """Takes members as they come, which is cheapest, and remembers if that was not by value."""

    most_outcomes = 0  # that a conjunction must keep apart, since merging them loses their order

    def __init__(self) -> None:
        self.is_out_of_order = False

    def members(self, algebra: Algebra, domain: Sym) -> list[Guarded]:
        members = algebra.members(domain)
        self.is_out_of_order |= is_loose(members)
        return members

    def lists(self, size: float) -> bool:
        """Whether to list a set that would otherwise be left to an input, which has no order."""
        return False


class TurnsByValue(Turns):
    most_outcomes = 4096

    def __init__(self) -> None:
        super().__init__()
        self._left: float = MOST_LISTED

    def members(self, algebra: Algebra, domain: Sym) -> list[Guarded]:
        return by_value(algebra, domain)

    def lists(self, size: float) -> bool:
        if size > self._left:
            return False
        self._left -= size
        return True
