"""Restates a model whose infinite sets would stop a search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.core.errors import Unsupported
from verifier.core.model import Purpose
from verifier.core.results import Name
from verifier.tla import syntax as s
from verifier.tla.hosting.preparation import evaluation_name, listing_also
from verifier.tla.model import TlaModel
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.total_functions import by_differences
from verifier.tla.traversal import reachable
from verifier.tla.universals import with_witnesses

MOST_MEMBERS = 4
RESTRICTION = f"at most {MOST_MEMBERS} members in each set or sequence that is chosen from infinitely many"


def for_search(model: TlaModel, properties: Sequence[str], reach: Sequence[str]) -> TlaModel:
    return _restated(model, by_differences(_asking(model, properties, reach)))


def for_bounded_search(model: TlaModel, properties: Sequence[str], reach: Sequence[str]) -> TlaModel:
    specification = by_differences(_asking(model, properties, reach))
    names = _written(specification, properties or specification.invariants)
    return _with_bounded_choices(_restated(model, with_witnesses(specification, names)))


def _written(specification: Specification, names: Sequence[str]) -> list[str]:
    """Those that are formulas about runs, and not built in."""
    built_in = (specification.deadlock_name, specification.assumptions_name, evaluation_name(specification))
    return [name for name in names if name not in (*built_in, *specification.postconditions)]


def _asking(model: TlaModel, properties: Sequence[str], reach: Sequence[str]) -> Specification:
    """The specification as it was written, with the restrictions that the Guess and Gen of these properties bring."""
    specification = listing_also(model.machine().prepared, [*properties, *reach])
    if specification.restricted is None:
        return specification
    asked = {name: specification.restricted(name) for name in _written(specification, properties)}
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
    return model if specification is model.machine().prepared.original else TlaModel(specification)


def _with_bounded_choices(model: TlaModel) -> TlaModel:
    """The members of `SUBSET Int` and `Seq(S)` have no largest size, so a choice among them needs a restriction."""
    specification = model.specification
    formulas = ((specification.initial, Level.STATE), (specification.next, Level.ACTION))
    choices = (each for formula, level in formulas if formula for each in _chosen_from(formula, level))
    if not any(_is_endless(part) for each in choices for part in reachable(each)) or _compiles(model):
        return model
    original = model.machine().prepared.original
    restricted_by = (*original.restricted_by, RESTRICTION)
    bounded = TlaModel(replace(original, collection_bound=MOST_MEMBERS, restricted_by=restricted_by))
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
