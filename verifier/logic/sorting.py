"""Which sorts meet in some formulas, and so have to be one sort there."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

from verifier.logic.terms import BOOL, INT, Op, Sort, Term, subterms

_Item = TypeVar("_Item", bound=Hashable)


class Classes(Generic[_Item]):
    """Items in classes that can be united."""

    def __init__(self) -> None:
        self._parents: dict[_Item, _Item] = {}

    def root(self, item: _Item) -> _Item:
        while (parent := self._parents.get(item, item)) is not item and parent != item:
            item = parent
        return item

    def unite(self, one: _Item, other: _Item) -> None:
        """The class keeps the root of the first."""
        if (first := self.root(one)) != (second := self.root(other)):
            self._parents[second] = first


def meetings(term: Term) -> Iterator[tuple[Sort, Hashable]]:
    """The sorts of this term's arguments, each with a sort that it meets, or with a symbol and a place in it."""
    if term.op is Op.APPLY:
        places = enumerate(arg.sort for arg in term.args)
        yield from ((sort, (term.head, place)) for place, sort in places if sort is not INT and sort is not BOOL)
    elif term.op in (Op.EQUALS, Op.ITE) and term.args[-1].sort is not term.args[-2].sort:
        yield term.args[-2].sort, term.args[-1].sort


def sorts_of(formulas: Iterable[Term]) -> Classes[Hashable]:
    classes = Classes[Hashable]()
    for term in subterms(formulas):
        for sort, other in meetings(term):
            classes.unite(sort, other)
    return classes
