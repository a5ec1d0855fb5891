"""That a temporal goal holds, written out as obligations about a rank that any SMT solver can decide.

The goal holds if the product with its automaton has no fair run. A fair run meets each condition `(enabled, taken)`:
if infinitely many of its steps are enabled, infinitely many are taken. A rank has an invariant and some stages. At
first every step from the invariant is left, and each stage discards some that a fair run takes only finitely often.

- A trap is a set of states that no step which is left leads out of. A run enters it at most once, so the steps that
  enter it are discarded.
- If every taken step of a condition leads into the trap, then a run that stays outside is never taken, and so is
  enabled only finitely often. So the enabled steps from outside are discarded.

If no step is left at the end, there is no fair run. In the usual words, the numbers of each stage's traps that a state
is outside of are a lexicographic rank, and a condition is what helps to lower one.

The witness is not trusted, and shares no encoding with the engine: the product is built again here. That the states are
well formed, in range and within the `given` invariant, and that no step is undefined, is for an `Argument` to prove.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from verifier.core.model import Compiled
from verifier.core.properties import Goal
from verifier.core.results import Obligation, Status
from verifier.core.script import Witness
from verifier.core.system import FairSystem
from verifier.core.terms import Term
from verifier.passes.product import Product
from verifier.proof import obligations as titles
from verifier.proof.grounds import Json
from verifier.proof.obligations import Title
from verifier.proof.steps import State, Steps, by_action_or_process
from verifier.solvers.standalone import Refutation, joined

_INVARIANT, _TRAP = "the product's invariant", "trap {}"


class Stage(NamedTuple):
    traps: tuple[Term | Witness, ...]
    condition: int | None = None  # the place in `conditions_of` of the one that leads into the traps


class Ranking(NamedTuple):
    """Its terms are over the system's variables and `bits`, which stand for the automaton's, in order."""

    bits: tuple[Term, ...]
    invariant: Term | Witness
    stages: tuple[Stage, ...]


def ranking_from(facts: Json, witness: Callable[[str], Witness]) -> Ranking:
    stages = (Stage(tuple(map(witness, each["traps"])), each["condition"]) for each in facts["stages"])
    return Ranking((), witness(facts["invariant"]), tuple(stages))


def conditions_of(fair: FairSystem) -> list[tuple[Term, Term]]:
    """Pairs of events, or true for any step. Every endless run meets the condition that has no events."""
    true = fair.system.terms.true
    return [*((true, event) for event in fair.justice or [true]), *fair.compassion]


class RankingArgument:
    def __init__(
        self,
        compiled: Compiled,
        given: Mapping[str, Term | Witness],
        goal: Goal[Term],
        title: str,
        ranking: Ranking,
        solver: str,
    ) -> None:
        """`title` names the goal, and `solver` what established the rank."""
        product = Product(compiled.system, compiled.assumptions(), goal.formula)
        self._system, self._conditions = product.fair.system, conditions_of(product.fair)
        self._bits = dict(zip(ranking.bits, product.automaton.variables, strict=False))
        self._goal, self._title, self._ranking, self._solver = goal, title, ranking, solver
        self._steps, self._given = Steps(self._system), given
        for bit, own in self._bits.items():
            self._steps.library.alias(bit, own)

    def facts(self) -> Json:
        """Where the witnesses are, for `ranking_from`."""
        reference = self._steps.library.reference
        stages = [
            {"condition": stage.condition, "traps": [reference(_TRAP.format(number), trap) for trap in stage.traps]}
            for number, stage in enumerate(self._ranking.stages, 1)
        ]
        return {"invariant": reference(_INVARIANT, self._ranking.invariant), "stages": stages}

    def obligations(self) -> Iterator[Obligation]:
        script, state = self._steps.initial_state()
        yield self._obligation(titles.product_starts(self._title), script, self._is_inside(script, state))
        for action, commands in by_action_or_process(self._system).items():
            for title, events in ((titles.product_stays, ()), (titles.ranked, self._system.events)):
                script, before = self._steps.any_state()
                known = [script.call(name, test, before) for name, test in self._given.items()]
                for formula in (*self._steps.is_wellformed(script, before), *known, self._is_inside(script, before)):
                    script.assume(formula)
                after = self._steps.take(script, action, commands, [before], events)
                is_ranked = title is titles.ranked
                goal = self._is_discarded(script, before, after) if is_ranked else self._is_inside(script, after)
                yield self._obligation(title(action, self._title), script, goal)

    def _is_discarded(self, script: Refutation, before: State, after: State) -> str:
        """The formula that the step respects the traps of each stage, up to one that discards it."""
        goal = "false"
        for number, stage in reversed(list(enumerate(self._ranking.stages, 1))):
            respects, is_left = [], []
            for trap in stage.traps:
                was_in, is_in = (self._call(script, _TRAP.format(number), trap, state) for state in (before, after))
                if stage.condition is not None:
                    enabled, taken = (self._happens(script, event) for event in self._conditions[stage.condition])
                    respects.append(f"(=> (or {was_in} {taken}) {is_in})")
                    is_left.append(f"(=> {enabled} {was_in})")
                elif was_in != is_in:
                    respects.append(f"(=> {was_in} {is_in})")
                    is_left.append(f"(=> {is_in} {was_in})")
            goal = f"(and {joined('and', respects)}\n (=> {joined('and', is_left)}\n {goal}))"
        return goal

    def _happens(self, script: Refutation, event: Term) -> str:
        return "true" if event is self._system.terms.true else script.constant(event, "step1")

    def _is_inside(self, script: Refutation, state: State) -> str:
        return self._call(script, _INVARIANT, self._ranking.invariant, state)

    def _call(self, script: Refutation, title: str, body: Term | Witness, state: State) -> str:
        return script.call(title, body, {bit: state[own] for bit, own in self._bits.items()} | state)

    def _obligation(self, title: Title, script: Refutation, goal: str) -> Obligation:
        obligation = title.outcome(Status.PROVED, conjunct_at=self._goal.location)
        return replace(obligation, solver=self._solver, query=script.concluding(goal))
