"""Replaces each counterexample to induction by a smaller one, which is replayed like the first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from verifier.core.errors import LocatedError
from verifier.core.limits import Budget
from verifier.core.model import State
from verifier.core.results import Obligation, ObligationKind, Result, Trace
from verifier.parametric.confirming import Confirming, Fact, numbers_in
from verifier.parametric.model import OpenModel
from verifier.parametric.workbench.shrinking import Relevance, smallest
from verifier.proof.replay import Replay
from verifier.tla.excerpts import conjuncts
from verifier.tla.horizon import needs_horizon
from verifier.tla.values import TRUE

SAMPLING_WORK, MOST_MOVES = 300, 20_000


def simplified(model: OpenModel, candidate: str, result: Result, budget: Budget) -> Iterator[Result]:
    """The candidate's result, again after each counterexample that has been made simpler. The one shown goes first."""
    failed = [x for x in result.obligations if x.counterexample and x.kind is ObligationKind.STEP]
    for obligation in sorted(failed, key=lambda each: each.counterexample != result.trace):
        with suppress(LocatedError):
            if trace := _simpler(model, candidate, obligation, budget):
                own = tuple(replace(x, counterexample=trace) if x is obligation else x for x in result.obligations)
                result = replace(
                    result, obligations=own, trace=trace if result.trace == obligation.counterexample else result.trace
                )
                yield result


def _simpler(model: OpenModel, candidate: str, obligation: Obligation, budget: Budget) -> Trace | None:
    trace = obligation.counterexample
    assert trace
    instance = model.instance(trace.instance)
    specification, confirming = instance.specification, Confirming(instance, budget)
    parts = {each.name: each.expr for each in conjuncts(specification.expression(candidate), candidate)}
    if len(trace.states) != 2 or obligation.conjunct not in parts or trace.broken != obligation.conjunct:
        return None
    names = [each.name for each in specification.variables]
    before, after = (confirming.state([at.values[name].text for name in names]) for at in trace.states)
    assert specification.next
    if needs_horizon([specification.next, specification.expression(candidate)]):
        instance = confirming.cut(max(abs(each) + 1 for state in (before, after) for each in numbers_in(state)))
    machine, whole = instance.machine(), instance.specification.expression(candidate)
    broken = next(each.expr for each in conjuncts(whole, candidate) if each.name == obligation.conjunct)

    def failing_step(state: State, step: str | None = None) -> tuple[State, str] | None:
        """A successor that breaks the conjunct, and the action that gets there, with its arguments."""
        for move in islice(machine.moves(state), MOST_MOVES):
            if machine.action_of(move.key) != obligation.action or machine.evaluate(broken, move.state) is TRUE:
                continue
            if (described := machine.describe(state, move).action) == (step or described):
                return move.state, described
        return None

    def is_counterexample(state: State) -> bool:
        with suppress(LocatedError):
            return machine.evaluate(whole, state) is TRUE and machine.in_constraint(state) and bool(failing_step(state))
        return False

    if not is_counterexample(before):
        return None
    samples = list(machine.sample_states(SAMPLING_WORK))
    before = smallest(before, next(iter(samples), None), is_counterexample, budget)
    found = failing_step(before)
    assert found
    after, step = found
    how = partial(Replay.breaks_conjunct, conjunct=obligation.conjunct)
    if not (
        replayed := confirming.replayed(
            [before, after], candidate, how, Fact(parts[obligation.conjunct], [after], False)
        )
    ):
        return None
    shown = replayed.confirmed.trace
    if not shown.states[-1].step or shown.states[-1].step.action != step:  # another action makes the same step
        return None
    relevance = Relevance(before, [after, *samples], lambda state: bool(failing_step(state, step)), budget)
    places = relevance.that_matter()
    essentials = tuple(relevance.shown(places, names))
    return replace(
        shown,
        remarks=trace.remarks,
        instance=trace.instance,
        essentials=essentials,
        left_out=len(relevance.entries) - len(places),
    )
