"""The values that a variable is expected to take: a guess, which the encoding checks."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import field
from math import inf, log2
from typing import Any

from verifier.core.records import dataclass
from verifier.core.terms import Bound, Term
from verifier.tla.compiler.algebra import Algebra, TooMany, leaves
from verifier.tla.compiler.symbolic import Kind, Mixed, Sym, SymMap, SymSequence, SymSet, kind_of
from verifier.tla.display import format_value
from verifier.tla.values import Boolean, Function, ModelValue, ordered, pairs_of

# Tuning: this few integers, this far apart on average, are stored by their number in a list.
MAX_SCATTERED, MIN_GAP = 16, 16


@dataclass(eq=False, slots=True)
class Shape:
    """A union with one part for each kind. A part that is None has no values."""

    booleans: bool = False
    integers: tuple[Bound, Bound] | None = None
    points: frozenset[int] | None = frozenset()  # the integers that were added, while they are few
    atoms: set[str | ModelValue] = field(default_factory=set)
    members: set[Any] | None = None  # every set of these...
    others: Shape | None = None  # ...and of values of this shape...
    room: int = 0  # ...up to this many
    fields: dict[Any, Shape] | None = None  # every function with some of these keys...
    required: set[Any] = field(default_factory=set)  # ...and at least these...
    is_sequence: bool = True  # ...whose domain, if this is set, is `1..n`
    graph: Shape | None = None  # in place of `fields`, every function whose set of pairs has this shape

    def add(self, value: Any) -> None:
        """Makes room for a plain value."""
        kind = type(value)
        if kind is int:
            self.add_points([value])
        elif kind is Boolean:
            self.booleans = True
        elif kind is frozenset and self.others:
            self.room = max(self.room, len(strays := value.difference(self.members or ())))
            for member in strays:
                self.others.add(member)
        elif kind is frozenset:
            self.add_members(value)
        elif (kind is tuple or kind is Function) and self.graph:
            self.graph.add(frozenset(pairs_of(value).items()))
        elif kind is tuple or kind is Function:
            pairs = pairs_of(value)
            self.add_keys(set(pairs), kind is tuple)
            for key, item in pairs.items():
                self.at(key).add(item)
        else:
            self.atoms.add(value)

    def add_integers(self, lo: Bound, hi: Bound) -> None:
        self.set_range((min(lo, self.integers[0]), max(hi, self.integers[1])) if self.integers else (lo, hi))

    def set_range(self, integers: tuple[Bound, Bound] | None) -> None:
        self.integers, self.points = integers, None if integers else frozenset()

    def add_points(self, points: Collection[int]) -> None:
        known = None if self.points is None else self.points.union(points)
        self.add_integers(min(points), max(points))
        if known and len(known) <= MAX_SCATTERED:
            self.points = known

    @property
    def scattered(self) -> list[int]:
        """Its only integers, if they are few and far apart, such as ports. Otherwise it has the whole range."""
        points = sorted(self.points or ())
        return points if points and points[-1] - points[0] >= MIN_GAP * len(points) else []

    def add_members(self, members: Any) -> None:
        if self.members is None:
            self.members = set()
        self.members.update(members)

    def add_room(self, room: int) -> Shape:
        """Makes room in its sets for this many members that are not listed, and returns their shape."""
        self.add_members(())
        self.others, self.room = self.others or Shape(), max(self.room, room)
        return self.others

    def as_graph(self) -> Shape:
        """From now on its functions are sets of pairs. Returns the shape of those sets."""
        if self.graph is None:
            self.graph, fields = Shape(), self.fields or {}
            pair = self.graph.add_room(max(len(fields), 1))
            pair.add_keys({1, 2}, is_sequence=True)
            keys, items = pair.at(1), pair.at(2)
            for key, item in fields.items():
                keys.add(key)
                items.cover(item)
            self.fields, self.required, self.is_sequence = None, set(), True
        return self.graph

    def add_keys(self, certain: set[Any], is_sequence: bool) -> None:
        self.required = certain if self.fields is None else self.required & certain
        self.is_sequence = self.is_sequence and is_sequence
        if self.fields is None:
            self.fields = {}

    def at(self, key: Any) -> Shape:
        assert self.fields is not None
        if key not in self.fields:
            self.fields[key] = Shape()
        return self.fields[key]

    def add_symbolic(self, algebra: Algebra, value: Sym, spills: bool = False) -> None:
        """Makes room for everything that a symbolic value can be. Raises TooMany, unless a set's members may spill."""
        if type(value) is Mixed:
            for _, part in value.options.values():
                algebra.isolated(self.add_symbolic, algebra, part, spills)
        elif type(value) is Term and not value.is_bool and value.table:
            self.add_points(leaves(value))
        elif type(value) is Term and not value.is_bool:
            self.add_integers(value.lo, value.hi)
        elif type(value) is Term:
            self.booleans = True
        elif kind_of(value) is Kind.SET:
            self._add_set(algebra, algebra.settle(value), spills)
        elif kind_of(value) is Kind.FUNCTION and (self.graph or (spills and type(value) is SymMap)):
            pairs, graph = algebra.members(algebra.graph(value)), self.as_graph()
            for _, pair in pairs:
                algebra.isolated(graph.add_room(len(pairs)).add_symbolic, algebra, pair, True)
        elif kind_of(value) is Kind.FUNCTION and type(value) not in (tuple, Function):
            table = algebra.table(value)
            certain = {key for key, (present, _) in table.items() if present is algebra.terms.true}
            is_sequence = type(value) is SymSequence or algebra.sequence_view(value)[0] is algebra.terms.true
            self.add_keys(certain, is_sequence)
            for key, (_, item) in table.items():
                algebra.isolated(self.at(key).add_symbolic, algebra, item, spills)
        else:
            self.add(value)

    def _add_set(self, algebra: Algebra, value: Sym, spills: bool) -> None:
        if not self.others:
            try:
                return self.add_members(algebra.distinct(value))
            except TooMany:
                if not spills:
                    raise
        known, loose = (value.known, value.loose) if type(value) is SymSet else (value, ())
        self.add_members(known)
        for _, member in loose:
            algebra.isolated(self.add_room(len(loose)).add_symbolic, algebra, member, True)

    @property
    def has_slots(self) -> bool:
        return any(part.others for part in self.parts())

    def include(self, other: Shape) -> Shape:
        self.booleans |= other.booleans
        self.atoms |= other.atoms
        if other.points:
            self.add_points(other.points)
        elif other.integers:
            self.add_integers(*other.integers)
        if other.members is not None:
            self.add_members(other.members)
        if other.others:
            self.add_room(other.room).include(other.others)
        if other.graph and self.fields is None:
            self.graph = (self.graph or Shape()).include(other.graph)
        elif other.graph or (self.graph and other.fields is not None):
            self.as_graph().cover(other.graph or other.copy().as_graph())
        elif other.fields is not None:
            self.add_keys(set(other.required), other.is_sequence)
            for key, item in other.fields.items():
                self.at(key).include(item)
        return self

    def cover(self, other: Shape) -> Shape:
        """Makes room for all that `other` has room for.

        `include` does not: a few points that stood for their whole range may stand for themselves once a far one joins.
        """
        self.include(other)
        self._fill_ranges(other)
        return self

    def _fill_ranges(self, other: Shape) -> None:
        if self.scattered and other.integers and not other.scattered:
            lo, hi = other.integers
            if hi - lo < MAX_SCATTERED:
                self.add_points(range(int(lo), int(hi) + 1))
            else:
                self.add_integers(lo, hi)
        if self.graph and (other.graph or other.fields is not None):
            self.graph._fill_ranges(other.graph or other.copy().as_graph())
        for key, item in (other.fields or {}).items() if self.fields else ():
            self.at(key)._fill_ranges(item)
        if self.others and other.others:
            self.others._fill_ranges(other.others)

    def copy(self) -> Shape:
        return Shape().include(self)

    def parts(self) -> Iterator[Shape]:
        """Itself and the shapes inside it, the innermost first."""
        for item in (self.fields or {}).values():
            yield from item.parts()
        for inner in filter(None, [self.others, self.graph]):
            yield from inner.parts()
        yield self

    def bits(self) -> float:
        """About how many bits a value takes. An unbounded integer counts as a machine word."""
        size = log2(len(self.atoms) + 1) + self.booleans + len(self.members or ())
        if self.scattered:
            size += log2(len(self.scattered))
        elif self.integers:
            size += min(log2(self.integers[1] - self.integers[0] + 1), 64)
        if self.fields:
            size += len(self.fields) - len(self.required) + sum(item.bits() for item in self.fields.values())
        size += self.graph.bits() if self.graph else 0
        return size + (self.room * (1 + self.others.bits()) if self.others else 0)

    def extent(self) -> tuple[Any, ...]:
        """Differs between a shape and any larger one."""
        inner = (
            (self.graph and self.graph.extent())
            if self.fields is None
            else {key: item.extent() for key, item in self.fields.items()}
        )
        members = None if self.members is None else (len(self.members), self.room, self.others and self.others.extent())
        integers = self.scattered or self.integers
        return self.booleans, integers, len(self.atoms), members, inner, len(self.required), self.is_sequence

    def as_tla(self) -> str:
        """The set of its values, as a TLA+ expression."""
        parts = ["BOOLEAN"] if self.booleans else []
        if self.scattered:
            parts.append(format_value(frozenset(self.scattered)))
        elif self.integers:
            lo, hi = self.integers
            if lo == -inf:
                parts.append("Int" if hi == inf else f"{{n \\in Int : n <= {hi}}}")
            elif hi == inf:
                parts.append("Nat" if lo == 0 else f"{{n \\in Int : n >= {lo}}}")
            else:
                parts.append(f"({lo})..({hi})" if lo < 0 else f"{lo}..{hi}")
        if self.atoms:
            parts.append(format_value(frozenset(self.atoms)))
        if self.others:
            listed, others = format_value(frozenset(self.members or ())), self.others.as_tla()
            parts.append(f"{{s \\in SUBSET ({listed} \\cup ({others})) : Cardinality(s \\ {listed}) <= {self.room}}}")
        elif self.members is not None:
            parts.append(f"SUBSET {format_value(frozenset(self.members))}")
        if self.graph:
            function = "[k \\in {p[1] : p \\in g} |-> (CHOOSE p \\in g : p[1] = k)[2]]"
            parts.append(f"{{{function} : g \\in {self.graph.as_tla()}}}")
        if self.fields is not None:
            parts.append(self._functions_as_tla(self.fields))
        return " \\cup ".join(f"({part})" for part in parts) if len(parts) > 1 else "".join(parts) or "{}"

    def _functions_as_tla(self, fields: dict[Any, Shape]) -> str:
        ranges = {key: fields[key].as_tla() for key in ordered(fields)}
        keys, values = format_value(frozenset(fields)), list(dict.fromkeys(ranges.values()))
        complete = len(self.required) == len(fields)
        if not fields:
            return "{<<>>}"
        if complete and len(values) == 1:
            return f"[{keys} -> {values[0]}]"
        if complete and all(type(key) is str and key.isidentifier() for key in fields):
            return "[" + ", ".join(f"{key} : {text}" for key, text in ranges.items()) + "]"
        if self.is_sequence:
            domains = f"{{1..n : n \\in {len(self.required)}..{len(fields)}}}"
        else:
            domains = f"{{keys \\in SUBSET {keys} : {format_value(frozenset(self.required))} \\subseteq keys}}"
        any_value = " \\cup ".join(f"({text})" for text in values)
        functions = f"UNION {{[domain -> {any_value}] : domain \\in {domains}}}"
        if len(values) == 1:
            return functions
        tests = (f"({format_value(k)} \\in DOMAIN f => f[{format_value(k)}] \\in {text})" for k, text in ranges.items())
        return f"{{f \\in {functions} : " + " /\\ ".join(tests) + "}"
