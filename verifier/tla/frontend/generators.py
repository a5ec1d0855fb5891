"""What Apalache's `Gen(n)` can give: any value of a type whose sets, sequences and functions have at most n members.

A value is made from a *seed*, whose set is a product that the evaluators can choose from without listing it.
Integers are unbounded. Strings come from a finite set, which `bounds` names.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.tla import syntax as s
from verifier.tla.frontend.annotations import Form, Type
from verifier.tla.rewriting import Builder
from verifier.tla.substitution import Change, revealed
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.values import FALSE, TRUE, ModelValue, Value

MAX_SIZE = 1000
_USUAL_SIZE = 3  # how many new strings there are if the size is not written as a number


def _itself(seed: Expr) -> Expr:
    return seed


class _Builder(Builder):
    def item(self, function: Expr, key: Value) -> Expr:
        return self.op(Op.APPLY, function, self.literal(key))

    def record(self, fields: dict[str, Expr], is_set: bool = False) -> Expr:
        return s.Record(self.at, Level.CONSTANT, tuple(fields.items()), is_set)

    def over(self, binder: Binder, domain: Expr, body: Change) -> Expr:
        name = s.Parameter("each")
        return self.bind(binder, [s.Binding((name,), False, domain)], body(self.name(name)))


class Generator(NamedTuple):
    seeds: Expr
    value: Change = _itself

    @property
    def is_plain(self) -> bool:
        """Whether the seeds are the values, so that a variable can be tested for membership in them."""
        return self.value is _itself


class Generators:
    def __init__(self, call: s.Call, mentioned: Collection[Value]) -> None:
        """`mentioned` has the model's strings and model values."""
        self._build, self._size, self._mentioned = _Builder(call.location), call.arguments[0], mentioned
        size = revealed(self._size)
        self._count = size.value if isinstance(size, s.Literal) and type(size.value) is int else _USUAL_SIZE
        if self._count > MAX_SIZE:
            raise Unsupported(f"the size of Gen is above the limit of {MAX_SIZE}", call.location)
        self.bounds: dict[str, None] = {}  # what the generated values are limited to, in words

    def of(self, wanted: Type) -> Generator:
        build, parts = self._build, wanted.parts
        if wanted.form is Form.INT:
            return Generator(build.op(Op.INT))
        if wanted.form in (Form.BOOL, Form.STR, Form.NAMED, Form.VARIABLE):
            return Generator(self._listed(wanted))
        if wanted.form is Form.TUPLE:
            return self._tuples([self.of(part) for part in parts])
        if wanted.form in (Form.RECORD, Form.VARIANT):
            fields = dict(zip(wanted.names, map(self.of, parts), strict=True))
            return self._records(fields) if wanted.form is Form.RECORD else self._variants(fields)
        self.bounds[f"at most {self._size.text} members in each collection"] = None
        if wanted.form is Form.FUNCTION and _is_listed(parts[0]):
            return self._functions(self._listed(parts[0]), self.of(parts[1]))
        if wanted.form is Form.FUNCTION:
            return self._maps(self._rows(Binder.FUNCTION, self._tuples([self.of(part) for part in parts])))
        member = self.of(parts[0])
        if wanted.form is Form.SET and member.is_plain:
            return Generator(self._subsets(member.seeds))
        return self._rows(Binder.MAP if wanted.form is Form.SET else Binder.FUNCTION, member)

    def _listed(self, wanted: Type) -> Expr:
        """A finite set of values of the type."""
        build, count = self._build, max(self._count, 1)
        values: set[Value]
        match wanted.form:
            case Form.BOOL:
                return build.literal(frozenset({FALSE, TRUE}))
            case Form.TUPLE:
                return self._tuples([Generator(self._listed(part)) for part in wanted.parts]).seeds
            case Form.RECORD:
                return build.record(dict(zip(wanted.names, map(self._listed, wanted.parts), strict=True)), is_set=True)
            case Form.NAMED if wanted.names == ("UNIT",):
                return build.literal(frozenset({"U_OF_UNIT"}))
            case Form.STR | Form.NAMED:
                name = "".join(wanted.names)
                values = self._own_values(name)
                values |= {f"fresh{number}" + (name and f"_OF_{name}") for number in range(1, count + 1)}
                self.bounds[f"the model's own values of {name or 'Str'} and {count} more"] = None
            case _:
                raise Unsupported(f"Gen needs a whole type, and `{wanted.names[0]}` stands for any", build.at)
        return build.literal(frozenset(values))

    def _own_values(self, type_name: str) -> set[Value]:
        """An untyped model value counts as a string, and as a value of each type that has none of its own."""
        atoms = [each for each in self._mentioned if type(each) is str or (type(each) is ModelValue and each.is_plain)]
        own: set[Value] = {each for each in atoms if _type_name(str(each)) == type_name}
        return own or {each for each in atoms if isinstance(each, ModelValue) and not _type_name(str(each))}

    def _subsets(self, base: Expr) -> Expr:
        build = self._build
        return build.over(
            Binder.FILTER,
            build.op(Op.POWERSET, base),
            lambda part: build.op(Op.LE, build.op(Op.CARDINALITY, part), self._size),
        )

    def _tuples(self, items: list[Generator]) -> Generator:
        build = self._build
        seeds = build.op(Op.PRODUCT, *(item.seeds for item in items)) if items else build.literal(frozenset({()}))
        if all(item.is_plain for item in items):
            return Generator(seeds)
        return Generator(
            seeds,
            lambda seed: build.op(Op.TUPLE, *(item.value(build.item(seed, at)) for at, item in enumerate(items, 1))),
        )

    def _records(self, fields: dict[str, Generator]) -> Generator:
        build = self._build
        if not fields:
            return self._tuples([])
        seeds = build.record({name: field.seeds for name, field in fields.items()}, is_set=True)
        if all(field.is_plain for field in fields.values()):
            return Generator(seeds)
        return Generator(
            seeds,
            lambda seed: build.record({name: field.value(build.item(seed, name)) for name, field in fields.items()}),
        )

    def _variants(self, options: dict[str, Generator]) -> Generator:
        build = self._build

        def value(seed: Expr) -> Expr:
            arms = [
                (
                    build.op(Op.EQ, build.item(seed, 1), build.literal(number)),
                    build.record({tag: option.value(build.item(build.item(seed, 2), tag))}),
                )
                for number, (tag, option) in enumerate(options.items())
            ]
            return s.Case(build.at, Level.CONSTANT, tuple(arms), None)

        numbers = build.literal(frozenset(range(len(options))))
        return Generator(build.op(Op.PRODUCT, numbers, self._records(options).seeds), value)

    def _functions(self, keys: Expr, item: Generator) -> Generator:
        build = self._build
        return self._keyed(
            Binder.FUNCTION, self._subsets(keys), _itself, build.op(Op.FUNCTION_SET, keys, item.seeds), item
        )

    def _maps(self, rows: Generator) -> Generator:
        """The functions that are given by sequences of pairs, where the first pair with a key counts."""
        build = self._build

        def value(seed: Expr) -> Expr:
            def part(place: Expr, side: int) -> Expr:
                return build.item(build.op(Op.APPLY, rows.value(seed), place), side)

            def places() -> Expr:
                return build.op(Op.DOMAIN, rows.value(seed))

            def at(key: Expr) -> Expr:
                return part(build.over(Binder.CHOOSE, places(), lambda place: build.op(Op.EQ, part(place, 1), key)), 2)

            return build.over(Binder.FUNCTION, build.over(Binder.MAP, places(), lambda place: part(place, 1)), at)

        return Generator(rows.seeds, value)

    def _rows(self, binder: Binder, item: Generator) -> Generator:
        """The sequences of items, or their sets."""
        build = self._build

        def up_to(last: Expr) -> Expr:
            return build.op(Op.RANGE, build.literal(1), last)

        lengths = build.op(Op.RANGE, build.literal(0), self._size)
        return self._keyed(binder, lengths, up_to, build.op(Op.FUNCTION_SET, up_to(self._size), item.seeds), item)

    def _keyed(self, binder: Binder, extents: Expr, keys: Change, tables: Expr, item: Generator) -> Generator:
        """A seed says which keys are in use, and has the seed of an item for every key."""
        build = self._build

        def value(seed: Expr) -> Expr:
            used, table = keys(build.item(seed, 1)), build.item(seed, 2)
            return build.over(binder, used, lambda key: item.value(build.op(Op.APPLY, table, key)))

        return Generator(build.op(Op.PRODUCT, extents, tables), value)


def _is_listed(wanted: Type) -> bool:
    if wanted.form in (Form.TUPLE, Form.RECORD):
        return all(map(_is_listed, wanted.parts))
    return wanted.form in (Form.BOOL, Form.STR, Form.NAMED)


def _type_name(text: str) -> str:
    _, sign, name = text.rpartition("_OF_")
    return name if sign and name.isupper() else ""
