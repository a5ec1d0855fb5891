"""The search for accepted runs among the edges that a search has stored."""

from __future__ import annotations

from functools import cached_property, partial

from verifier.core.errors import Unsupported
from verifier.core.model import Path, Test
from verifier.core.properties import Formula, GoalKind
from verifier.core.results import Name
from verifier.engines.enumeration import components
from verifier.engines.enumeration.components import UNFAIR, Product
from verifier.engines.enumeration.expansion import SOURCE_VISIBLE, TARGET_VISIBLE
from verifier.engines.enumeration.labels import FAIRNESS_UNDEFINED, bytes_for, packed
from verifier.engines.enumeration.paths import followed
from verifier.engines.enumeration.program import Abandoned, Program
from verifier.engines.enumeration.states import States
from verifier.engines.explicit.cycles import Arc, fair_cycle
from verifier.engines.explicit.labels import UNDEFINED
from verifier.engines.explicit.pruning import pruned
from verifier.engines.explicit.reading import Reading
from verifier.engines.job import NOT_SHORTEST
from verifier.kernel.language import I32, I64, U8
from verifier.kernel.runtime import address_in
from verifier.kernel.threads import HEAP_FULL

_MOST_NODES = 1 << 31


class Reader:
    """An automaton, as machine code asks about it. Its places are numbered as they are met, and are the columns."""

    def __init__(self, program: Program, name: Name, reading: Reading, formula: Formula[Test] | None = None) -> None:
        self._program, self.name, self._reading, self.formula = program, name, reading, formula
        tests = {test for each in (formula, *program.machine.assumed_formulas()) if each for test in each.atoms()}
        self._places, self._columns = [reading.initial], {reading.initial: 0}
        self._answers: dict[tuple[int, int], int] = {}
        layout = program.layout
        self.mask_bytes = layout.mask_bytes + bytes_for(reading.width)
        self.atoms = program.runtime.memory.holding(packed(layout.read_by(name, tests), layout.bit_bytes))
        self.service = program.runtime.service(self._answer)

    def _answer(self, column: int, atoms: int, *_: int) -> int:
        if (column, atoms) not in self._answers:
            runtime = self._program.runtime
            choices = self._choices(column, int.from_bytes(runtime.bytes_of(atoms), "little"))
            self._answers[column, atoms] = runtime.interned(choices)
        return self._answers[column, atoms]

    def _choices(self, column: int, bits: int) -> bytes:
        layout, place, reading = self._program.layout, self._places[column], self._reading
        label, has_vanished = layout.own_label(self.name, bits), place[1]
        visible = bool(bits >> SOURCE_VISIBLE & 1), bool(bits >> TARGET_VISIBLE & 1)
        content = packed(self._program.labelling.prefixes_refute and reading.is_done(place, label, visible[0]), 4)
        if bits >> FAIRNESS_UNDEFINED & 1 and not has_vanished:
            label = UNDEFINED
        for onward, put_off in reading.steps(place, label, *visible):
            if self._columns.setdefault(onward, len(self._places)) == len(self._places):
                self._places.append(onward)
            content += packed(self._columns[onward], 4) + packed(not has_vanished, 4)
            content += packed(put_off << 8 * layout.mask_bytes, self.mask_bytes)
        return content


