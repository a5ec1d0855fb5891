"""Confirms a counterexample in an instance whose formulas may run through infinite sets.

The interpreter replays it. Where that would need all of `Nat`, `Int` or `Seq(S)`, the interpreter replays it up to a
horizon, and the solver has to prove that each formula has the same truth value on these states without one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from verifier.core.errors import EvaluationError, InternalFault, LocatedError, Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.model import Path, State
from verifier.core.results import Verdict
from verifier.logic.system import Claim
from verifier.logic.terms import and_, not_
from verifier.parametric.tuning import EverySizeTuning
from verifier.proof.replay import CHECKED_BY, Confirmed, Replay
from verifier.solvers.quantified.prover import Prover, Question
from verifier.tla import syntax as s
from verifier.tla.horizon import within
from verifier.tla.model import TlaModel
from verifier.tla.quantified.closures import World
from verifier.tla.quantified.constants import Constants
from verifier.tla.quantified.encoding import Encoding
from verifier.tla.values import Function, Value, pairs_of

FARTHEST = 64  # no horizon is further


class Fact(NamedTuple):
    """That a formula has this truth value in a state, or on the step from it to the next."""

    formula: s.Expr
    states: Sequence[State]
    is_true: bool = True


class Found(NamedTuple):
    confirmed: Confirmed
    checked_by: str


class Confirming:
    def __init__(self, instance: TlaModel, budget: Budget) -> None:
        self.instance, self._budget = instance, budget

    def state(self, texts: Sequence[str]) -> State:
        """From the text of each variable's value. Raises LocatedError if the instance lacks a value that they name."""
        return tuple(self.instance.machine().evaluate(self.instance.specification.expression(each)) for each in texts)

    def replayed(
        self, states: Sequence[State], candidate: str | None, how: Callable[[Replay], Confirmed | None], last: Fact
    ) -> Found | None:
        """`last` is what makes the path a counterexample. With a candidate, the path may start anywhere in that."""
        numbers = {number + more for state in states for number in numbers_in(state) for more in (-1, 0, 1)}
        path = Path(list(states), [None] * (len(states) - 1), hints=[numbers] * (len(states) - 1))
        with suppress(InternalFault, EvaluationError):  # the structure is only a guess
            try:
                confirmed = how(Replay(self.instance.machine(), path, candidate))
                return confirmed and Found(confirmed, CHECKED_BY)
            except Unsupported:
                with suppress(Unsupported):
                    return self._with_horizon(path, candidate, how, last, max(map(abs, numbers), default=1))
        return None

    def _with_horizon(
        self, path: Path, candidate: str | None, how: Callable[[Replay], Confirmed | None], last: Fact, horizon: int
    ) -> Found | None:
        if horizon > FARTHEST:
            return None
        confirmed = how(Replay(self.cut(horizon).machine(), path, candidate))
        if (
            not confirmed
            or confirmed.verdict is not Verdict.VIOLATED
            or len(confirmed.trace.states) != len(path.states)
        ):
            return None
        if not self.are_proved([*self._doubts(path, candidate), last]):
            return None
        return Found(confirmed, beyond_horizon(horizon))

    def cut(self, horizon: int) -> TlaModel:
        return TlaModel(within(self.instance.specification, horizon))

    def _doubts(self, path: Path, candidate: str | None) -> Iterator[Fact]:
        """All that the replay took for granted before its end, and that the interpreter cannot confirm by itself."""
        specification, machine, states = self.instance.specification, self.instance.machine(), path.states
        assert specification.initial and specification.next
        if candidate is not None:
            yield Fact(specification.expression(candidate), states[:1])
        elif not _succeeds(lambda: machine.is_initial(states[0])):
            yield Fact(specification.initial, states[:1])
        for place, hints in enumerate(path.hints):
            step = states[place : place + 2]
            yield from (Fact(each, step) for each in (*specification.constraints, *specification.action_constraints))
            if not _succeeds(lambda: any(machine.moves_between(step[0], step[1], hints))):  # noqa: B023
                yield Fact(specification.next, step)

    def are_proved(self, facts: Sequence[Fact]) -> bool:
        with suppress(Unsupported, Undecided):
            questions = [Question[None](self._claim(each)) for each in facts]
            seconds = self._budget.tuning(EverySizeTuning).confirming_seconds
            return all(each.is_proved for each in Prover(self._budget).prove(questions, seconds, 0))
        return False

    @cached_property
    def _encoding(self) -> Encoding:
        specification = self.instance.specification
        return Encoding(Constants(specification, [], (), lambda _: None), specification.variables, {})

    def _claim(self, fact: Fact) -> Claim:
        encoding = self._encoding
        literal = encoding.constants.algebra.literal
        first, *others = ({x: literal(state[x.index]) for x in encoding.variables} for state in fact.states)
        truth = encoding.truth_in(fact.formula, World(first, others[0] if others else {}), is_goal=True)
        return Claim([], [], and_(not_(truth.undefined), truth.holds if fact.is_true else not_(truth.holds)))


def beyond_horizon(horizon: int) -> str:
    return f"{CHECKED_BY} with infinite sets cut at {horizon}, and the solver for all of them"


def _succeeds(test: Callable[[], bool]) -> bool:
    with suppress(LocatedError):
        return test()
    return False


def numbers_in(value: Value) -> Iterator[int]:
    """Those that it holds, and the lengths of its sequences. A state is a tuple, and so counts as one."""
    if isinstance(value, int):
        yield value
    elif isinstance(value, frozenset | tuple):
        yield from (number for each in value for number in numbers_in(each))
    elif isinstance(value, Function):
        yield from (number for pair in pairs_of(value).items() for number in numbers_in(pair))
