"""Reachable states of several small instances. Numbers and sequences are bounded here, and nowhere else."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import cache, partial
from itertools import pairwise, product
from math import inf
from random import Random
from time import monotonic

from verifier.core.errors import LocatedError
from verifier.core.limits import Budget
from verifier.core.model import State
from verifier.core.properties import GoalKind
from verifier.core.records import dataclass
from verifier.core.results import Name
from verifier.engines.enumeration.program import compiled
from verifier.engines.enumeration.runs import Failing, Runs
from verifier.engines.explicit.examination import NothingOpen
from verifier.engines.job import Job
from verifier.parametric.inference.census import Census
from verifier.parametric.inference.facts import Facts, Kind, Step
from verifier.parametric.inference.sorts import Sorts
from verifier.tla.horizon import within
from verifier.tla.model import TlaModel
from verifier.tla.quantified.variable_types import variables_in
from verifier.tla.values import Value
from verifier.tla.writing import Names

FARTHEST = 8  # no horizon is further
LENGTHS = (2, 4, 8, 16)  # of random runs
FRESH_SHARE = 0.05  # of the runs, which begin in an initial state
RIVALS = 3  # kinds that are drawn for one run
MOST_IDLE_RUNS = 150
FIRST_STATES = 100
MEMORY_GB = 1.0
MOST_NUMBERS = 24  # those of initial states are allowed too, up to this many in all


@dataclass
class _Kind:
    states: list[State] = field(default_factory=list)
    visits: int = 0


class Sampled:
    """One instance within a horizon, and the states that are known of it."""

    def __init__(self, instance: TlaModel, horizon: int, sorts: Sorts, place: int, names: Names) -> None:
        self.instance, self.place = instance, place
        numbers = [each[place] for each in sorts.constants.numbers.values()]
        self.horizon = min(max([horizon, *numbers]), FARTHEST)
        self.model = TlaModel(within(instance.specification, self.horizon, keeps_fairness=True))
        self.machine, self._random = self.model.machine(), Random(place)
        sort_of = sorts.sort_of_atoms(place)
        self.facts = Facts(sort_of, sorts.constants.names_of_atoms(place), next(names.unused("m")))
        self.size = sum(len(each[place]) for each in sorts.members.values())
        self._paths = [(Step(Kind.SUBJECT, (each.name,)),) for each in instance.specification.variables]
        near = (each + more for each in (*numbers, *sorts.constants.literals) for more in (0, 1))
        self._allowed = {*range(-self.horizon, self.horizon + 1), *near}
        self._census = Census(self.facts, list(sort_of), self._allowed)
        self._profile_of = [cache(partial(self._census.profile, path)) for path in self._paths]
        self.states: list[State] = []
        self.typical: list[State] = []  # enough of them to have every fact
        self._routes: dict[State, State | None] = {}  # for each known state, the one before it
        self._kinds: dict[Hashable, _Kind] = {}
        self._listed: list[_Kind] = []
        self.reader = cache(self._reader)

    def allows(self, number: int) -> bool:
        return number in self._allowed

    def _reader(self, text: str) -> Callable[[State], Value | None]:
        """Evaluates an expression, once for each value of the variables that it reads. None means undefined."""
        expr = self.model.specification.expression(text)
        values: dict[State, Value | None] = {}
        read = [each.index for each in variables_in(expr)]

        def value(state: State) -> Value | None:
            if (key := tuple([state[each] for each in read])) not in values:
                try:
                    values[key] = self.machine.evaluate(expr, state)
                except LocatedError:
                    values[key] = None
            return values[key]

        return value

    def add(self, state: State, before: State | None) -> bool:
        """Whether the state is within the bound."""
        if state not in self._routes:
            facts, height, members, counts = len(self.facts.all), 0.0, 0, []
            for profile_of, value in zip(self._profile_of, state, strict=True):
                own = profile_of(value)
                height, members = own.height if own.height > height else height, members | own.members
                counts.append(own.counts)
            if height == inf:
                return False
            self._routes[state] = before
            self.states.append(state)
            if (key := (height, members.bit_count(), *counts)) not in self._kinds:
                self._listed.append(self._kinds.setdefault(key, _Kind()))
            self._kinds[key].states.append(state)
            if len(self.facts.all) > facts or len(self._kinds[key].states) == 1:
                self.typical.append(state)
        return True

    def take_over(self, other: Sampled) -> None:
        """Adds the states of the same instance, as it was sampled with other sorts."""
        for state, before in other._routes.items():
            self.add(state, before) if before else self._add_initial(state)

    def _add_initial(self, state: State) -> bool:
        if len(self.states) < FIRST_STATES and len(self._allowed) < MOST_NUMBERS:
            facts = [
                fact for path, value in zip(self._paths, state, strict=True) for fact in self.facts.of(path, value)
            ]
            self._allowed.update(x for each in facts for x in self.facts.all[each].arguments if type(x) is int)
            self._census.initial.update(() if self.states else facts)
        return self.add(state, None)

    def _start(self) -> State | None:
        random = self._random
        if not self._listed or random.random() < FRESH_SHARE:
            state = next(self.machine.random_initial_states(random), None)
            return (
                state if state is not None and self._add_initial(state) and self.machine.in_constraint(state) else None
            )
        kind = min(random.choices(self._listed, k=RIVALS), key=lambda each: each.visits + len(each.states))
        kind.visits += 1
        return state if self.machine.in_constraint(state := random.choice(kind.states)) else None

    @property
    def varied_first(self) -> list[State]:
        """One state of each kind, then another of each, and so on."""
        kinds = (
            self._random.sample(each.states, len(each.states))
            for each in self._random.sample(self._listed, len(self._listed))
        )
        return [state for _, state in sorted((x for each in kinds for x in enumerate(each)), key=lambda each: each[0])]

    def explore(self, steps: int, seconds: float, names: Sequence[Name], budget: Budget) -> Sequence[State] | None:
        """Takes short random runs in machine code. Returns one that breaks a property, or will in one step.

        Left to themselves, counters race to their bound and every member takes part, while most false lemmas are broken
        only by rarer states. So a run goes on from a known state, of a kind that has had little attention.
        """
        idle, until = 0, monotonic() + seconds
        with (
            suppress(LocatedError, NothingOpen),
            compiled(Job(self.model, names, replace(budget, memory_gb=MEMORY_GB))) as program,
        ):
            try:
                runs = Runs(program, 0)
            except Failing as failing:
                return failing.path.states
            while steps > 0 and idle < MOST_IDLE_RUNS and (monotonic() < until or not self.states):
                budget.seconds_left()
                known, start, length = len(self.states), self._start(), self._random.choice(LENGTHS)
                try:
                    run = [start, *runs.onward(start, length, self._random)] if start is not None else []
                except Failing as failing:
                    return [*self._route_to(start), *failing.path.states[1:]]
                all(self.add(state, before) for before, state in pairwise(run))
                budget.statistics.count("sampled steps", len(run))
                steps, idle = steps - max(len(run), 1), idle + 1 if len(self.states) == known else 0
        return None

    def breaking(self, states: Sequence[State], name: Name) -> Sequence[State]:
        """A run that `explore` has returned, with one more step if that is what breaks the property."""
        goals, last = self.machine.claim(name).goals, states[-1]
        with suppress(LocatedError):
            if any(each.kind is GoalKind.INVARIANT and not each.test(last, None) for each in goals):
                return states
            for move, goal in product(self.machine.defined_moves(last), goals):
                if goal.kind is GoalKind.INVARIANT and not goal.test(move.state, None):
                    return [*states, move.state]
                if goal.kind is GoalKind.STEP and not goal.test(last, move):
                    return [*states, move.state]
        return states

    def _route_to(self, state: State | None) -> list[State]:
        route = []
        while state is not None:
            route.append(state)
            state = self._routes[state]
        return route[::-1]
