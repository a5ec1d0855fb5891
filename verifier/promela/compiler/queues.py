"""The contents of a buffered channel."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.terms import Term, Terms
from verifier.promela.compiler.layout import Channel, Store, load

Wanted = Sequence[Term | None]  # the value that each field must have, if any


def matches(terms: Terms, wanted: Wanted, message: Sequence[Term]) -> Term:
    return terms.all(terms.eq(value, field) for value, field in zip(wanted, message, strict=False) if value is not None)


class Queue:
    def __init__(self, terms: Terms, store: Store, channel: Channel) -> None:
        self._terms, self._store, self._channel = terms, store, channel
        self.length = load(store, channel.length)
        self.is_full = terms.le(terms.integer(channel.type.capacity), self.length)
        self._size = int(min(self.length.hi, channel.type.capacity))

    def _message(self, position: int) -> list[Term]:
        return [load(self._store, cell) for cell in self._channel.messages[position]]

    def head(self) -> list[Term]:
        return self._message(0) if self._size else []

    def _holds(self, position: int) -> Term:
        return self._terms.lt(self._terms.integer(position), self.length)

    def find(self, wanted: Wanted, anywhere: bool) -> list[Term]:
        """For each position that counts, whether it holds a matching message."""
        positions = range(self._size if anywhere else min(self._size, 1))
        return [self._terms.and_(self._holds(n), matches(self._terms, wanted, self._message(n))) for n in positions]

    def first(self, found: list[Term]) -> list[Term]:
        columns = zip(*map(self._message, range(len(found))), strict=True)
        return [self._terms.select(list(zip(found, column, strict=True))) for column in columns]

    def remove_first(self, found: list[Term]) -> Store:
        terms, messages = self._terms, self._channel.messages
        changes = {self._channel.length: terms.add(self.length, terms.integer(-1))}
        for position in range(self._size):
            moves_up = terms.true if position >= len(found) - 1 else terms.any(found[: position + 1])
            behind = self._message(position + 1) if position + 1 < self._size else [c.rest for c in messages[position]]
            for cell, new, old in zip(messages[position], behind, self._message(position), strict=True):
                changes[cell] = terms.ite(moves_up, new, old)
        return changes

    def insert(self, message: Sequence[Term], sort_key: Sequence[Term] | None) -> Store:
        terms, messages = self._terms, self._channel.messages
        changes = {self._channel.length: terms.add(self.length, terms.integer(1))}
        placed = terms.false
        for position in range(min(self._size + 1, len(messages))):
            old = self._message(position)
            # There is room, so the last position is the place for anything that is not placed by then.
            here = terms.eq(self.length, terms.integer(position)) if len(messages) > 1 else terms.true
            new = list(message)
            if sort_key is not None:
                before = self._message(position - 1) if position else old
                new = [terms.ite(placed, moved, value) for moved, value in zip(before, message, strict=True)]
                placed = terms.or_(placed, here, self._precedes(sort_key, old))
                here = terms.and_(placed, terms.le(terms.integer(position), self.length))
            for cell, value, kept in zip(messages[position], new, old, strict=True):
                changes[cell] = terms.ite(here, value, kept)
        return changes

    def _precedes(self, a: Sequence[Term], b: Sequence[Term]) -> Term:
        terms, result = self._terms, self._terms.false
        for x, y in zip(reversed(a), reversed(b), strict=True):
            result = terms.or_(terms.lt(x, y), terms.and_(terms.eq(x, y), result))
        return result
