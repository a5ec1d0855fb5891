"""Saves a search by levels between its rounds, and restores it in another process.

Soundness: the restored search has the saved one's states, marks and edges, its reduction, and all that it had assumed
or lost. It decides only the properties that were open when it was saved, since only those were tested in every state.
What the interpreter had found is replayed, and must be found again. Whatever does not fit raises Refused.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import Any

from verifier.core.errors import InternalFault
from verifier.core.limits import Exhausted
from verifier.core.model import Path
from verifier.core.native import Merging, Reduction
from verifier.core.properties import GoalKind
from verifier.core.results import Name
from verifier.engines.checkpoints.file import OTHER_CODE, Json, Reader, Refused, Section
from verifier.engines.checkpoints.identity import digest_of
from verifier.engines.checkpoints.keeper import Keeper
from verifier.engines.enumeration.breadth import Breadth
from verifier.engines.enumeration.program import ENGINE, Abandoned, Mode, Program
from verifier.engines.enumeration.witnesses import run_from, run_json
from verifier.engines.job import Job
from verifier.kernel.runtime import Trouble

_SAMPLES = 8  # states, which must look the same after resuming


class Checkpointing:
    """Close it to let go of the file."""

    _program: Program

    def __init__(self, job: Job) -> None:
        self._job, self.keeper = job, Keeper(job, ENGINE)
        self._saved = self.keeper.saved()
        self.unwatched: list[Name] = []  # the properties that the resumed search cannot decide

    def close(self) -> None:
        if self._saved:
            self._saved.close()
        self._saved = None

    def attach(self, program: Program) -> tuple[int, Reduction | None] | None:
        """Call it just after compiling. For a saved search, returns its place among the reductions, and its own."""
        self._program, self._tests = program, list(program.native.twins)
        self._runs: dict[int, tuple[Path, Json]] = {}  # by the identity of the path, which is kept alive here
        constants = sha256(program.runtime.heap_sections()[0]).hexdigest()  # the code has their words in it
        self._code = [constants, len(self._tests), program.native.parts, program.layout.label_bytes]
        return self._prepare(self._saved) if self._saved else None

    # Saving

    @contextmanager
    def guarding(self, search: Breadth) -> Iterator[None]:
        """Saves the search if a limit ends it."""
        try:
            yield
        except (Exhausted, MemoryError):
            if (
                self.keeper.is_worthwhile
                and search.states.is_whole
                and search.states.store.row_bytes == self._program.row_bytes
            ):
                self._job.announce_checkpoint()
                with suppress(Abandoned, MemoryError):
                    self._write(search)
            raise
        finally:
            self._job.expect_checkpoint(0)

    def keep_up(self, search: Breadth) -> None:
        """Call it between rounds. Raises Exhausted if the search is asked to stop, and Abandoned."""
        tuning = self.keeper.tuning
        if self.keeper.is_worthwhile:
            self._job.expect_checkpoint(self._program.runtime.bytes_used / tuning.bytes_a_second)
        if self._job.is_asked_to_stop():
            raise Exhausted("it was asked to stop")
        if self.keeper.is_due(tuning.period_seconds):
            self._job.announce_checkpoint()
            self._write(search)
            self._job.announce_checkpoint(is_under_way=False)

    def _write(self, search: Breadth) -> None:
        self._program.require_sound_merging()
        self.keeper.write(lambda: self._contents(search))

    def _contents(self, search: Breadth) -> tuple[Json, list[Section]]:
        program, states, reduction = self._program, search.states, self._program.reduction
        reductions = list(program.native.reductions)
        facts = {
            "findings": list(self._findings()),  # first, since their states may add values to the heap
            "code": self._code,
            "stage": reductions.index(reduction) if reduction in reductions else len(reductions),
            "reduction": reduction and reduction.names,
            "sought": program.sought_for and [self._mode_json(program.sought_for[0]), program.sought_for[1]],
            "width": program.width,
            "modes": list(map(self._mode_json, dict.fromkeys(program.modes))),
            "merging": program.most_merging,
            "symmetry lost": program.is_symmetry_lost,
            "open": self._places(program.watch.open),
            "refutable": self._places(program.refutable),
            "knowledge": self._knowledge(),
            "warnings": program.examination.warnings(),
            "initial": search.initial_count,
            "next look": search.next_look,
            "outline": self._outline(search),
            "native": program.native.learned(),
            "heap": program.runtime.heap_facts(),
            "store": states.facts(),
        }
        return facts, [*program.runtime.heap_sections(), *states.sections()]

    def _places(self, names: Iterable[Name]) -> list[int]:
        return sorted(map(self._job.names.index, names))

    def _mode_json(self, mode: Mode) -> list[Any]:
        return [[place for place, test in enumerate(self._tests) if test in mode[0]], mode[1]]

    def _findings(self) -> Iterator[list[Any]]:
        def listed(run: Path) -> Json:
            if id(run) not in self._runs:
                self._runs[id(run)] = run, run_json(self._program, run)
            return self._runs[id(run)][1]

        if run := self._program.examination.undefined_run:
            yield [None, None, listed(run)]
        for (name, _), (kind, run) in self._program.watch.refutations.items():
            yield [self._job.names.index(name), kind.name, listed(run)]

    def _knowledge(self) -> list[list[int | None]]:
        """What has been found that bears on the open properties. The search will not meet it again."""
        watch = self._program.watch
        errors, withheld = (self._places(each.keys() & watch.open.keys()) for each in (watch.errors, watch.withheld))
        return [[*errors], [*withheld], [None] * self._program.examination.has_undefined_step]

    def _outline(self, search: Breadth) -> str:
        """It differs if rows, keys or counts have come to mean something else."""
        program, states = self._program, search.states
        numbers = range(states.store.count - 1, -1, -max(1, states.store.count // _SAMPLES))
        rows = [states.row(number) for number in numbers if states.mark(number)]
        shown = [program.machine.show(program.native.decoded(row)).items() for row in rows]
        texts = [[(name, value.text) for name, value in each] for each in shown]
        return digest_of([texts, search.distinct_initial, program.native.coverage(states.counts())])

    # Resuming

    def _prepare(self, saved: Reader) -> tuple[int, Reduction | None]:
        """Restores all but the states."""
        program, facts, native = self._program, saved.facts, self._program.native
        if facts["code"] != self._code:
            raise Refused(OTHER_CODE)
        with self._job.budget.statistics.phase("resuming"):
            saved.read_into(*program.runtime.replace_heap(*facts["heap"]))
            program.runtime.forget_spare_words()
            reduction = next(iter(native.reductions[facts["stage"] :]), None)
            if facts["reduction"] and not reduction:
                mode, counts_steps = facts["sought"]
                reduction = program.sought_reduction(self._mode_from(mode), counts_steps)
            if not native.relearn(facts["native"]) or (reduction and [*reduction.names]) != facts["reduction"]:
                raise Refused(OTHER_CODE)
        program.modes[:0] = map(self._mode_from, facts["modes"])
        program.most_merging = Merging(facts["merging"])
        program.refutable.update(self._job.names[place] for place in facts["refutable"])
        program.examination.earlier_warnings = facts["warnings"]
        if facts["symmetry lost"]:
            program.lose_symmetry()
        program.widen(facts["width"])
        return facts["stage"], reduction

    def _mode_from(self, saved: list[Any]) -> Mode:
        return frozenset(self._tests[place] for place in saved[0]), Merging(saved[1])

    def resume(self, search: Breadth) -> None:
        """Puts the saved states in the place of the initial ones, which the search has just listed."""
        assert self._saved
        program, facts = self._program, self._saved.facts
        with self._job.budget.statistics.phase("resuming"):
            self._restore_states(self._saved, search)
            self._replay(facts)
        self.close()
        watched = [self._job.names[place] for place in facts["open"]]
        for name in [name for name in program.watch.open if name not in watched]:
            if name in program.watch.withheld:
                program.watch.settle(name)
            else:
                self.unwatched.append(name)
                program.watch.drop(name)
        self.keeper.note_resumed(f"{search.states.total('stored'):,}")
        program.examination.require_open()
        program.refresh()

    def _restore_states(self, saved: Reader, search: Breadth) -> None:
        states, facts = search.states, saved.facts
        if self._program.width != facts["width"] or states.store.row_bytes != facts["store"]["row_bytes"]:
            raise Refused(OTHER_CODE)
        states.restore(facts["store"], saved.read_into)
        search.initial_count, search.next_look = facts["initial"], facts["next look"]
        if self._outline(search) != facts["outline"]:
            raise Refused(OTHER_CODE)
        for number in filter(states.mark, range(0, states.store.count, max(1, states.store.count // _SAMPLES))):
            with suppress(Trouble):
                if states.number_of(states.row(number)) != number:
                    raise Refused(OTHER_CODE)

    def _replay(self, facts: Json) -> None:
        program, names = self._program, self._job.names
        try:
            for place, kind, run in facts["findings"]:
                if place is None:
                    program.examination.note_undefined_step(partial(run_from, program, run))
                elif names[place] in program.watch.open:
                    program.watch.refute(names[place], GoalKind[kind], run_from(program, run))
        except InternalFault as fault:
            raise Refused(f"a run in it does not replay ({fault})") from None
        left = [None, *self._places(program.watch.open)]
        for before, now in zip(facts["knowledge"], self._knowledge(), strict=True):
            if any(each in left and each not in now for each in before):
                raise Refused("what its search had found is not found again")
