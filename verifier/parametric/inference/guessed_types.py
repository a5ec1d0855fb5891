"""The tightest type that the samples suggest for a variable. It excludes the values that no other symbol can see."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from verifier.parametric.inference.samples import Sampled
from verifier.parametric.inference.sorts import Sorts
from verifier.tla.display import format_value, is_field
from verifier.tla.syntax import Variable
from verifier.tla.values import Function, Value, ordered, pairs_of
from verifier.tla.writing import Names

Values = set[tuple[int, Value]]  # each with the place of its instance


class TypeGuess:
    def __init__(self, sorts: Sorts, names: Names) -> None:
        self._sorts, self._keys = sorts, next(names.unused(["keys"]))
        self._instances = range(sorts.constants.count)
        self._sort_of = {(at, x): sort for at in self._instances for x, sort in sorts.sort_of_atoms(at).items()}
        self._names = {
            (at, x): name for at in self._instances for x, name in sorts.constants.names_of_atoms(at).items()
        }

    def of_variables(self, variables: Sequence[Variable], samples: Sequence[Sampled]) -> dict[Variable, str]:
        """For each, the formula that it has its type."""
        found = {}
        for variable in variables:
            values: Values = {(each.place, state[variable.index]) for each in samples for state in each.typical}
            if sets := [(place, each) for place, each in values if isinstance(each, frozenset)]:
                members = self._members({(place, x) for place, each in sets for x in each})
            is_a_set = bool(sets) and len(sets) == len(values)
            found[variable] = f"{variable.name} " + (f"\\subseteq {members}" if is_a_set else f"\\in {self.of(values)}")
        return found

    def of(self, values: Values) -> str:
        parts = [*self._scalars(values), *self._numbers(values)]
        if sets := [(place, each) for place, each in values if isinstance(each, frozenset)]:
            parts.append(f"SUBSET {_operand(self._members({(place, x) for place, each in sets for x in each}))}")
        parts += self._functions({x for x in values if isinstance(x[1], tuple | Function)})
        return _union(parts)

    def _members(self, values: Values) -> str:
        """Records with other tags, or with other constants in their fields, get sets of their own."""
        kinds: dict[Hashable, Values] = defaultdict(set)
        for place, each in values:
            kinds[self._kind(place, each) if isinstance(each, tuple | Function) else None].add((place, each))
        return _union(sorted(map(self.of, kinds.values())))

    def _kind(self, place: int, value: Value) -> Hashable:
        if isinstance(value, tuple | Function):
            return frozenset((key, self._kind(place, item)) for key, item in pairs_of(value).items() if is_field(key))
        if isinstance(value, frozenset) or (type(value) is int and value >= 0):
            return None
        return self._sort_of.get((place, value)) or format_value(value)

    def _scalars(self, values: Values) -> Iterator[str]:
        scalars = {each for each in values if not isinstance(each[1], frozenset | tuple | Function | int)}
        yield from sorted({self._sort_of[each].text for each in scalars if each in self._sort_of})
        names = {self._names.get(each) or format_value(each[1]) for each in scalars if each not in self._sort_of}
        if names >= {"TRUE", "FALSE"}:
            yield "BOOLEAN"
            names -= {"TRUE", "FALSE"}
        if names:
            yield "{" + ", ".join(sorted(names)) + "}"

    def _numbers(self, values: Values) -> Iterator[str]:
        seen = [{x for at, x in values if at == place and type(x) is int} for place in self._instances]
        if not (known := set().union(*seen)):
            return
        sort = self._sorts.of_numbers(seen) if max(known) >= 0 else None
        sort = sort and self._sorts.reaching(sort, seen)
        listed = sorted(each for each in known if not sort or each < self._sorts.least(sort))
        if sort and len(listed) > 1:
            yield "Int"
            return
        yield from [sort.text] if sort else []
        yield from ["{" + ", ".join(map(str, listed)) + "}"] if listed else []

    def _functions(self, values: Values) -> Iterator[str]:
        records: dict[tuple[Value, ...], list[tuple[int, Value]]] = defaultdict(list)
        for place, each in values:
            if isinstance(each, Function) and all(is_field(x) and (place, x) not in self._sort_of for x in each.pairs):
                records[tuple(ordered(each.pairs))].append((place, each))
        for fields, alike in sorted(records.items(), key=str):
            yield "[" + ", ".join(f"{key} : {self.of(_at(alike, key))}" for key in fields) + "]"
        rest = values.difference(*records.values())
        if not (functions := [(place, pairs_of(each)) for place, each in rest if isinstance(each, tuple | Function)]):
            return
        keys: Values = {(place, key) for place, each in functions for key in each}
        items = self.of({(place, item) for place, each in functions for item in each.values()})
        domains = {(place, frozenset(each)) for place, each in functions}
        are_tuples, lengths = all(isinstance(each, tuple) for _, each in rest), {len(each) for _, each in functions}
        is_total = len(domains) == len({place for place, _ in domains})
        is_named = any(all(set(x[at]) == each for at, each in domains) for x in self._sorts.members.values())
        if are_tuples and len(lengths) == 1 and min(lengths) > 1 and not is_named:
            yield " \\X ".join(_operand(self.of(_at(list(rest), key))) for key in range(1, min(lengths) + 1))
        elif are_tuples and not (is_total and is_named):
            yield f"Seq({items})"
        elif is_total:
            yield f"[{self.of(keys)} -> {items}]"
        else:
            yield f"UNION {{[{self._keys} -> {items}] : {self._keys} \\in SUBSET {_operand(self.of(keys))}}}"


def _at(functions: Sequence[tuple[int, Value]], key: Value) -> Values:
    return {(place, pairs_of(each)[key]) for place, each in functions if isinstance(each, tuple | Function)}


def _operand(text: str) -> str:
    is_whole = text.isidentifier() or (text[0] in "[{" and " \\cup " not in text and " \\X " not in text)
    return text if is_whole else f"({text})"


def _union(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else " \\cup ".join(map(_operand, parts)) or "{}"
