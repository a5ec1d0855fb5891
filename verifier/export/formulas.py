"""A relation as pySMT formulas. pySMT ships no types, so its objects are `Any`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pysmt.environment import Environment  # type: ignore[import-untyped]

from verifier.core.records import dataclass
from verifier.core.results import Premise
from verifier.export.encoding import Encoding
from verifier.solvers.pysmt_terms import Translation


@dataclass(frozen=True)
class Formulas:
    """Formulas of `environment`. Use them within `with formulas.environment:`, so pySMT's shortcuts use it too."""

    environment: Any
    variables: dict[str, Any]  # by the names that the compiler gave them
    primed: dict[Any, Any]  # each variable's symbol in the next state
    inputs: list[Any]  # they choose a step, and need new copies in each step of an unrolling
    init: Any
    next: Any
    wellformed: Any  # true of every reachable state
    properties: dict[str, Any]  # state invariants, with the two that every verdict rests on
    safe: Any  # their conjunction
    caveats: Sequence[str]
    premises: Sequence[Premise]


def formulas_of(encoding: Encoding) -> Formulas:
    relation = encoding.relation
    with Environment() as environment:
        manager = environment.formula_manager
        formula = Translation(manager)
        now = {variable: formula(variable) for variable in relation.variables}
        inputs = {variable: formula(variable) for variable in relation.inputs}
        then = {}
        taken = {variable.name for variable in (*now, *inputs)}
        for variable, symbol in now.items():
            name = f"{variable.name}'"
            while name in taken:
                name += "'"
            taken.add(name)
            then[variable] = manager.Symbol(name, symbol.symbol_type())
        ranges, *step_ranges = (
            manager.And(bound for pair in symbols.items() for bound in formula.in_range(*pair))
            for symbols in (now, inputs, then)
        )
        effects = [manager.EqualsOrIff(then[variable], formula(value)) for variable, value in relation.updates.items()]
        properties = {name: formula(term) for name, term in relation.invariants.items()}
        return Formulas(
            environment,
            variables={variable.name: symbol for variable, symbol in now.items()},
            primed={now[variable]: symbol for variable, symbol in then.items()},
            inputs=list(inputs.values()),
            init=manager.And(ranges, formula(relation.initial)),
            next=manager.And(ranges, *step_ranges, formula(relation.moves), *effects),
            wellformed=manager.And(ranges, formula(relation.wellformed)),
            properties=properties,
            safe=manager.And(properties.values()),
            caveats=encoding.caveats,
            premises=encoding.premises,
        )
