"""An engine for one size, which proves the properties for every size (`opening.py`).

It says nothing but `holds`, since what fails at another size may hold at this one. A proof for every size shows what is
true in TLA+, whereas a search also stops at whatever is undefined. So a proof is inherited only if it rules that out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from verifier.checks.reports import distinct
from verifier.core.errors import LocatedError
from verifier.core.limits import Budget, Undecided
from verifier.core.model import Model
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Part, Result, Verdict
from verifier.engines.job import Job
from verifier.parametric.confrontation import SHARE, confront_instances
from verifier.parametric.discharging import Discharger, Effort
from verifier.parametric.goals import goals_of
from verifier.parametric.model import OpenModel
from verifier.parametric.opening import opened
from verifier.parametric.promises import of
from verifier.parametric.stated_invariants import prove_from_stated
from verifier.solvers.quantified.prover import Question
from verifier.tla import syntax as s
from verifier.tla.excerpts import Excerpts
from verifier.tla.model import TlaModel
from verifier.tla.quantified.kinds import COMPARABLE, UNTYPED
from verifier.tla.syntax import Op


def inherit(model: TlaModel, job: Job, seconds: float, infers: bool) -> None:
    """Reports what it proves within about `seconds`, from the stated invariants or else by inference.

    Inference that takes most of that time, and proves something, gets as long again. `model` is the job's as it was
    loaded, before it was restated for the search.
    """
    with suppress(LocatedError, Undecided):  # the other engines have the say on why there is no verdict
        general = opened(model, job.names)
        names = [name for name in job.names if means_the_same(name, general, job.model)]
        while names := list(filter(job.is_open, names)):
            budget = job.budget.at_most(seconds)
            proved = _attempt(general, names, job, budget, infers)
            if not (infers and proved and budget.deadline - monotonic() < seconds / 2):
                return
            names = [name for name in names if name not in proved]


def _attempt(model: OpenModel, names: Sequence[Name], job: Job, budget: Budget, infers: bool) -> list[Name]:
    """Reports each proof as it comes, and returns the properties that it has proved."""
    origin, proved = f"a proof for every value of {', '.join(model.open_constants)}", []
    started = monotonic()
    with suppress(Undecided):
        for results in _proofs(model, names, budget, Effort(job.certify), infers):
            proofs = [each for each in results if job.is_open(each.name) and is_inherited(model, each, job.budget)]
            for result in _confronted(model, proofs, SHARE * (monotonic() - started), job.budget):
                job.report(replace(result, inherited_from=origin))
                proved.append(result.name)
            started = monotonic()
    return proved


def means_the_same(name: Name, general: OpenModel, model: Model) -> bool:
    with suppress(LocatedError):  # a property may name a model value that only a -D had
        goals_of(general.specification, name)
        return not isinstance(name, Part) or general.parts(name.whole) == model.parts(name.whole)
    return False


def _proofs(
    model: OpenModel, names: Sequence[Name], budget: Budget, effort: Effort, infers: bool
) -> Iterator[list[Result]]:
    """Yields results in the batches in which they come."""
    results: list[Result] = []
    with suppress(Undecided):
        results.extend(prove_from_stated(model, names, budget, effort) if names else ())
    yield results
    proved = {each.name for each in results if each.verdict is Verdict.HOLDS}
    if infers and (rest := [name for name in names if name not in proved]):
        from verifier.parametric.inference.search import infer

        model.encoding()  # if that is refused, no lemma could be proved
        rest.sort(key=lambda name: name == model.specification.deadlock_name)  # the least likely to be proved
        yield from ([each] for each in infer(model, rest, budget, effort))


def is_inherited(model: OpenModel, result: Result, budget: Budget) -> bool:
    if result.verdict is not Verdict.HOLDS:
        return False
    if UNTYPED in result.assumptions or (COMPARABLE in result.assumptions and model.may_clash(model.own_instance())):
        return False
    temporal = goals_of(model.specification, result.name).get(GoalKind.TEMPORAL)
    return not temporal or _is_fairness_defined(model, temporal, result.invariant or "TRUE", budget)


def _is_fairness_defined(model: OpenModel, goal: s.Expr, invariant: str, budget: Budget) -> bool:
    """A search evaluates each condition of fairness along every run, and a rank only where it helps."""
    specification, encoding = model.specification, model.encoding(invariant)
    reader = Excerpts(specification.levels)
    assumed = list(reader.temporal_conjuncts(specification.temporal))
    if not all(isinstance(each.expr, s.Fair) for each in assumed):
        return False
    known = [*(each.expr for each in encoding.built_in), specification.expression(invariant)]
    questions: list[Question[None]] = []
    with suppress(LocatedError):
        for piece in (*assumed, *map(reader.revealed, reader.temporal_conjuncts([goal]))):
            if isinstance(fair := piece.expr, s.Fair):
                subscript = of(Op.EQ, fair.taken.subscript, fair.taken.subscript)  # all that stuttering evaluates
                # An equivalence evaluates both sides, and is true, so that no member of a set hides the next.
                atoms = (reader.closed(piece.at(of(Op.IFF, x, x))) for x in (subscript, fair.enabled, fair.taken))
                *of_states, taken = map(specification.levels.annotate, atoms)
                queries = [encoding.query(known, each) for each in of_states]
                queries += [encoding.query([*known, action], taken) for action in encoding.actions]
                questions += [Question(each.defined) for each in queries]
        discharger = Discharger(model, encoding.constants, budget, Effort())
        return all(each.is_proved for each in discharger.counted(questions, discharger.decider.tuning.stated_seconds))
    return False


def _confronted(model: OpenModel, proofs: Sequence[Result], seconds: float, budget: Budget) -> list[Result]:
    if not proofs:
        return []
    invariants = distinct([each.invariant or "TRUE" for each in proofs])
    *_, done = confront_instances(model, proofs, invariants, seconds, budget)
    return [replace(each, checked_by=str(done)) for each in proofs]
