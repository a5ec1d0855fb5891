"""The breadth-first search over arrays of states. It decides safety properties and counts states."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from verifier.core.errors import InternalFault, Unsupported
from verifier.core.model import Compiled
from verifier.core.properties import GoalKind
from verifier.core.system import Run, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.engines.enumeration.arrays import Columns, Packing, Program, Rows, every_value
from verifier.engines.enumeration.initial import initial_states
from verifier.engines.enumeration.table import Indices, Table
from verifier.engines.job import Job
from verifier.engines.prover import Proof, Prover, Proving, Reached, Target

ENGINE = "enumeration"
MAX_CHOICES = 4096  # values of one command's inputs


class EnumerationTuning(NamedTuple):
    batch: int = 16_384  # states; their columns should stay in the processor's cache


def run(job: Job) -> None:
    proving = Proving(job, ENGINE, Enumerator)
    if proving.run() and not job.names:
        job.report_count(proving.prover.count())


class Batch:
    """Some states, and what has been computed about them."""

    def __init__(self, packing: Packing, system: System, rows: Rows) -> None:
        self._packing, self._system, self.rows = packing, system, rows
        self._known: Columns = {}

    def true_for(self, program: Program, inputs: Sequence[Term]) -> Iterator[tuple[Indices, Columns]]:
        """For each value of the inputs, the states where the program's one term is true."""
        for variable in program.variables:
            if variable not in self._known and variable in self._system.primed:
                self._known[variable] = self._packing.column(self.rows, variable)
        # A term without inputs is computed once, and shared with every other program.
        for values in product(*map(every_value, inputs)):
            chosen = dict(zip(inputs, map(np.asarray, values), strict=True))
            (holds,) = program(self._known | chosen if inputs else self._known)
            if holds.any():
                yield np.flatnonzero(np.broadcast_to(holds, len(self.rows))), chosen


class Enumerator(Prover):
    def __init__(self, compiled: Compiled, job: Job) -> None:
        self._system, self._job = compiled.system, job
        self._packing, self._size = Packing(self._system.variables), job.budget.tuning(EnumerationTuning).batch
        self._table = Table(self._packing.words)
        self._commands = [
            (command, Program([self._system.fires(command)]), Program(list(command.updates.values())))
            for command in self._system.commands
        ]
        for command in self._system.commands:
            _check_choices(command.inputs)

    def _batch(self, start: int, end: int) -> Batch:
        return Batch(self._packing, self._system, self._table.rows[start:end])

    def _test(self, term: Term) -> tuple[Program, list[Term]]:
        _check_choices(inputs := self._system.inputs_of(term))
        return Program([term]), inputs

    def answers(
        self, targets: Sequence[Target], is_wanted: Callable[[Target], bool]
    ) -> Iterator[tuple[Target, Reached | Proof]]:
        table, false = self._table, self._system.terms.false
        waiting = {
            target: [self._test(case) for case in dict.fromkeys(target.cases) if case is not false]
            for target in targets
        }
        table.add(initial_states(self._system, self._packing, self._job.budget))
        initial = depth_ends = table.size
        done = 0
        while done < table.size and (
            waiting := {target: tests for target, tests in waiting.items() if is_wanted(target)}
        ):
            self._job.budget.seconds_left()
            self._job.budget.statistics.record("states", table.size)
            self._job.progress(f"{table.size:,} states")
            depth_ends = depth_ends if done < depth_ends else table.size
            batch = self._batch(done, min(done + self._size, depth_ends))
            for target, tests in list(waiting.items()):
                if target.kind is GoalKind.INITIAL and done >= initial:
                    continue
                if found := next((each for test in tests for each in batch.true_for(*test)), None):
                    index, chosen = int(found[0][0]), found[1]
                    del waiting[target]
                    yield (
                        target,
                        Reached(self._run_to(done + index), {name: int(value) for name, value in chosen.items()}),
                    )
            successors = [(rows, where + done) for _, _, rows, where in self._successors(batch)]
            if successors:
                rows, parents = (np.concatenate(parts) for parts in zip(*successors, strict=True))
                table.add(rows, parents)
            done += len(batch.rows)
        yield from ((target, Proof("", contains=self._is_reached)) for target in waiting if is_wanted(target))

    def _is_reached(self, state: Assignment) -> bool:
        row = np.zeros((1, self._packing.words), np.uint64)
        for variable, value in state.items():
            self._packing.store(row, variable, np.asarray(value))
        return self._table.has(row)

    def _successors(self, batch: Batch) -> Iterator[tuple[int, Columns, Rows, Indices]]:
        for number, (command, fires, effect) in enumerate(self._commands):
            for where, chosen in batch.true_for(fires, command.inputs):
                rows = batch.rows[where]
                known = {each: self._packing.column(rows, each) for each in effect.variables if each not in chosen}
                for variable, values in zip(command.updates, effect(known | chosen), strict=True):
                    self._packing.store(rows, variable, values)
                yield number, chosen, rows, where

    def _run_to(self, number: int) -> Run:
        numbers, steps = [number], []
        while (parent := self._table.parent(numbers[-1])) is not None:
            steps.append(self._step(parent, numbers[-1]))
            numbers.append(parent)
        return Run([self._state(each) for each in reversed(numbers)], steps[::-1])

    def _state(self, number: int) -> Assignment:
        row = self._table.rows[number : number + 1]
        return {variable: int(self._packing.column(row, variable)[0]) for variable in self._system.variables}

    def _step(self, parent: int, child: int) -> Step:
        for number, chosen, rows, _ in self._successors(self._batch(parent, parent + 1)):
            if (rows[0] == self._table.rows[child]).all():
                return Step(self._commands[number][0], {name: int(value) for name, value in chosen.items()})
        raise InternalFault("a state is not a successor of its parent")

    def count(self) -> int:
        counted = self._test(self._system.terms.and_(self._system.constraint, self._system.visible))
        batches = (self._batch(start, start + self._size) for start in range(0, self._table.size, self._size))
        return sum(len(where) for batch in batches for where, _ in batch.true_for(*counted))


def _check_choices(inputs: Sequence[Term]) -> None:
    if prod(variable.hi - variable.lo + 1 for variable in inputs) > MAX_CHOICES:
        raise Unsupported(f"a step has more than {MAX_CHOICES:,} choices")
