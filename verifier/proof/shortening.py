"""Removes the steps that a counterexample does not need, by delta debugging (Zeller and Hildebrandt, TSE 2002).

Each candidate is simulated, passing over steps that can no longer be taken, so whatever comes out is a real
counterexample. It is not always a shortest one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from verifier.core.system import FairSystem, Run, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Evaluation, postorder

MAX_SIMULATED_STEPS = 6_000

_Candidate = tuple[Sequence[Step], Sequence[Step]]  # the steps before the loop, and those in it


def shorten(system: System, run: Run, bad: Term) -> Run:
    """A run from the same first state that is no longer than `run`. `bad` is true of the last state of both."""
    simulator = _Simulator(system, run)

    def attempt(steps: Sequence[Step], _: Sequence[Step]) -> Run | None:
        states, taken = simulator.play(run.states[0], steps)
        return Run(states, taken) if Evaluation(states[-1])(bad) else None

    return simulator.minimised(run, attempt)


def shorten_lasso(fair: FairSystem, run: Run) -> Run:
    """A fair lasso from the same first state."""
    simulator = _Simulator(fair.system, run)

    def attempt(stem: Sequence[Step], cycle: Sequence[Step]) -> Run | None:
        before, stem = simulator.play(run.states[0], stem)
        inside, cycle = simulator.play(before[-1], cycle)
        if not cycle or inside[-1] != inside[0] or not _is_fair(fair, inside, cycle):
            return None
        return Run([*before[:-1], *inside[:-1]], [*stem, *cycle], len(stem))

    return simulator.minimised(run, attempt)


def _is_fair(fair: FairSystem, states: Sequence[Assignment], steps: Sequence[Step]) -> bool:
    happened: set[Term] = set()
    for state, step in zip(states, steps, strict=False):
        value = Evaluation(state | step.inputs)
        events = step.command.events if step.command else {}
        happened.update(event for event, term in events.items() if event not in happened and value(term))
    return happened.issuperset(fair.justice) and all(b in happened for a, b in fair.compassion if a in happened)


def _without(run: Run, dropped: Callable[[int], bool]) -> _Candidate:
    loop = len(run.steps) if run.loop is None else run.loop
    kept = [(index, step) for index, step in enumerate(run.steps) if not dropped(index)]
    return [step for index, step in kept if index < loop], [step for index, step in kept if index >= loop]


def _shortcuts(run: Run) -> Iterator[_Candidate]:
    """Candidates that skip a detour between equal states, or make it the loop; then ones that drop a whole process."""
    steps, loop = list(run.steps), run.loop
    states = [frozenset(state.items()) for state in run.states]
    states += [] if loop is None else [states[loop]]
    latest = {state: index for index, state in enumerate(states)}
    for start, state in enumerate(states):
        end = latest[state]
        if start < end and (start, end) != (loop, len(steps)):
            if loop is not None and start < loop < end:
                yield steps[:start], steps[end:] + steps[loop:end]
                continue
            yield _without(run, range(start, end).__contains__)
            if loop is not None:
                yield steps[:start], steps[start:end]
    groups: dict[str, set[int]] = {}
    for index, step in enumerate(steps):
        groups.setdefault(step.command.group if step.command else "", set()).add(index)
    for indices in groups.values():
        yield _without(run, indices.__contains__)


class _Simulator:
    def __init__(self, system: System, run: Run) -> None:
        self._fires = {step.command: system.fires(step.command) for step in run.steps if step.command}
        self._orders = {c: (postorder([fires]), postorder(c.updates.values())) for c, fires in self._fires.items()}
        self._effort = 0

    def play(self, first: Assignment, steps: Sequence[Step]) -> tuple[list[Assignment], list[Step]]:
        """The states passed, and those of the steps that could be taken."""
        states, taken = [first], []
        self._effort += len(steps) + 1
        for step in steps:
            if step.command is None:
                continue
            value, (guard, effect) = Evaluation(states[-1] | step.inputs), self._orders[step.command]
            value.compute_in_order(guard)
            if value(self._fires[step.command]):
                value.compute_in_order(effect)
                states.append(states[-1] | {variable: value(term) for variable, term in step.command.updates.items()})
                taken.append(step)
        return states, taken

    def minimised(self, run: Run, attempt: Callable[[Sequence[Step], Sequence[Step]], Run | None]) -> Run:
        def first_of(candidates: Iterator[_Candidate]) -> Run | None:
            affordable = (candidate for candidate in candidates if self._effort < MAX_SIMULATED_STEPS)
            return next(filter(None, (attempt(*candidate) for candidate in affordable)), None)

        length = len(run.steps) + 1
        while len(run.steps) < length:
            length = len(run.steps)
            while shorter := first_of(_shortcuts(run)):
                run = shorter
            for index in reversed(range(len(run.steps))):  # from the end, so a process loses its whole idle tail
                if index < len(run.steps):
                    run = first_of(iter([_without(run, index.__eq__)])) or run
        return run
