"""The checks that work at a fixed size or for every size. This module fills in defaults and picks the strategy."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from verifier.api.chosen import with_constants
from verifier.checks import check as checks
from verifier.checks import refine as refinements
from verifier.checks.reports import distinct, listed, require_values
from verifier.checks.request import Request, Strategy
from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Clock, Limits
from verifier.core.model import Model
from verifier.core.results import Report, Verdict
from verifier.parametric import fixed_size
from verifier.parametric.tuning import EverySizeTuning
from verifier.portfolio.lineup import AUTO
from verifier.portfolio.race import OnEvent
from verifier.proof.focus import Focus
from verifier.proof.uses import with_unused
from verifier.solvers.choosing import FOR_INDUCTION, SolverName

if TYPE_CHECKING:
    from verifier.tla.model import TlaModel


def check(
    model: Model,
    properties: Sequence[str] = (),
    engine: str = AUTO,
    shortest: bool = False,
    limits: Limits = NO_LIMITS,
    on_event: OnEvent | None = None,
    reach: Sequence[str] = (),
    certify: bool = False,
    rank: str | None = None,
    checkpoints: str | os.PathLike[str] | None = None,
) -> Report:
    """Decides `properties`, by default the model's own. `shortest` demands counterexamples of the least length.

    Each state predicate in `reach` asks for a run to a state where it is true. `on_event` is given a Progress
    several times a second, and a Result as soon as a property is decided, except for a specification.
    With `certify`, each `holds` has a certificate or the reason why not. With open constants, `rank` is an integer
    expression by which to prove liveness, in place of one that is searched for, and `engine` and `shortest` are for
    the search of instances. At a fixed size, a long search keeps a checkpoint in the folder `checkpoints`, and a later
    call with that folder resumes from it.
    """
    properties, reach = listed(properties), listed(reach)
    folder = None if model.open_constants else checkpoints
    request = Request(engine, shortest, reach, on_event, certify=certify, rank=rank, checkpoints=folder)
    request = fixed_size.inheriting(model, request)
    strategy, origin = _strategy(model, request), None
    if not model.open_constants and fixed_size.is_tla(model):
        from verifier.tla.bounded import for_search

        origin = {**model.origin, "search": {"properties": list(properties), "reach": list(reach)}}
        loaded, model = model, for_search(cast("TlaModel", model), properties, reach)
        model.origin = loaded.origin  # a checkpoint is tied to the options
    report = strategy.check(model, properties, limits, request)
    return replace(report, origin=origin) if certify and origin else report


def induct(
    model: Model,
    invariant: str | Sequence[str] | None = None,
    properties: Sequence[str] = (),
    k: int = 1,
    limits: Limits = NO_LIMITS,
    solver: str = SolverName.AUTO,
    certify: bool = False,
    rank: str | None = None,
    on_event: OnEvent | None = None,
    suggest: bool = False,
    action: str | None = None,
    conjunct: str | None = None,
) -> Report:
    """Proves `invariant` by induction over the least number of steps up to `k`, and `properties` from it.

    The first result is the invariant's. Several invariants are conjoined. The default is a bundled model's invariant,
    with its goals, or else the conjunction of the model's own invariants. `rank` is as for `check`, and
    `on_event` is given a Progress several times a second. With `suggest`, a proof that fails gets the lemmas that it
    lacks. With an `action` or a `conjunct`, only its obligations are checked, so the invariant is at best `unknown`.
    """
    properties, focus = listed(properties), Focus(action, conjunct)
    request = Request(on_event=on_event, solver=solver, k=k, certify=certify, rank=rank)
    request, clock = replace(request, suggest=suggest, focus=focus, names_uses=True), Clock(limits)
    strategy = _strategy(model, request)
    if focus.is_narrow and (properties or suggest):
        raise InputError("--action and --conjunct check a part of the invariant: leave out -p and --suggest")
    if suggest and not fixed_size.is_tla(model):
        raise InputError("--suggest is for TLA+; for Promela, `verify check --engine ic3` finds an invariant")
    if (stated := _conjoined(model, invariant)) is None:
        stated = _conjoined(model, model.defaults.invariant or model.invariant_names)
        properties = properties or (() if focus.is_narrow else model.defaults.goals)
    if stated is None:
        raise InputError(f"{model.name} lists no invariants: give the one to prove with --inv")
    names, share = distinct(properties), clock.tuning(EverySizeTuning).induction_share if suggest else 1
    whole = with_constants(model, stated)
    report = strategy.induct(
        model, whole, names, replace(limits, timeout=limits.timeout and share * limits.timeout), request
    )
    if all(each.verdict is Verdict.HOLDS for each in report.results):
        report = replace(report, results=with_unused(report.results, model.invariant_names))
    else:
        from verifier.parametric.workbench.advice import advised

        report = advised(model, whole, names, report, clock, request)
    return replace(report, results=[replace(x, name=stated) if x.name == whole else x for x in report.results])


def refine(
    model: Model,
    to: str | None = None,
    using: str | Sequence[str] | None = None,
    limits: Limits = NO_LIMITS,
    engine: str = AUTO,
    shortest: bool = False,
    on_event: OnEvent | None = None,
    solver: str = SolverName.AUTO,
    certify: bool = False,
    rank: str | None = None,
) -> Report:
    """Proves that every behaviour of the model satisfies the specification `to`: initial states, steps and fairness.

    A bundled model has a default for `to`. The invariant `using` is proved by induction, and then used for all but
    fairness. The first result is the refinement's, with its obligations. The second is that of the invariant, if one
    was used. `solver` is the induction's, and `rank` is as for `check`.
    """
    if (target := model.defaults.target if to is None else to) is None:
        raise InputError("give the specification to refine with --to, such as --to 'Abstract!Spec'")
    request = Request(engine, shortest, (), on_event, solver, certify=certify, rank=rank, names_uses=bool(using))
    request = fixed_size.inheriting(model, request)
    stated = _conjoined(model, using)
    whole = stated and with_constants(model, stated)
    return refinements.refine(_strategy(model, request), model, target, whole, limits, request)


def _conjoined(model: Model, predicates: str | Sequence[str] | None) -> str | None:
    if isinstance(predicates, str):
        return predicates
    return model.conjunction(distinct(predicates)) if predicates else None


def _strategy(model: Model, request: Request) -> Strategy:
    """Picks the strategy for a fixed size or for open constants. Raises InputError for an option that it lacks."""
    if not model.open_constants:
        if request.rank is not None:
            raise InputError("--rank goes with --n all or --any; at one size, liveness is decided without a rank")
        return Strategy(checks.check, fixed_size.induct)
    if request.reach:
        require_values(model, "--reach")
    if request.k > 1:
        raise InputError("with --n all or --any, induction is over one step: leave out --k")
    if request.solver not in FOR_INDUCTION:
        second = "`verify recheck` gives a second opinion"
        raise InputError(f"with --n all or --any the solver is auto or z3, not {request.solver}; {second}")
    from verifier.parametric import strategy

    return Strategy(strategy.check, strategy.induct)
