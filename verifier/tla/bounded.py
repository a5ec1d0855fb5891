"""Restates a model whose infinite sets would stop a search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.core.errors import Unsupported
from verifier.core.model import Purpose
from verifier.core.results import Name
from verifier.tla import syntax as s
from verifier.tla.model import TlaModel
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.total_functions import by_differences
from verifier.tla.traversal import reachable
from verifier.tla.universals import with_witnesses

MOST_MEMBERS = 4
RESTRICTION = f"at most {MOST_MEMBERS} members in each set or sequence that is chosen from infinitely many"


def for_search(model: TlaModel, properties: Sequence[str]) -> TlaModel:
    return _restated(model, by_differences(_asking(model.specification, properties)))


def for_bounded_search(model: TlaModel, properties: Sequence[str]) -> TlaModel:
    specification = by_differences(_asking(model.specification, properties))
    return _with_bounded_choices(_restated(model, with_witnesses(specification, properties or model.invariant_names)))


def _asking(specification: Specification, properties: Sequence[str]) -> Specification:
    """The specification with the restrictions that the Guess and Gen of these properties bring."""
    if specification.restricted is None:
        return specification
    built_in = (specification.deadlock_name, specification.assumptions_name, *specification.postconditions)
    asked = {name: specification.restricted(name) for name in properties if name not in built_in}
    restricted_by = tuple(dict.fromkeys([*specification.restricted_by, *(x for _, new in asked.values() for x in new)]))
    if set(restricted_by) == set(specification.restricted_by):
        return specification
    formulas: dict[Name, s.Expr] = {name: formula for name, (formula, _) in asked.items()}
    return replace(
        specification,
        restricted_by=restricted_by,
        expression=lambda name: formulas.get(name) or specification.expression(name),
    )


def _restated(model: TlaModel, specification: Specification) -> TlaModel:
    return model if specification is model.specification else TlaModel(specification)


def _with_bounded_choices(model: TlaModel) -> TlaModel:
    """The members of `SUBSET Int` and `Seq(S)` have no largest size, so a choice among them needs a restriction."""
    specification = model.specification
    formulas = ((specification.initial, Level.STATE), (specification.next, Level.ACTION))
    choices = (each for formula, level in formulas if formula for each in _chosen_from(formula, level))
    if not any(_is_endless(part) for each in choices for part in reachable(each)) or _compiles(model):
        return model
    restricted_by = (*specification.restricted_by, RESTRICTION)
    bounded = TlaModel(replace(specification, collection_bound=MOST_MEMBERS, restricted_by=restricted_by))
    return bounded if _compiles(bounded) else model


def _chosen_from(formula: s.Expr, assigning: Level) -> Iterator[s.Expr]:
    for each in reachable(formula):
        match each:
            case s.Quantified(binder=Binder.EXISTS):
                yield from filter(None, (binding.domain for binding in each.bindings))
            case s.Builtin(op=Op.IN | Op.SUBSET_EQ, arguments=(target, values)) if target.level is assigning:
                yield values if each.op is Op.IN else Builder(each.location).op(Op.POWERSET, values)


def _is_endless(expr: s.Expr) -> bool:
    if not isinstance(expr, s.Builtin) or expr.op not in (Op.SEQ, Op.POWERSET):
        return False
    return any(isinstance(each, s.Builtin) and each.op in (Op.NAT, Op.INT, Op.SEQ) for each in reachable(expr))


def _compiles(model: TlaModel) -> bool:
    try:
        model.compile(Purpose())
    except Unsupported:
        return False
    return True
