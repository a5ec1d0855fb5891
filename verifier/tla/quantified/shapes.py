"""Guesses the type of a variable for which none is stated, from the symbolic values that it is given.

No verdict rests on a guess: it becomes a conjunct of the invariant, and is proved like any other.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import field
from functools import partial, reduce

from verifier.core.records import dataclass
from verifier.logic.terms import BOOL, FALSE, INT, Op, Sort, Term
from verifier.tla import syntax as s
from verifier.tla import values as concrete
from verifier.tla.quantified import spelt
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.supplies import Bound
from verifier.tla.quantified.values import Function, Set, Sym, is_member, label_of, options_of, refusal, value_at

DEEPEST = 6


@dataclass
class Vocabulary:
    """What one encoding calls the things that its values are made of."""

    algebra: Algebra
    sets: Mapping[Set, s.Expr]  # constant ones
    sorts: Mapping[Sort, s.Expr]  # for an open sort, a set of its values
    atoms: Mapping[Sort, frozenset[concrete.Value]]  # all that the model has


@dataclass
class Shape:
    """The values that have been seen in one place."""

    plain: dict[str, s.Expr] = field(default_factory=dict)  # sets, by their texts
    atoms: set[concrete.Value] = field(default_factory=set)
    members: Shape | None = None
    records: dict[tuple[str, ...], list[Shape]] = field(default_factory=dict)
    tuples: dict[int, list[Shape]] = field(default_factory=dict)
    items: Shape | None = None
    total: dict[str, tuple[s.Expr, Shape]] = field(default_factory=dict)  # functions, by the texts of their domains
    partial: tuple[Shape, Shape] | None = None

    def add(self, value: Sym, words: Vocabulary, variable: str, depth: int = 0) -> None:
        if depth > DEEPEST:
            raise refusal(f"a variable like `{variable}`, whose values nest ever deeper,")

        def add(shape: Shape, part: Sym) -> None:
            shape.add(part, words, variable, depth + 1)

        for _, option in options_of(value):
            if isinstance(option, Term):
                self._add_scalar(option, words, variable)
            elif isinstance(option, Set):
                self.members = self.members or Shape()
                for member in _members(option, words):
                    add(self.members, member)
            else:
                for shape, part in self._places_of(option, words):
                    add(shape, part)

    def _add_scalar(self, term: Term, words: Vocabulary, variable: str) -> None:
        if term.sort is BOOL:
            self.atoms |= {concrete.FALSE, concrete.TRUE}
        elif term.sort is INT or is_member(term):
            known = spelt.applying(s.Op.INT) if term.sort is INT else words.sorts.get(term.sort) or spelt.anything()
            self.plain[known.text] = known
        elif term.op is Op.ITE:
            for branch in term.args[1:]:
                self._add_scalar(branch, words, variable)
        elif term in words.algebra.atoms:
            self.atoms.add(words.algebra.atoms[term])
        elif term.op is not Op.APPLY or term.head.name.partition(".")[0] != variable:
            self.atoms |= words.atoms.get(term.sort, frozenset())

    def _places_of(self, function: Function, words: Vocabulary) -> Iterator[tuple[Shape, Sym]]:
        entries, keys = function.entries, _members(function.domain, words)
        if entries is not None and function.domain.bounds:
            shapes = self.tuples.setdefault(len(entries), [Shape() for _ in entries])
            yield from zip(shapes, (entries[key] for key in sorted(entries, key=lambda key: key.head)), strict=True)
        elif entries is not None and all(type(words.algebra.atoms.get(key)) is str for key in entries):
            fields = sorted(entries, key=label_of)
            shapes = self.records.setdefault(tuple(map(label_of, fields)), [Shape() for _ in fields])
            yield from zip(shapes, map(entries.__getitem__, fields), strict=True)
        elif domain := words.sets.get(function.domain):
            values = self.total.setdefault(domain.text, (domain, Shape()))[1]
            yield from ((values, value_at(function, key)) for key in keys)
        elif function.window:
            self.items = self.items or Shape()
            yield from ((self.items, value_at(function, key)) for key in keys)
        else:
            self.partial = self.partial or (Shape(), Shape())
            yield from (
                (shape, x)
                for key in keys
                for shape, x in zip(self.partial, (key, value_at(function, key)), strict=True)
            )

    @property
    def collection(self) -> s.Expr:
        sets = [*self.plain.values(), *([spelt.literal(frozenset(self.atoms))] if self.atoms else [])]
        if self.members:
            sets.append(spelt.applying(s.Op.POWERSET, self.members.collection))
        sets += [
            spelt.records([(name, x.collection) for name, x in zip(*each, strict=True)])
            for each in self.records.items()
        ]
        sets += [spelt.applying(s.Op.FUNCTION_SET, keys, values.collection) for keys, values in self.total.values()]
        tuples = {length: shapes for length, shapes in self.tuples.items() if length or not self.partial}
        if self.partial:
            sets.append(spelt.partial_functions(*(each.collection for each in self.partial)))
        if self.items or len(tuples) > 1 or tuples.keys() & {0, 1}:
            parts = [*([self.items] if self.items else []), *(each for shapes in tuples.values() for each in shapes)]
            sets.append(spelt.applying(s.Op.SEQ, reduce(Shape._joined, parts, Shape()).collection))
        else:
            sets += [spelt.tuples([each.collection for each in shapes]) for shapes in tuples.values()]
        return reduce(partial(spelt.applying, s.Op.CUP), sets) if sets else spelt.literal(frozenset())

    def _joined(self, other: Shape) -> Shape:
        def either(one: Shape | None, two: Shape | None) -> Shape | None:
            return one._joined(two) if one and two else one or two

        def pairwise(one: list[Shape] | None, two: list[Shape]) -> list[Shape]:
            return list(map(Shape._joined, one, two)) if one else two

        functions = {
            text: (keys, self.total[text][1]._joined(values) if text in self.total else values)
            for text, (keys, values) in other.total.items()
        }
        mapping = pairwise(list(self.partial or ()), list(other.partial)) if other.partial else self.partial
        return Shape(
            self.plain | other.plain,
            self.atoms | other.atoms,
            either(self.members, other.members),
            self.records | {key: pairwise(self.records.get(key), each) for key, each in other.records.items()},
            self.tuples | {key: pairwise(self.tuples.get(key), each) for key, each in other.tuples.items()},
            either(self.items, other.items),
            self.total | functions,
            (mapping[0], mapping[1]) if mapping else None,
        )


def _members(collection: Set, words: Vocabulary) -> list[Sym]:
    samples = (case(Bound(words.algebra.store)) for case in collection.cases)
    return [member for guard, member in samples if guard is not FALSE]