class _Look:
    """One search of one product. Close it to free its memory."""

    def __init__(self, program: Program, states: States, reader: Reader, initial_count: int) -> None:
        self._program, self._states, self._reader, memory = program, states, reader, program.runtime.memory
        is_large = states.store.count > 1 << 17
        self._regions = [memory.reserved(4 * _MOST_NODES, is_large) for _ in range(2)]
        self._regions += [memory.reserved(is_dense=is_large) for _ in range(3)] + [memory.region(Product.SIZE)]
        places, visits, opened, work, roots, own = self._regions
        self.product = Product(own.address).set(
            store=states.store,
            service=reader.service,
            initial_count=initial_count,
            shift=states.store.count.bit_length(),
            places=places.address,
            visits=visits.address,
            most_nodes=min(places.size, visits.size) // 4,
            atoms=reader.atoms,
            mask_bytes=reader.mask_bytes,
            has_ends=program.labelling.prefixes_refute,
            open=opened.address,
            open_end=opened.end,
            work=work.address,
            work_end=work.end,
            roots=roots.address,
            roots_top=roots.address,
            roots_end=roots.end,
            found=UNFAIR,
        )
        if 1 << self.product.shift > self.product.most_nodes:
            raise MemoryError

    def close(self) -> None:
        self._program.runtime.memory.release(*self._regions)

    @property
    def has_run(self) -> bool:
        return bool(self.product.is_done) or self.product.found != UNFAIR

    def run(self) -> Path:
        """A shortest run after which the automaton is done, or a lasso with a shortest stem."""
        program = self._program
        first, stem = self._way(program.runtime.call(components.stem, self.product))
        follower = followed(program, [self._row(node) for node in (first, *(arc.target for arc in stem))])
        if self.product.is_done:
            return follower.path()
        cycle = fair_cycle(stem[-1].target if stem else first, program.labelling.fairness.strong, self._route)
        return follower.lasso([(self._row(arc.target), arc.original) for arc in cycle])

    def _row(self, node: int) -> bytes:
        return self._states.row(node & (1 << self.product.shift) - 1)

    def _route(self, start: int, unmet: int, entry: int) -> list[Arc]:
        mask = packed(unmet, self._reader.mask_bytes)
        last = self._program.runtime.call(components.route, self.product, start, unmet and address_in(mask), entry)
        return self._way(last)[1]

    def _way(self, last: int) -> tuple[int, list[Arc]]:
        """The first node and the arcs. An arc's `original` is the fairness that its step may miss."""
        assert last
        arcs, arc, program = [], components.Arc(last), self._program
        while arc.before:
            label, keeps = (
                program.layout.unpacked(program.runtime.bytes_of(arc.label)),
                I32[arc.choice + components.KEEPS],
            )
            words = I64.read(arc.choice + components.EXTRA, self._reader.mask_bytes // 8)
            extra = sum((word & (1 << 64) - 1) << 64 * index for index, word in enumerate(words))
            arcs.append(Arc(arc.target, extra | label.missed * keeps, label.owed, label.missed if keeps else -1))
            arc = components.Arc(arc.before)
        return arc.target, arcs[::-1]


class Lassos:
    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def _readers(self) -> list[Reader]:
        labelling = self._program.labelling
        goals = ((name, formula) for name in labelling.open_names() for formula in labelling.goals[name])
        return [Reader(self._program, name, labelling.reading(name, each), each) for name, each in goals]

    def refute(self, states: States, initial_count: int, is_winding: bool = False) -> None:
        """Refutes each property that has a counterexample among the edges so far. Each thread takes a formula."""
        program, watch = self._program, self._program.watch
        if not program.rules.label_bytes:
            return
        program.require_sound_merging()
        waiting = list(self._readers)
        with program.job.budget.statistics.phase("fair cycles"):
            while waiting := [reader for reader in waiting if reader.name in watch.open]:
                cores = program.job.cores()
                readers, waiting = waiting[:cores], waiting[cores:]
                looks = self._searched(states, readers, initial_count)
                if program.reduction:
                    self._require_no_run(readers, looks)
                    continue
                for reader, look in zip(readers, looks, strict=True):
                    if look.has_run and reader.name in watch.open:
                        program.labelling.has_fair_run = True
                        if program.job.shortest:
                            watch.give_up(reader.name, NOT_SHORTEST)
                        else:
                            self._report(reader, look, is_winding)
                    look.close()
                program.examination.keep_up()

    def _require_no_run(self, readers: list[Reader], looks: list[_Look]) -> None:
        """Under a reduction an edge may lead to an image of its target, so a lasso is no run. Raises Abandoned."""
        names = [reader.name for reader, look in zip(readers, looks, strict=True) if look.has_run]
        for look in looks:
            look.close()
        self._program.refutable.update(names)
        if names:
            raise Abandoned

    def _report(self, reader: Reader, look: _Look, is_winding: bool) -> None:
        """A run is winding if the edges that it follows are those of a dive."""
        program, watch = self._program, self._program.watch
        try:
            run = look.run()
        except Unsupported as problem:
            if not is_winding:  # or else the search by levels may find a shorter loop
                watch.give_up(reader.name, problem)
            return
        if is_winding and reader.formula and run.loop is not None and len(run.keys) > program.tuning.short_lasso:
            with program.job.budget.statistics.phase("shortening"):
                shorter = pruned(
                    program.machine, run, reader.formula, program.tuning.pruning_seconds, program.tuning.pruning_steps
                )
            watch.refute(reader.name, GoalKind.TEMPORAL, shorter)
        if reader.name in watch.open:
            watch.refute(reader.name, GoalKind.TEMPORAL, run)

    def _searched(self, states: States, readers: list[Reader], initial_count: int) -> list[_Look]:
        runtime = self._program.runtime
        while True:
            looks = [_Look(self._program, states, reader, initial_count) for reader in readers]
            ends = runtime.together([partial(runtime.attempt, components.find_components, x.product) for x in looks])
            if not any(ends):
                return looks
            assert set(ends) <= {0, HEAP_FULL}
            for look in looks:
                look.close()
            runtime.make_room()

    def warnings(self, states: States, initial_count: int) -> list[str]:
        program = self._program
        if not program.rules.label_bytes:
            return []
        seen = program.runtime.memory.block(program.layout.label_bytes)
        program.runtime.call(components.collect_bits, states.store, seen)
        bits = program.layout.unpacked(bytes(U8.read(seen, program.layout.label_bytes))).bits

        def has_run(name: Name, reading: Reading) -> bool:
            (look,) = self._searched(states, [Reader(program, name, reading)], initial_count)
            try:
                return look.has_run
            finally:
                look.close()

        return list(
            program.labelling.warnings(lambda name, x: bool(bits >> dict(program.layout.atoms(name))[x] & 1), has_run)
        )
