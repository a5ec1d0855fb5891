"""Fair cycles, by the fixpoint of Emerson and Lei (LICS 1986) with the compassion of Kesten, Pnueli and Raviv (1998).

In the `hull`, every state can reach a step of each justice event, and every state where a compassion pair's first
event happens can reach a step of its second. So each of the hull's terminal components is a fair cycle, and every
fair cycle is in the hull.
"""

from __future__ import annotations

from functools import partial
from itertools import count

from verifier.core.system import FairSystem, Run, Step
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Evaluation
from verifier.engines.bdd.pruning import one_way_changes
from verifier.engines.bdd.reach import Forward, closure
from verifier.engines.bdd.relations import Transitions
from verifier.solvers.bdd import Bdd


class Cycles:
    def __init__(self, transitions: Transitions, fair: FairSystem) -> None:
        self._transitions, self._space, self._fair = transitions, transitions.space, fair
        self._any = fair.system.terms.true
        self._justice = fair.justice or (self._any,)
        events = [self._any, *self._justice, *(event for pair in fair.compassion for event in pair)]
        # The steps of each event. Steps that turn out to lie on no cycle are removed.
        self._steps = {event: transitions.of_event(event) for event in events}

    def _sources(self, event: Term, states: Bdd) -> Bdd:
        """The members of `states` that have a step of the event into `states`."""
        return states & self._space.manager.any([relation.before(states) for relation in self._steps[event]])

    def _leading_to(self, event: Term, states: Bdd) -> Bdd:
        return closure(self._steps[self._any], self._sources(event, states), states, forward=False)

    def _following(self, event: Term, states: Bdd) -> Bdd:
        targets = states & self._space.manager.any([relation.after(states) for relation in self._steps[event]])
        return closure(self._steps[self._any], targets, states, forward=True)

    def _prune(self, states: Bdd) -> bool:
        found = one_way_changes(self._space, self._steps[self._any], states)
        changes = {variable: each.returning for variable, each in found.items()}
        for event, relations in self._steps.items():
            restricted = (relation.restricted(changes) for relation in relations)
            self._steps[event] = [relation for relation in restricted if relation.pairs.satisfiable()]
        return bool(changes)

    def hull(self, states: Bdd) -> Bdd:
        """The hull within `states`. Only the backward closures are needed; the rest of the work makes them cheaper."""
        for relations in self._steps.values():
            for relation in relations:
                relation.cover(states)
        for rounds in count():
            before = states
            for event in self._justice:
                states = self._following(event, states)
            was_pruned = False
            while rounds.bit_count() <= 1 and states.satisfiable() and self._prune(states):
                states, was_pruned = self._sources(self._any, states), True
            for event in self._justice:
                states = self._leading_to(event, states)
            for enabled, taken in self._fair.compassion:
                if (owing := self._sources(enabled, states)).satisfiable():
                    states &= ~owing | self._leading_to(taken, states)
            self._space.pause()
            if not states.satisfiable() or (states == before and not was_pruned):
                break
        return states

    def lasso(self, stem: Forward, hull: Bdd) -> Run:
        """A fair lasso. `stem` must have reached all of the hull."""
        space, variables = self._space, self._fair.system.variables
        while True:
            start = space.pick(stem.first_of(hull), variables)
            onward = closure(self._steps[self._any], space.point(start), hull, forward=True)
            component = closure(self._steps[self._any], space.point(start), onward, forward=False)
            if (events := self._events_needed(component)) is not None:
                break
            hull = onward & ~component
        run = stem.run_to(start)
        states, steps = list(run.states), list(run.steps)
        for event in events:
            if not any(
                self._has_event(event, *pair)
                for pair in zip(states[len(run.steps) :], steps[len(run.steps) :], strict=False)
            ):
                self._walk(states, steps, self._sources(event, component), component)
                self._take(states, steps, event, component)
        self._walk(states, steps, space.point(start), component)
        return Run(states[:-1], steps, len(run.steps))

    def _events_needed(self, component: Bdd) -> list[Term] | None:
        """The events that a fair cycle through the component must include, or None if the component lacks one."""
        owed = [taken for enabled, taken in self._fair.compassion if self._sources(enabled, component).satisfiable()]
        events = [*self._justice, *owed]
        return events if all(self._sources(event, component).satisfiable() for event in events) else None

    def _has_event(self, event: Term, state: Assignment, step: Step) -> bool:
        assert step.command is not None
        return bool(Evaluation(state | step.inputs)(self._fair.system.happens(event, step.command)))

    def _walk(self, states: list[Assignment], steps: list[Step], goal: Bdd, within: Bdd) -> None:
        search = Forward(self._transitions, self._space.point(states[-1]), within, shortest=True)
        found = next(reached & goal for reached in search.growth() if (reached & goal).satisfiable())
        run = search.run_to(self._space.pick(found, self._fair.system.variables))
        states += run.states[1:]
        steps += run.steps

    def _take(self, states: list[Assignment], steps: list[Step], event: Term, within: Bdd) -> None:
        here = self._space.point(states[-1])
        relation, found = next((r, s) for r in self._steps[event] if (s := r.after(here) & within).satisfiable())
        states.append(self._space.pick(found, self._fair.system.variables))
        happens = partial(self._fair.system.happens, event)
        steps.append(self._transitions.step(relation.commands, states[-2], states[-1], happens))
