"""A job's model in machine code, with the rules that its searches follow as properties are decided."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic

from verifier.core.errors import LocatedError
from verifier.core.limits import default_memory_gb
from verifier.core.model import Move, State, Test
from verifier.core.native import Merging, Reduction, Successor, Twin, Wanted
from verifier.core.properties import Connective, Formula, GoalKind
from verifier.core.results import Name
from verifier.core.system import Stuttering
from verifier.engines.enumeration import components, expansion, racing, storing, walking
from verifier.engines.enumeration.expansion import Call, Calls, Rules
from verifier.engines.enumeration.labels import LabelLayout
from verifier.engines.enumeration.tuning import EnumerationTuning
from verifier.engines.explicit.examination import Examination
from verifier.engines.explicit.labelling import Labelling
from verifier.engines.job import Job
from verifier.kernel.machine_code import load_library
from verifier.kernel.runtime import Runtime, Trouble, address_in
from verifier.kernel.successors import Entry, Step, add_entry
from verifier.kernel.threads import HEAP_FULL, NARROW

ENGINE = "enumeration"

_INITIAL_TRIES = 3
Mode = tuple[frozenset[Test], Merging]


class Abandoned(Exception):
    """The search's reduction is of no use."""


@contextmanager
def compiled(job: Job, engine: str = ENGINE, most_merging: Merging = Merging.PRIVATE) -> Iterator[Program]:
    runtime = Runtime(int((job.budget.memory_gb or default_memory_gb()) * 2**30), job.most_cores)
    try:
        with job.budget.statistics.phase("compiling"):
            load_library(expansion, storing, walking, racing, components)
            program = Program(job, runtime, engine, most_merging)
        yield program
    finally:
        runtime.close()


def _counts_steps(formula: Formula[Test]) -> bool:
    """Whether repeating a state may change the formula's truth."""
    return formula.connective in (Connective.NEXT, Connective.NEVER) or any(map(_counts_steps, formula.operands))


