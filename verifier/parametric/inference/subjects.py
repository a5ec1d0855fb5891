"""The expressions whose values are taken apart into facts: variables, definitions, and constants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verifier.parametric.inference.formulas import Sort
from verifier.parametric.inference.samples import Sampled
from verifier.parametric.inference.sorts import Sorts
from verifier.tla import syntax as s
from verifier.tla.specification import Specification
from verifier.tla.traversal import reachable
from verifier.tla.values import Boolean, Function

MOST_DERIVED = 8  # definitions that are treated like variables


class Subjects:
    def __init__(
        self, specification: Specification, samples: Sequence[Sampled], sorts: Sorts, formulas: Sequence[s.Expr]
    ) -> None:
        """`formulas` are the properties."""
        assert specification.initial and specification.next
        self._specification, self._samples, self._sorts = specification, samples, sorts
        parts = (x for each in (specification.initial, specification.next, *formulas) for x in reachable(each))
        self.in_use = {each.definition.name for each in parts if isinstance(each, s.Call)}
        sample, of_init = next(each for each in samples if each.states), reachable(specification.initial)
        self.predicates: list[s.Expr] = []  # the module's own, but for those of its initial condition
        functions = []
        for name in specification.defined_names:
            expr = specification.expression(name)
            value = sample.reader(name)(sample.states[-1]) if expr.level is s.Level.STATE else None
            if isinstance(value, Boolean) and not (isinstance(expr, s.Call) and expr.definition.body in of_init):
                self.predicates.append(expr)
            elif not isinstance(value, Boolean | None) and not _is_a_list_of_variables(expr):
                functions.append(name)
        has_counter = any(type(each) is int for each in sample.states[0])
        self.derived = [
            *functions[:MOST_DERIVED],
            *(self._counts() if has_counter or sorts.constants.is_counted else ()),
        ]
        self.changing = [*(each.name for each in specification.variables), *self.derived]
        self.sizes = list(self._sizes())
        self.constants = list(dict.fromkeys([*self._constants(), *self.sizes]))

    def _counts(self) -> Iterator[str]:
        """The sizes of the variables that are subsets of a finite sort."""
        finite = list(filter(self._sorts.is_finite, self._sorts.members))
        for variable in self._specification.variables:
            values = [[state[variable.index] for state in each.typical] for each in self._samples]
            if all(isinstance(x, frozenset) for each in values for x in each):
                seen = [{member for x in each for member in x} for each in values]
                if any(self._sorts.has_all(sort, seen) for sort in finite):
                    yield f"Cardinality({variable.name})"

    def _sizes(self) -> Iterator[str]:
        constants = self._sorts.constants
        yield from constants.sizes
        yield from (f"Cardinality({each.text})" for each in self._sorts.of_atoms if each.text in constants.finite)

    def lasts(self, sorts: Sequence[Sort]) -> Iterator[str]:
        """`N - 1`, where that is the last number of one of these sorts."""
        for name in self._sorts.constants.sizes:
            wanted = [[each - 1] for each in self._sorts.constants.numbers[name]]
            ends = (
                [each[-1:] for each in self._sorts.members[sort]] for sort in sorts if sort in self._sorts.intervals
            )
            if any(all(x in ([], y) for x, y in zip(own, wanted, strict=True)) for own in ends):
                yield one_less(name)

    def _constants(self) -> Iterator[str]:
        """Those that are declared, and those that the behaviour names. Sorts and quorums are dealt with elsewhere."""
        constants = self._sorts.constants
        for name, values in constants.values.items():
            members = [x for each in values if isinstance(each, frozenset) for x in each]
            is_plain = not any(isinstance(each, tuple | Function) for each in members)
            is_other = Sort(name) in self._sorts.members or any(isinstance(each, frozenset) for each in members)
            if not is_other and (name in constants.declared or (name in self.in_use and is_plain)):
                yield name


def one_less(size: str) -> str:
    return f"({size} - 1)"


def _is_a_list_of_variables(expr: s.Expr) -> bool:
    return all(
        isinstance(each, s.Call | s.VariableRef | s.Mapped) or (isinstance(each, s.Builtin) and each.op is s.Op.TUPLE)
        for each in reachable(expr)
    )
