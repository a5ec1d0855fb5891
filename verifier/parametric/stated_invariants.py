"""Proof from the invariants that the model states, less those that are not inductive.

The choice is not trusted: `Proof` proves what is left once more.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.core.limits import Budget
from verifier.core.results import REFUTED, Name, Result, Verdict
from verifier.logic.system import Query
from verifier.parametric import ENGINE
from verifier.parametric.discharging import PLAIN, Discharger, Effort
from verifier.parametric.goals import goals_of
from verifier.parametric.induction import Proof
from verifier.parametric.model import OpenModel
from verifier.parametric.sizes import Sizes
from verifier.proof.houdini import houdini
from verifier.solvers.quantified.prover import Question
from verifier.tla.quantified.encoding import primed
from verifier.tla.structure import is_initial_only
from verifier.tla.syntax import Level

HASTY = "no solver decided in time whether one of the stated invariants is inductive"


class Inductive(NamedTuple):
    """The invariants that are inductive together, and for each of the others the sizes at which it seems to fail."""

    kept: list[str]
    suspects: dict[Name, list[Sizes]]
    is_hasty: bool  # one was dropped only because no solver had decided it yet


def prove_from_stated(
    model: OpenModel,
    names: Sequence[Name],
    budget: Budget,
    effort: Effort = PLAIN,
    rank: str | None = None,
    is_patient: bool = False,
) -> Iterator[Result]:
    """A result for each property, with the invariant's obligations before its own.

    A result `is_hasty` if an attempt that `is_patient` might keep more of the invariants.
    """
    for name in names:  # bad input is reported before any time is spent
        goals_of(model.specification, name)
    try:
        discharger = Discharger(model, model.encoding().constants, budget, effort)
        kept, suspects, is_hasty = inductive_part(model, _candidates(model, names), discharger, is_patient)
        proof = Proof(model, model.conjunction(kept), budget, effort, discharger, gives_types=False)
    except Unsupported as problem:
        yield from (Result(name, Verdict.UNKNOWN, ENGINE, reason=str(problem)) for name in names)
        return
    for name in names:
        result = with_lemma(proof.consequence(name, rank), proof.result, bool(kept))
        if is_hasty and result.verdict is Verdict.UNKNOWN:
            result = replace(result, reason=f"{result.reason}; {HASTY}", is_hasty=True)
        yield replace(result, suspects=(*suspects.get(name, ()), *result.suspects))


def with_lemma(result: Result, lemma: Result, is_named: bool = True) -> Result:
    """The result of a property, with what belongs to it of the result of an invariant that the caller did not give."""
    is_relevant = (result.verdict is Verdict.HOLDS) == (
        lemma.verdict is Verdict.HOLDS
    ) and result.verdict not in REFUTED
    return replace(
        result,
        seconds=lemma.seconds + result.seconds,
        obligations=(*(lemma.obligations if is_relevant else ()), *result.obligations),
        invariant=str(lemma.name) if is_named and result.verdict is Verdict.HOLDS else "",
        suspects=(*lemma.suspects, *result.suspects),
    )


def _candidates(model: OpenModel, names: Sequence[Name]) -> list[str]:
    """The candidate invariants. Type invariants come first, since the others may be undefined without them."""
    specification = model.specification
    built_in = (specification.deadlock_name, specification.assumptions_name)
    asked = [str(name) for name in names if name not in built_in and not is_initial_only(specification, name)]
    predicates = [name for name in asked if specification.expression(name).level <= Level.STATE]
    return list(dict.fromkeys([*model.type_invariants, *model.invariant_names, *predicates]))


def inductive_part(model: OpenModel, names: Sequence[str], discharger: Discharger, is_patient: bool) -> Inductive:
    encoding, specification, decider = model.encoding(), model.specification, discharger.decider
    suspects: dict[Name, list[Sizes]] = {}
    seconds = decider.tuning.obligation_seconds if is_patient else decider.tuning.stated_seconds
    undecided = set[str]()

    def queries(name: str, others: Sequence[str] | None) -> list[Query]:
        goal = specification.expression(name)
        if others is None:
            return [encoding.query([encoding.initial], goal)]
        given = [
            *(x.expr for x in encoding.built_in),
            *map(specification.expression, others),
            *specification.constraints,
        ]
        return [encoding.query([*given, action], primed(goal)) for action in encoding.actions]

    def failing(candidates: Sequence[str], others: Sequence[str] | None) -> set[str]:
        asked = {}
        for name in candidates:
            with suppress(Unsupported):
                asked[name] = [Question[None](claim, group=name) for query in queries(name, others) for claim in query]
        questions = [each for own in asked.values() for each in own]
        outcomes = discharger.counted(questions, seconds)
        for question, outcome in zip(questions, outcomes, strict=True):
            if outcome.model and (name := str(question.group)) not in suspects:
                suspects[name] = [decider.shrunk(question.claim.denial, decider.sizes(outcome.model))]
        unproved = {
            question.group for question, outcome in zip(questions, outcomes, strict=True) if not outcome.is_proved
        }
        undecided.update(name for name in candidates if name in unproved)
        return {name for name in candidates if name in unproved or name not in asked}

    # One that cannot be encoded would spoil the others' questions.
    names = [name for name in names if encoding.can_assume(specification.expression(name))]
    false_at_first = failing(names, None)
    kept = houdini([name for name in names if name not in false_at_first], lambda now: failing(now, now))
    return Inductive(list(kept), suspects, not undecided <= suspects.keys())