class Program:
    def __init__(self, job: Job, runtime: Runtime, engine: str, most_merging: Merging) -> None:
        self.job, self.runtime, self.tuning = job, runtime, job.budget.tuning(EnumerationTuning)
        self.examination = examination = Examination(job, engine)
        self.machine, self.watch = examination.machine, examination.watch
        self.labelling = Labelling(self.machine, self.watch)
        examination.require_open()
        self.layout = LabelLayout(self.labelling, runtime)
        goals = [test for kind in GoalKind for test in self._tests(kind)]
        self.native = native = job.model.native(runtime, Wanted(goals, [*self.layout.tests()], exact=not job.names))
        self.most_merging = Merging.NONE if job.shortest else most_merging
        self.rules = runtime.memory.new(Rules, successors=native.successors, is_visible=native.is_visible)
        self.rules.set(
            constraints=self._calls((twin, 0) for twin in native.constraints if not twin.is_of_step),
            action_constraints=self._calls((twin, 0) for twin in native.constraints if twin.is_of_step),
            always_stutters=self.machine.stuttering is Stuttering.ALWAYS,
            mask_bytes=self.layout.mask_bytes,
            strong=runtime.memory.holding(self.layout.strong),
        )
        self.reduction: Reduction | None = None
        self.is_symmetry_lost = False
        self.counts_steps = False  # whether an open formula does
        self.refutable: set[Name] = set()  # those with a lasso under a reduction, which the whole graph has to show
        self.initial_states: dict[bytes, State] = {}  # by their rows, if the interpreter has listed them
        self.modes: list[Mode] = []  # under which states have been expanded, the present one last
        self.sought_for: tuple[Mode, bool] | None = None  # what `sought_reduction` was last given
        self._wants_labels, self._open_count, self.width = False, -1, 0
        self.widen(native.width)
        self._started = monotonic()

    # Rules

    def begin(self, reduction: Reduction | None = None, with_labels: bool = False) -> None:
        """Sets the rules for another search."""
        self.reduction, self._wants_labels, self._open_count = reduction, with_labels, -1
        key = reduction or Reduction((), 0, 0)
        permutations = 0 if key.unproved or self.is_symmetry_lost else key.permutations
        self.rules.set(key=key.code, key_width=key.width, permute=key.permute, permutations=permutations)
        self.widen(max(self.width, key.fills_row * key.width))
        self.refresh()

    def require_sound_merging(self, is_final: bool = False) -> None:
        """Raises Abandoned if the search has to start again."""
        was_merging = self.native.is_visible and any(merging is Merging.PRIVATE for _, merging in self.modes)
        if is_final and was_merging and self.examination.has_undefined_step and self.most_merging is Merging.PRIVATE:
            # A process that has moved early can make another's handshake undefined, and so hide it.
            self.most_merging = Merging.INVISIBLE
            raise Abandoned
        if self.native.takes_back():
            self.job.budget.statistics.count("restarts")
            self.native.takes_back(everything=monotonic() - self._started > self.tuning.restart_seconds)
            raise Abandoned

    def sought_reduction(self, mode: Mode, counts_steps: bool) -> Reduction | None:
        """One that is proved for the mode's tests. Call `begin` before searching in another mode."""
        self.sought_for = mode, counts_steps
        self.native.watch(*mode)
        with self.job.budget.statistics.phase("symmetry"):
            return self.native.sought_reduction(counts_steps)

    def lose_symmetry(self) -> None:
        self.is_symmetry_lost, self.rules.permutations = True, 0
        self.runtime.configure(is_proving=False)

    def widen(self, width: int) -> None:
        self.width = -(-width // 8) * 8
        if self.reduction and self.reduction.fills_row:
            self.rules.key_width = self.width
        self.row_bytes = self.width + self.rules.key_width
        self.stride = Entry.SIZE + self.row_bytes + self.native.trailer
        self.runtime.configure(width=self.width, stride=self.stride)

    def refresh(self) -> None:
        """Stops testing the properties that have been decided."""
        if len(self.watch.open) == self._open_count:
            return
        self._open_count, twins = len(self.watch.open), self.native.twins
        names = self.labelling.open_names() if self._wants_labels else []
        atoms = [(twins[test], bit) for name in names for test, bit in self.layout.atoms(name)]
        conditions = list(enumerate(self.labelling.fairness.conditions))

        def goals(kind: GoalKind) -> Calls:
            return self._calls((twin, 0) for twin in dict.fromkeys(map(twins.__getitem__, self._tests(kind))))

        self.rules.set(
            initials=goals(GoalKind.INITIAL),
            invariants=goals(GoalKind.INVARIANT),
            steps=goals(GoalKind.STEP),
            deadlocks=goals(GoalKind.DEADLOCK),
            label_bytes=self.layout.label_bytes if names else 0,
            state_atoms=self._calls(each for each in atoms if each[0] and not each[0].is_of_step),
            step_atoms=self._calls(each for each in atoms if each[0] and each[0].is_of_step),
            enabled=self._calls((twins[each.enabled], bit) for bit, each in conditions),
            taken=self._calls((twins[each.taken], bit) for bit, each in conditions),
        )
        formulas = [formula for name in names for formula in self.labelling.goals[name]]
        self.counts_steps = any(map(_counts_steps, formulas))
        sees_every_step = not self.job.names or (names and conditions) or self.counts_steps
        watched = {test for kind in GoalKind for test in self._tests(kind)}
        watched.update(test for formula in formulas for test in formula.atoms())
        mode = frozenset(watched), min(self.most_merging, Merging.INVISIBLE if sees_every_step else Merging.PRIVATE)
        self.modes.append(mode)
        self.native.watch(*mode)

    def _tests(self, kind: GoalKind) -> list[Test]:
        return [test for tests in self.watch.tests[kind].values() for test in tests]

    def _calls(self, twins: Iterable[tuple[Twin | None, int]]) -> Calls:
        numbers = [number for twin, bit in twins if twin for number in (twin.code, twin.argument, bit)]
        start = self.runtime.memory.table(numbers)
        return self.runtime.memory.new(Calls, start=start, end=start + len(numbers) // 3 * Call.SIZE)

    # States

    def row_of(self, state: State) -> bytes:
        """It may be wider than the rows so far."""
        return self.native.encoded(state).ljust(self.width, b"\0")

    def entry_for(self, row: bytes) -> Entry:
        """An entry for Python's own use, in place of all those that there were. Raises Trouble if the row is wide."""
        own = self.runtime.own
        if len(row) > self.width:
            own.wanted = len(row)
            raise Trouble(NARROW)
        own.out, row = own.out_start, row.ljust(self.width, b"\0")
        return Entry(self.runtime.call(add_entry, address_in(row), 0))

    def row_in(self, entry: int) -> bytes:
        return ctypes.string_at(entry + Entry.SIZE, self.width)

    def list_initial_states(self) -> bool:
        """Lets machine code add them as entries. Returns whether it could."""
        own, blank = self.runtime.own, bytes(self.width)
        for _ in range(_INITIAL_TRIES):
            while True:
                own.set(now=address_in(blank), out=own.out_start, log=own.log_start)
                if (why := self.runtime.attempt(self.native.initial)) != HEAP_FULL:
                    break
                self.job.budget.seconds_left()
                self.runtime.make_room()
            if not why:
                return True
            with suppress(LocatedError):  # the failure may only ask the interpreter to give a warning
                next(self.machine.initial_states(), None)
        return False

    def passes(self, row: bytes) -> bool:
        """Whether machine code finds nothing wrong with a state, or with its images."""
        entry = self.entry_for(row)
        try:
            self.runtime.call(expansion.judge, self.rules, entry)
        except Trouble:
            return False
        return True

    def successors(self, row: bytes) -> list[Successor] | None:
        """What machine code finds from a state, with no tests. None if it fails."""
        own, row = self.runtime.own, row.ljust(self.width, b"\0")
        why = NARROW if len(row) > self.width else HEAP_FULL
        while why == HEAP_FULL:
            self.runtime.make_room()
            own.set(now=address_in(row), out=own.out_start, log=own.log_start)
            why = self.runtime.attempt(self.native.successors)
        if why:
            return None
        return [Successor(self.row_in(at), _trail(Entry(at))) for at in range(own.out_start, own.out, self.stride)]

    def routes(self, state: State, row: bytes, target: bytes) -> Iterator[Sequence[Move]]:
        """The interpreter's ways of taking a step that some search has stored, from a state with this row."""
        target = target.rstrip(b"\0")
        for mode in dict.fromkeys(reversed(self.modes)):
            self.native.watch(*mode)
            successors = self.successors(row) or ()
            self.native.watch(*self.modes[-1])
            found = (self.native.route(state, each) for each in successors if each.row.rstrip(b"\0") == target)
            yield from filter(None, found)
        moves = self.machine.defined_moves(state)
        yield from ([move] for move in moves if move.allowed and self.row_of(move.state).rstrip(b"\0") == target)

    def answer(self, twin: Twin, row: bytes, successor: bytes) -> bool | None:
        """What a test says in machine code. None if it fails."""
        entry = self.entry_for(successor)
        self.runtime.own.set(now=address_in(row), next=entry.address + Entry.SIZE)
        return None if self.runtime.attempt(twin.code, twin.argument) else bool(self.runtime.own.result)


def _trail(entry: Entry) -> list[tuple[int, int]]:
    steps, step = [], Step(entry.step)
    while step.address:
        steps.append((step.part, step.actor))
        step = Step(step.previous)
    return steps[::-1]
