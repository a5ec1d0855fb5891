"""Restates a model whose infinite sets would stop a search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.core.errors import Unsupported
from verifier.core.model import Purpose
from verifier.tla import syntax as s
from verifier.tla.model import TlaModel
from verifier.tla.specification import Specification
from verifier.tla.syntax import Op
from verifier.tla.total_functions import by_differences
from verifier.tla.traversal import reachable
from verifier.tla.universals import with_witnesses

MOST_MEMBERS = 4
RESTRICTION = f"at most {MOST_MEMBERS} members in each set or sequence that is chosen from infinitely many"


def storable(model: TlaModel) -> TlaModel:
    return _restated(model, by_differences(model.specification))


def for_bounded_search(model: TlaModel, properties: Sequence[str]) -> TlaModel:
    specification = with_witnesses(by_differences(model.specification), properties or model.invariant_names)
    return _with_bounded_choices(_restated(model, specification))


def _restated(model: TlaModel, specification: Specification) -> TlaModel:
    return model if specification is model.specification else TlaModel(specification)


def _with_bounded_choices(model: TlaModel) -> TlaModel:
    """The members of `SUBSET Int` and `Seq(S)` have no largest size, so a choice among them needs a restriction."""
    specification = model.specification
    parts = {part for formula in (specification.initial, specification.next) if formula for part in reachable(formula)}
    if not any(map(_is_endless, parts)) or _compiles(model):
        return model
    restricted_by = (*specification.restricted_by, RESTRICTION)
    bounded = TlaModel(replace(specification, collection_bound=MOST_MEMBERS, restricted_by=restricted_by))
    return bounded if _compiles(bounded) else model


def _is_endless(expr: s.Expr) -> bool:
    if not isinstance(expr, s.Builtin) or expr.op not in (Op.SEQ, Op.POWERSET, Op.SUBSET_EQ):
        return False
    inner = reachable(expr if expr.op is Op.SEQ else expr.arguments[-1])
    return any(isinstance(each, s.Builtin) and each.op in (Op.NAT, Op.INT, Op.SEQ) for each in inner)


def _compiles(model: TlaModel) -> bool:
    try:
        model.compile(Purpose())
    except Unsupported:
        return False
    return True
