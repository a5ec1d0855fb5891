"""Stores the values of a shape in core variables, each value in exactly one way.

Parts that are not in use, such as the items past the end of a sequence, hold their default values. That makes
equal states equal assignments, which counting, lassos and simple paths rely on.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from verifier.core.terms import VAR, Bound, Term
from verifier.core.walk import Assignment, Evaluation, default_value
from verifier.tla.compiler.algebra import Algebra, TooMany
from verifier.tla.compiler.shapes import Shape
from verifier.tla.compiler.slots import Slots
from verifier.tla.compiler.symbolic import (
    CONCRETE,
    Kind,
    Mixed,
    Sym,
    SymFunction,
    SymMap,
    SymSequence,
    SymSet,
    from_term,
    kind_of,
)
from verifier.tla.display import format_value
from verifier.tla.values import FALSE, TRUE, Function, Value, function, ordered, pairs_of

# Makes a variable from a name and a range, or a Boolean one from a name and None.
Declare = Callable[[str, tuple[Bound, Bound] | None], Term]
Writes = dict[Term, Term]


class Layout:
    """`value` is what the variables hold, and `variables` includes those of the parts inside."""

    def __init__(self, algebra: Algebra, shape: Shape, name: str, declare: Declare) -> None:
        self._algebra, self._terms = algebra, algebra.terms
        self._name, self._declare = name, declare
        self.variables: list[Term] = []
        kinds: list[Hashable] = list(ordered(shape.atoms))
        present = (shape.booleans, shape.integers, shape.members is not None, shape.fields is not None or shape.graph)
        kinds += [kind for kind, wanted in zip(Kind, present, strict=True) if wanted]
        self._is_empty = not kinds  # no value fits, and a Boolean only holds the place
        if self._is_empty:
            kinds = [Kind.BOOLEAN]
        self.tag = self._new(name, (0, len(kinds) - 1) if len(kinds) != 2 else None)
        self.codes = {kind: code for code, kind in enumerate(kinds)}
        self.owned: dict[Hashable, list[Term]] = {}
        self.bits: dict[Any, Term] = {}
        self.fields: dict[Any, tuple[Term, Layout]] = {}
        self.length: Term | None = None
        self.slots: Slots | None = None
        self.graph: Layout | None = None
        self.scattered = shape.scattered
        self._options = {}
        for kind, code in self.codes.items():
            start = len(self.variables)
            part = self._declare_part(
                shape, kind, f"{name} as {kind.value}" if len(kinds) > 1 and isinstance(kind, Kind) else name
            )
            self._options[kind] = (self._terms.eq(self.tag, self._terms.constant_like(self.tag, code)), part)
            self.owned[kind] = self.variables[start:]
        self.value: Sym = Mixed(self._options) if len(kinds) > 1 else part

    def _new(self, name: str, span: tuple[Bound, Bound] | None) -> Term:
        if span and span[0] == span[1]:
            return self._terms.integer(int(span[0]))
        self.variables.append(self._declare(name, span))
        return self.variables[-1]

    def _declare_part(self, shape: Shape, kind: Hashable, name: str) -> Sym:
        algebra, terms = self._algebra, self._terms
        if kind is Kind.INTEGER and self.scattered:
            index = self._new(f"number of {name}", (0, len(self.scattered) - 1))
            return terms.select(
                [(terms.eq(index, terms.integer(at)), terms.integer(n)) for at, n in enumerate(self.scattered)]
            )
        if kind is Kind.BOOLEAN or kind is Kind.INTEGER:
            return from_term(self._new(name, shape.integers if kind is Kind.INTEGER else None))
        if kind is Kind.SET:
            self.bits = {m: self._new(f"{format_value(m)} \\in {name}", None) for m in ordered(shape.members or ())}
            listed = [(bit, member) for member, bit in self.bits.items()]
            if shape.others:
                self.slots = Slots(
                    algebra, [self._slot(shape.others, f"member {n + 1} of {name}") for n in range(shape.room)]
                )
            return algebra.make_set([*listed, *(self.slots.members if self.slots else ())])
        if kind is not Kind.FUNCTION:
            return kind
        if shape.graph:
            self.graph = Layout(algebra, shape.graph, f"the pairs of {name}", self._declare)
            self.variables += self.graph.variables
            pairs = [(held, algebra.sequence_view(pair)[1].items) for held, pair in algebra.members(self.graph.value)]
            return SymMap([(held, key, item) for held, (key, item) in pairs])
        fields = shape.fields or {}
        if shape.is_sequence:
            self.length = self._new(f"Len({self._name})", (len(shape.required), len(fields)))
        for key in ordered(fields):
            place = f"{self._name}[{format_value(key)}]"
            if self.length is not None:
                present = terms.le(terms.integer(key), self.length)  # type: ignore[arg-type]
            else:
                present = terms.true if key in shape.required else self._new(f"{place} exists", None)
            inner = Layout(algebra, fields[key], place, self._declare)
            self.fields[key] = (present, inner)
            self.variables += inner.variables
        if self.length is not None:
            return algebra.make_sequence(self.length, [inner.value for _, inner in self.fields.values()])
        return algebra.make_function({key: (present, inner.value) for key, (present, inner) in self.fields.items()})

    def _slot(self, shape: Shape, name: str) -> tuple[Term, Layout]:
        is_used, inner = self._new(f"{name} exists", None), Layout(self._algebra, shape, name, self._declare)
        self.variables += inner.variables
        return is_used, inner

    def _default(self, variable: Term) -> Term:
        return self._terms.constant_like(variable, default_value(variable))

    def wellformed(self) -> Term:
        terms = self._terms
        guarded = [(self._options[kind][0], owned) for kind, owned in self.owned.items()]
        guarded += [(present, inner.variables) for present, inner in self.fields.values()]
        unused = [
            terms.or_(in_use, terms.all([terms.eq(variable, self._default(variable)) for variable in variables]))
            for in_use, variables in guarded
            if in_use is not terms.true
        ]
        if self.graph:
            function = self._options[Kind.FUNCTION][1]
            counted = zip(function.entries, self._algebra.entries(function), strict=True)
            unused += [self.graph.wellformed(), *(terms.implies(stored[0], first[0]) for stored, first in counted)]
        if self.slots:
            has_bit = (terms.and_(held, self._has_bit(member)) for held, member in self.slots.members)
            unused += [self.slots.wellformed(), terms.not_(terms.any(has_bit))]
        return terms.and_(*unused, *[inner.wellformed() for _, inner in self.fields.values()])

    def _has_bit(self, member: Sym) -> Term:
        return self._algebra.contains(frozenset(self.bits), member)

    def fill(self, value: Value, assignment: Assignment) -> bool:
        """Assigns the variables that are in use for a plain value. False if it does not fit."""
        kind = kind_of(value)
        if self._is_empty or kind not in self.codes or not _put(self.tag, self.codes[kind], assignment):
            return False
        own = self._options[kind][1]
        if kind is Kind.BOOLEAN:
            return _put(own, value is TRUE, assignment)
        if isinstance(value, int) and self.scattered:
            return value in self.scattered and _put(self.owned[kind][0], self.scattered.index(value), assignment)
        if isinstance(value, int):
            return _put(self._algebra.number(own), value, assignment)
        if isinstance(value, frozenset):
            assignment.update((bit, int(member in value)) for member, bit in self.bits.items())
            return self.slots.fill(value - self.bits.keys(), assignment) if self.slots else value <= self.bits.keys()
        return not isinstance(value, tuple | Function) or self._fill_function(value, assignment)

    def _fill_function(self, value: tuple[Value, ...] | Function, assignment: Assignment) -> bool:
        pairs = pairs_of(value)
        if self.graph:
            return self.graph.fill(frozenset(pairs.items()), assignment)
        if self.length is None:
            has_keys = all(_put(present, key in pairs, assignment) for key, (present, _) in self.fields.items())
        else:
            has_keys = type(value) is tuple and _put(self.length, len(value), assignment)
        return has_keys and all(
            key in self.fields and self.fields[key][1].fill(item, assignment) for key, item in pairs.items()
        )

    def store(self, value: Sym, writes: Writes) -> Term:
        """Adds the variables that change to `writes`, and returns where the value does not fit."""
        terms = self._terms
        if value is self.value:
            return terms.false
        if self._is_empty:
            return terms.true
        options = self._algebra.options(value)
        misfits = [held for kind, (held, _) in options.items() if kind not in self.codes]
        codes = [(held, self.codes[kind]) for kind, (held, _) in options.items() if kind in self.codes]
        if codes and self.tag.is_bool:
            writes[self.tag] = terms.any(held for held, code in codes if code)
        elif codes and len(self.codes) > 1:
            writes[self.tag] = terms.select([(held, terms.integer(code)) for held, code in codes])
        for kind in Kind:
            if kind in self.codes:
                held, part = options.get(kind, (terms.false, None))
                was_held = self._options[kind][0]
                misfits.append(self._store_if(held, was_held, self.owned[kind], writes, self._store_part, kind, part))
        return terms.any(misfits)

    def _store_if(
        self, held: Term, was_held: Term, owned: list[Term], writes: Writes, store: Callable[..., Term], *what: Any
    ) -> Term:
        terms = self._terms
        if held is terms.true:
            return store(*what, writes)
        inner: Writes = {}
        misfit = self._algebra.under(held, store, *what, inner) or terms.false
        for variable in inner if held is was_held else owned:
            writes[variable] = terms.ite(held, inner.get(variable, variable), self._default(variable))
        return terms.and_(held, misfit)

    def _store_part(self, kind: Kind, value: Sym, writes: Writes) -> Term:
        algebra, terms, own = self._algebra, self._terms, self._options[kind][1]
        if value is own:
            return terms.false
        if kind is Kind.BOOLEAN:
            writes[own] = algebra.truth(value)
            return terms.false
        if kind is Kind.INTEGER and self.scattered:
            tests = [algebra.equal(value, number) for number in self.scattered]
            writes[self.owned[kind][0]] = terms.select([(test, terms.integer(at)) for at, test in enumerate(tests)])
            return terms.not_(algebra.contains(frozenset(self.scattered), value))
        if kind is Kind.INTEGER:
            return self._store_number(algebra.number(own), algebra.number(value), writes)
        return self._store_set(value, writes) if kind is Kind.SET else self._store_function(value, writes)

    def _store_number(self, variable: Term, number: Term, writes: Writes) -> Term:
        if variable.lo != variable.hi:
            writes[variable] = number
        return self._terms.not_(self._terms.within(number, variable.lo, variable.hi))

    def _store_set(self, value: Sym, writes: Writes) -> Term:
        algebra, terms = self._algebra, self._terms
        value = algebra.settle(value)
        loose = value.loose if type(value) is SymSet else ()
        known = value.known if type(value) is SymSet else algebra.distinct(value)
        others = [(held, member) for member, held in known.items() if member not in self.bits]
        added: dict[Any, list[Term]] = {}
        for held, member in loose:
            if self.slots and self.slots.holds(member):
                others.append((held, member))
                continue
            try:
                cases = algebra.under(held, algebra.cases, member, 2 * len(self.bits) + 8) or {}
                strays = terms.any(holds for case, holds in cases.items() if case not in self.bits)
            except TooMany:
                cases = {case: algebra.equal_if(held, member, case) for case in self.bits}
                strays = terms.not_(terms.any(cases.values()))
            others.append((terms.and_(held, strays), member))
            for case, holds in cases.items():
                added.setdefault(case, []).append(terms.and_(held, holds))
        for member, bit in self.bits.items():
            stored = known.get(member, terms.false)
            if member in added:
                stored = terms.or_(stored, *added[member])
            if stored is not bit:
                writes[bit] = stored
        return self.slots.store(others, writes) if self.slots else terms.any(held for held, _ in others)

    def _store_function(self, value: Sym, writes: Writes) -> Term:
        algebra, terms = self._algebra, self._terms
        if self.graph:
            return self.graph.store(algebra.graph(value), writes)
        if type(value) is SymMap and algebra.has_wide_choice:  # it may fit, but only a wider shape can tell
            return terms.true
        table = algebra.table(value)
        misfits = [present for key, (present, _) in table.items() if key not in self.fields]
        if self.length is not None:
            is_sequence, sequence = algebra.sequence_view(value)
            misfits += [terms.not_(is_sequence), self._store_number(self.length, sequence.length, writes)]
        for key, (was_present, inner) in self.fields.items():
            present, item = table.get(key, (terms.false, None))
            if present is was_present and item is inner.value:
                continue
            if was_present is terms.true:
                misfits.append(terms.not_(present))
            elif self.length is None:
                writes[was_present] = present
            misfits.append(self._store_if(present, was_present, inner.variables, writes, inner.store, item))
        return terms.any(misfits)


def _put(place: Term, value: int, assignment: Assignment) -> bool:
    """`place` is a variable, or the constant that stands for one with a single value."""
    if place.op is VAR:
        assignment[place] = int(value)
    return place.lo <= value <= place.hi


def plain_value(value: Sym, evaluate: Evaluation) -> Value:
    """The value of a layout under an assignment."""
    if type(value) in CONCRETE:
        return value  # type: ignore[no-any-return]
    if type(value) is Term:
        return (TRUE if evaluate(value) else FALSE) if value.is_bool else evaluate(value)
    if type(value) is Mixed:
        return next(plain_value(part, evaluate) for held, part in value.options.values() if evaluate(held))
    if type(value) is SymSet:
        loose = [plain_value(member, evaluate) for held, member in value.loose if evaluate(held)]
        return frozenset([*(member for member, held in value.known.items() if evaluate(held)), *loose])
    if type(value) is SymMap:
        present = (entry[1:] for entry in reversed(value.entries) if evaluate(entry[0]))
        return function({plain_value(key, evaluate): plain_value(item, evaluate) for key, item in present})
    if type(value) is SymSequence:
        return tuple([plain_value(item, evaluate) for item in value.items[: evaluate(value.length)]])
    return function({key: plain_value(item, evaluate) for key, (held, item) in value.entries.items() if evaluate(held)})


def is_settled(value: Sym) -> bool:
    """Whether it has no part that is yet to be listed or computed, so that it has a `plain_value`."""
    if type(value) is SymMap:
        return all(is_settled(key) and is_settled(item) for _, key, item in value.entries)
    if type(value) is SymSequence:
        return all(map(is_settled, value.items))
    if type(value) in (Mixed, SymFunction, SymSet):
        parts = (
            value.loose
            if type(value) is SymSet
            else (value.options if type(value) is Mixed else value.entries).values()
        )
        return all(is_settled(part) for _, part in parts)
    return type(value) in CONCRETE or type(value) is Term
