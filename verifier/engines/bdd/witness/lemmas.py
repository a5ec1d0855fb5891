"""Finds the few lemmas that a proof needs, given the exact sets that it could use.

A SAT solver looks for a step that breaks the goal or a lemma. The exact sets never allow such a step, so they say
why: its state is outside one of them, and is widened to a region that a new lemma excludes; or it changes a variable
for good, which a new lemma says too. Unlike IC3 this needs no frames, since every lemma is true.

The sets are those of `levels`. The first holds every reachable state, and the others are the stages of a rank.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import field
from functools import cached_property

from verifier.core.records import dataclass
from verifier.core.system import Command, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Evaluation, Substitution, support
from verifier.engines.bdd.formula import as_term
from verifier.engines.bdd.space import Space
from verifier.engines.bdd.witness.oracle import Oracle
from verifier.engines.bdd.witness.stages import OneWay
from verifier.engines.bdd.witness.tuning import WitnessTuning
from verifier.engines.local.queries import Shared, Solver
from verifier.passes.slicing import conjuncts
from verifier.solvers.bdd import Bdd


@dataclass
class Level:
    """Either `states`, in which a run stays after a step with `taken`, or else `changes`."""

    states: Bdd | None
    enabled: Term  # later levels have no step with this event from outside `states`
    taken: Term
    changes: OneWay = field(default_factory=dict)
    lemmas: list[Term] = field(default_factory=list)  # true of `states`, or kept by `changes`


@dataclass
class _Mover:
    command: Command
    solver: Solver
    is_chosen: Term
    after: Substitution

    @cached_property
    def guard_reads(self) -> list[Term]:
        return support([self.command.guard])


class Lemmas:
    """Each method adds to the lemmas of the levels, until they are a proof. They raise Exhausted."""

    def __init__(self, system: System, space: Space, levels: Sequence[Level]) -> None:
        self._system, self._terms, self._space, self._levels = system, system.terms, space, levels
        terms, tuning = system.terms, space.budget.tuning(WitnessTuning)
        self._shared, self._oracle = Shared(system, space.budget, tuning.few_values), Oracle(system, space)
        # Switches: that the step is one of those left at a level, and that a level's lemmas are true before it.
        self._is_left = [terms.bool_var("left") for _ in range(len(levels) + 1)]
        self._holds = [terms.true, *(terms.bool_var("holds") for _ in levels[1:])]
        for at, level in enumerate(levels):
            self._shared.clauses.append([terms.not_(self._is_left[at + 1]), self._is_left[at]])
            if level.states is not None and level.enabled is terms.true:
                self._shared.clauses.append([terms.not_(self._is_left[at + 1]), self._holds[at]])
        self._nested = [at for at, each in enumerate(levels) if each.states is not None and each.enabled is terms.true]
        self._unproved: deque[tuple[int, list[Term]]] = deque()  # each lemma's level, and the conjuncts that it denies
        self._solvers = tuning.solvers

    @cached_property
    def _movers(self) -> list[_Mover]:
        terms, commands = self._terms, self._system.commands
        solvers = [Solver(self._shared) for _ in commands[: self._solvers]]
        movers = []
        for index, command in enumerate(commands):
            solver, is_chosen = solvers[index * len(solvers) // len(commands)], terms.bool_var("chosen")
            self._space.pause()
            solver.admit(command.inputs)
            solver.add([terms.not_(is_chosen), self._system.fires(command)])
            for at, level in enumerate(self._levels):
                if level.enabled is not terms.true:
                    owes = [is_chosen, self._is_left[at + 1], self._system.happens(level.enabled, command)]
                    solver.add([*map(terms.not_, owes), self._holds[at]])
            movers.append(_Mover(command, solver, is_chosen, self._system.after(command)))
        return movers

    @cached_property
    def _writers(self) -> dict[Term, list[int]]:
        writers: dict[Term, list[int]] = {variable: [] for variable in self._system.variables}
        for index, command in enumerate(self._system.commands):
            for variable in command.updates:
                writers[variable].append(index)
        return writers

    def exclude(self, invariants: Iterable[Term], bad: Iterable[Term]) -> None:
        """Proves the invariants, which become lemmas, and that no inputs make one of the `bad` terms true."""
        for invariant in invariants:
            self._deny(0, [self._terms.not_(invariant)])
        solver = Solver(self._shared)
        for case in bad:
            solver.admit(self._system.inputs_of(case))
            while solver.can_meet([case]):
                self._exclude_state(solver.solution(), [0], set(support([case])))
        self._prove_lemmas()

    def leave_no_step(self, given: Iterable[Term], likely: Iterable[Term]) -> None:
        """Proves that the levels discard every step from a state where the `given` terms are true.

        The `likely` terms become lemmas at once. They must be true of the first level's states.
        """
        not_ = self._terms.not_
        self._shared.clauses += [list(map(not_, conjuncts(not_(each)))) for each in given]
        for each in likely:
            self._deny(0, conjuncts(not_(each)))
        for mover in self._movers:
            self._refute(mover, len(self._levels), [])
        self._prove_lemmas()

    def _prove_lemmas(self) -> None:
        terms = self._terms
        while self._unproved:
            at, denied = self._unproved.popleft()
            level = self._levels[at]
            for mover in self._movers if level.taken is not terms.false else ():
                if (taken := self._system.happens(level.taken, mover.command)) is not terms.false:
                    self._refute(mover, at, [taken, *map(mover.after, denied)])
            if level.taken is not terms.true:
                before = self._holds[at] if level.states is not None else terms.not_(*denied)
                for mover in self._changing(denied):
                    self._refute(mover, at, [before, *map(mover.after, denied)])

    def _changing(self, parts: Sequence[Term]) -> list[_Mover]:
        return [self._movers[at] for at in sorted({at for each in support(parts) for at in self._writers[each]})]

    def _refute(self, mover: _Mover, at: int, conditions: Sequence[Term]) -> None:
        """Adds lemmas until the command has no step that is left at this level and meets the conditions."""
        if self._terms.false in conditions:
            return
        while mover.solver.can_meet([mover.is_chosen, self._is_left[at], *conditions]):
            values = mover.solver.solution()
            if not self._exclude_change(mover.command, at, values):
                value, levels = Evaluation(values), self._levels
                events = [self._system.happens(level.enabled, mover.command) for level in levels[:at]]
                known = [each for each in range(at) if levels[each].states is not None and value(events[each])]
                known += [at] * (at < len(levels) and self._holds[at] in conditions)
                self._exclude_state(values, known, {*mover.guard_reads, *support(conditions)})

    def _exclude_change(self, command: Command, below: int, values: Assignment) -> bool:
        """Adds a lemma against the step, if an earlier level discards its change to some variable."""
        terms, value = self._terms, Evaluation(values)
        for at, level in enumerate(self._levels[:below]):
            for variable in command.updates if level.changes else ():
                changes = level.changes.get(variable)
                if changes and changes.is_one_way(values[variable], new := value(command.updates[variable])):
                    trap = as_term(self._system, self._space, changes.following(new))
                    assert trap is not None
                    level.lemmas.append(trap)
                    self._unproved.append((at, [terms.not_(trap)]))
                    for mover in self._changing([trap]):
                        enters = [mover.is_chosen, terms.not_(trap), mover.after(trap)]
                        mover.solver.add([*map(terms.not_, [self._is_left[at + 1], *enters])])
                    return True
        return False

    def _exclude_state(self, values: Assignment, known: Sequence[int], relevant: set[Term]) -> None:
        """Adds a lemma against a state, which is outside the set of some level that is `known` to hold."""
        state, levels = {variable: values[variable] for variable in self._system.variables}, self._levels
        sets = {at: states for at in known if (states := levels[at].states) is not None}
        # The last set gives the widest region, and the first level that misses that region lets most lemmas use it.
        last = next((at for at in reversed(known) if at and not self._space.has(sets[at], state)), 0)
        region = self._oracle.around(state, sets[last], relevant)
        earlier = [at for at in self._nested if at < last]
        first = bisect_left(earlier, True, key=lambda at: self._oracle.misses(region, sets[at]))
        self._deny([*earlier, last][first], self._shared.literals(region))

    def _deny(self, at: int, parts: list[Term]) -> None:
        terms = self._terms
        self._levels[at].lemmas.append(terms.not_(terms.all(parts)))
        self._shared.clauses.append([*map(terms.not_, [self._holds[at], *parts])])
        self._unproved.append((at, parts))
