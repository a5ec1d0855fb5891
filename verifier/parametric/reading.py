"""Reads constants and states off a finite structure, as the values of an instance."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from verifier.core.limits import Undecided
from verifier.logic.rewriting import substituted
from verifier.logic.structure import Structure
from verifier.logic.terms import BOOL, FALSE, INT, TRUE, Term, numeral
from verifier.parametric.model import SHARED, OpenModel
from verifier.tla import syntax as s
from verifier.tla import values as concrete
from verifier.tla.display import format_value
from verifier.tla.quantified.closures import Valuation
from verifier.tla.quantified.constants import Constants
from verifier.tla.quantified.supplies import Bound, Given
from verifier.tla.quantified.values import Set, Sym, options_of, value_at

MOST_POINTS = 20_000  # Tuning: that are tried for the members of one set


class Reader:
    """Each element is a model value, called after the first open set that has it. Raises Undecided if it gives up."""

    def __init__(self, model: OpenModel, constants: Constants, structure: Structure) -> None:
        self._model, self._constants, self._structure = model, constants, structure
        self._names: dict[Term, concrete.ModelValue] = {}
        self._counts: dict[str, int] = {}
        self._stem = SHARED

    def constants(self) -> dict[str, str]:
        """The text of each open constant's value. Those that the encoding has not met are left out."""
        texts, values = {}, self._constants.values
        for name in sorted(values, key=lambda name: name not in self._constants.readings):
            self._stem = name if name in self._constants.readings else SHARED
            texts[name] = self.text(values[name])
        self._stem = SHARED
        return texts

    def state(self, valuation: Valuation) -> Mapping[s.Variable, str]:
        return {variable: self.text(value) for variable, value in valuation.items()}

    def text(self, value: Sym) -> str:
        return format_value(self._value(value))

    def _value(self, value: Sym) -> concrete.Value:
        option = next((each for guard, each in options_of(value) if self._structure.value(guard) is TRUE), None)
        if option is None:
            raise Undecided("a value of the structure is undefined")
        if isinstance(option, Term):
            return self._scalar(self._structure.value(option))
        if isinstance(option, Set):
            return frozenset(map(self._value, self._members(option)))
        return concrete.function(
            {self._value(x): self._value(value_at(option, x)) for x in self._members(option.domain)}
        )

    def _scalar(self, literal: Term) -> concrete.Value:
        if literal.sort is INT:
            return int(literal.head)
        if literal.sort is BOOL:
            return concrete.TRUE if literal is TRUE else concrete.FALSE
        if literal in self._constants.algebra.atoms:
            return self._constants.algebra.atoms[literal]
        if literal not in self._names:
            count = self._counts[self._stem] = self._counts.get(self._stem, 0) + 1
            self._names[literal] = concrete.ModelValue(self._model.members(self._stem, count)[-1])
        return self._names[literal]

    def _members(self, collection: Set) -> Iterator[Sym]:
        store, structure = self._constants.algebra.store, self._structure
        if collection.bounds:
            low, high = (structure.value(each).head for each in collection.bounds)
            if high - low > MOST_POINTS:
                raise Undecided("a set of the structure is too large")
            yield from map(numeral, range(low, high + 1))
            return
        for case in collection.cases:
            guard, _ = case(bound := Bound(store))
            for count, point in enumerate(structure.grounding.points(bound.variables) if guard is not FALSE else ()):
                if count > MOST_POINTS:
                    raise Undecided("a set of the structure is too large")
                if structure.value(substituted(guard, point)) is TRUE:
                    yield case(Given(store, iter(point.values())))[1]
