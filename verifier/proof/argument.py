"""An inductive argument about a system, written out as obligations that any SMT solver can decide.

It is k-induction with simple paths, as in `engines/induction/`; an invariant that an engine found has k = 1.
It shares no encoding with the engines: a step is a relation, and nothing is substituted into the invariant.
That successors are well formed and within their ranges, which engines take on the compiler's word, is proved too.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations
from typing import NamedTuple

from verifier.core.errors import InputError
from verifier.core.model import Compiled
from verifier.core.properties import Goal, GoalKind, Property
from verifier.core.results import Ground, Name, Obligation, ObligationKind, Result, Status
from verifier.core.script import Definition, Script, Witness
from verifier.core.source import Location
from verifier.core.system import Command
from verifier.core.terms import Term
from verifier.core.walk import support
from verifier.proof import obligations as titles
from verifier.proof.grounds import Rules, history_json
from verifier.proof.obligations import Title
from verifier.proof.ranking import Ranking, RankingArgument
from verifier.proof.steps import State, Steps
from verifier.solvers.standalone import Refutation, joined, within

MAX_CERTIFICATE_MB = 32  # of one verdict
TOO_LARGE = f"its certificate would be larger than the limit of {MAX_CERTIFICATE_MB} MB"


class Conjunct(NamedTuple):
    name: str
    test: Term | Witness
    location: Location | None = None


def name_of(conjunct: Goal[Term]) -> str:
    return "definedness" if conjunct.is_definedness else conjunct.name


def stated_goals(compiled: Compiled, candidate: str) -> Sequence[Goal[Term]]:
    for goal in (goals := compiled.claim(candidate).goals):
        if goal.kind is not GoalKind.INVARIANT:
            raise InputError(f"an invariant must be a state predicate, and {goal.name} is not", goal.location)
    return goals


def stated_conjuncts(compiled: Compiled, candidate: str) -> list[Conjunct]:
    by_name: dict[str, list[Goal[Term]]] = {}
    for goal in stated_goals(compiled, candidate):
        by_name.setdefault(name_of(goal), []).append(goal)
    terms = compiled.system.terms
    return [Conjunct(name, terms.all(x.test for x in goals), goals[0].location) for name, goals in by_name.items()]


class Argument:
    def __init__(
        self,
        compiled: Compiled,
        invariant: Sequence[Conjunct],
        actions: Mapping[str, Sequence[Command]],
        solver: str,
        k: int = 1,
    ) -> None:
        """`actions` must cover every command. `solver` names what established the invariant."""
        if k < 1:
            raise InputError(f"an induction needs at least one state, not {k}")
        self._compiled, self._system = compiled, compiled.system
        self._assumptions = tuple(compiled.reductions)
        self._invariant, self._actions, self._solver, self._k = invariant, actions, solver, k
        self._steps = Steps(compiled.system)

    def certified(
        self, result: Result, claim: Property[Term] | None = None, rankings: Sequence[Ranking] = ()
    ) -> Result:
        """Adds to the result a certificate that the invariant holds and implies the safety goals of `claim`.

        With `rankings`, which has one for each of the claim's temporal goals, it proves those too.
        """
        ranks = list(self._ranks(claim, rankings)) if claim and rankings else []
        rest = chain(self._consequences(claim), *(each.obligations() for each in ranks))
        certificate = self._inductive and _unless_too_large(chain(self._inductive, rest))
        if not certificate:
            return replace(result, uncertified=TOO_LARGE)
        grounds = tuple(self._grounds(result.name if claim else None, ranks))
        return replace(result, certificate=tuple(certificate), grounds=grounds, assumptions=self._assumptions)

    def _grounds(self, claim: Name | None, ranks: Sequence[RankingArgument]) -> Iterator[Ground]:
        if history := self._compiled.history:
            facts = history_json(history) | {"k": self._k, "ranks": [each.facts() for each in ranks]}
            if history.purpose.candidate is None:
                facts["invariant"] = {x.name: self._steps.library.reference(x.name, x.test) for x in self._invariant}
            yield Ground(Rules.INDUCTION, claim, facts)

    @cached_property
    def _inductive(self) -> list[Obligation]:
        return _unless_too_large(self._induction())

    def _induction(self) -> Iterator[Obligation]:
        system = self._system
        if system.initial_error is not system.terms.false:
            script = Refutation(self._steps.library)
            undefined = script.call("Init is undefined", system.initial_error, {})
            yield self._obligation(titles.initial_defined(), script, f"(not {undefined})")
        yield from map(self._base_case, range(self._k))
        for action, commands in self._actions.items():
            for conjunct in self._invariant:
                script, states = self._window(self._k)
                after = self._steps.take(script, action, commands, states)
                kept = script.call(conjunct.name, conjunct.test, after)
                yield self._obligation(titles.preserves(action, conjunct.name), script, kept, conjunct.location)
            if any(command.error is not system.terms.false for command in commands):
                script, states = self._window(self._k)
                defined = self._is_defined(script, action, commands, states)
                yield self._obligation(titles.defined(action), script, defined)
            script, states = self._window(self._k)
            yield self._obligation(titles.in_range(action), script, self._fits(script, action, commands, states))

    def _base_case(self, steps: int) -> Obligation:
        system, commands = self._system, self._system.commands
        script, first = self._steps.initial_state()
        states = [first]
        for _ in range(steps):
            states.append(self._steps.take(script, "Next", commands, states))
        goals = self._holds(script, states[-1])
        if steps < self._k - 1:  # from later states, the inductive step shows this
            goals += [check(script, "Next", system.commands, states) for check in (self._is_defined, self._fits)]
        return self._obligation(titles.base_case(steps + 1), script, joined("and", goals))

    def _consequences(self, claim: Property[Term] | None) -> Iterator[Obligation]:
        for kind in (GoalKind.INITIAL, GoalKind.INVARIANT, GoalKind.DEADLOCK, GoalKind.STEP):
            if claim and (goals := [goal for goal in claim.goals if goal.kind is kind]):
                yield from self._consequence(claim.name, kind, goals)

    def _consequence(self, name: Name, kind: GoalKind, goals: Sequence[Goal[Term]]) -> Iterator[Obligation]:
        system, terms, location = self._system, self._system.terms, goals[0].location
        test = terms.all(goal.test for goal in goals)
        if kind is GoalKind.STEP:
            read = set(support([test]))
            events = tuple(event for event in system.events if event in read)
            for action, commands in self._actions.items():
                script, states = self._window(1)
                after = self._steps.take(script, action, commands, states, events)
                values = states[0] | {system.primed[variable]: after[variable] for variable in system.variables}
                values |= {event: script.constant(event, "step1") for event in events}
                title = titles.follows(kind, name, action)
                yield self._obligation(title, script, script.call(str(name), test, values), location)
            return
        if kind is GoalKind.INITIAL:
            script, state = self._steps.initial_state()
        else:
            script, [state] = self._window(1)
        if kind is GoalKind.DEADLOCK:
            script.assume(script.call("no step is enabled", terms.and_(system.constraint, system.stuck()), state))
        yield self._obligation(titles.follows(kind, name), script, script.call(str(name), test, state), location)

    def _ranks(self, claim: Property[Term], rankings: Sequence[Ranking]) -> Iterator[RankingArgument]:
        goals, given = claim.of_kind(GoalKind.TEMPORAL), {each.name: each.test for each in self._invariant}
        for number, (goal, ranking) in enumerate(zip(goals, rankings, strict=True), 1):
            title = f"{claim.name}" if len(goals) == 1 else f"part {number} of {claim.name}"
            yield RankingArgument(self._compiled, given, goal, title, ranking, self._solver)

    def _obligation(self, title: Title, script: Refutation, goal: str, location: Location | None = None) -> Obligation:
        commands = self._actions.get(title.action, ()) if title.kind is ObligationKind.STEP else ()
        obligation = title.outcome(Status.PROVED, commands[0].location if commands else None, location)
        return replace(obligation, solver=self._solver, query=script.concluding(goal))

    def _window(self, length: int) -> tuple[Refutation, list[State]]:
        """Distinct states in a row, which satisfy the invariant."""
        script, first = self._steps.any_state()
        states = [first]
        while len(states) < length:
            states.append(self._steps.take(script, "Next", self._system.commands, states))
        for state in states:
            for formula in self._holds(script, state):
                script.assume(formula)
        for one, other in combinations(states, 2):
            script.assume(joined("or", (f"(distinct {one[v]} {other[v]})" for v in one if one[v] != other[v])))
        return script, states

    def _holds(self, script: Refutation, state: State) -> list[str]:
        return self._steps.is_wellformed(script, state) + [script.call(c.name, c.test, state) for c in self._invariant]

    def _is_defined(self, script: Refutation, action: str, commands: Sequence[Command], states: list[State]) -> str:
        return self._never(script, f"{action} is undefined", [command.error for command in commands], states)

    def _fits(self, script: Refutation, action: str, commands: Sequence[Command], states: list[State]) -> str:
        terms = self._system.terms
        overflows = [terms.and_(command.overflow, terms.not_(command.error)) for command in commands]
        taken, after = self._steps.step(script, action, commands, states, in_range=False)
        ranges = [each for v in after if after[v] != states[-1][v] for each in within(after[v], v)]
        fits = joined("and", [*ranges, *self._steps.is_wellformed(script, after)])
        return f"(and {self._never(script, f'{action} overflows', overflows, states)}\n (=> {taken}\n {fits}))"

    def _never(self, script: Refutation, title: str, cases: Sequence[Term], states: list[State]) -> str:
        bad = self._system.terms.and_(self._system.constraint, self._system.terms.any(cases))
        return f"(not {script.call(title, bad, states[-1], f'step{len(states)}')})"


def _unless_too_large(obligations: Iterator[Obligation]) -> list[Obligation]:
    """The obligations, or none if their file would be too large."""
    taken, defined, size = [], set[Definition](), 0
    for obligation in obligations:
        script = obligation.query
        assert isinstance(script, Script)
        new = set(script.definitions) - defined
        defined |= new
        size += sum(map(len, [*(each.text for each in new), *script.assumptions, script.conclusion]))
        if size > MAX_CERTIFICATE_MB * 2**20:
            return []
        taken.append(obligation)
    return taken
