"""A program as a `core.native.Native`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

from verifier.core.errors import Unsupported
from verifier.core.model import Move, State, Test
from verifier.core.native import Merging, Reduction, Successor, Twin, Wanted
from verifier.core.vacuity import line_of
from verifier.kernel.language import I64
from verifier.kernel.machine_code import code_of, load_library
from verifier.kernel.runtime import Runtime
from verifier.promela import program as p
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.lines import idle_lines
from verifier.promela.meanings import AnyOf, CanMove, Meaning, TakesPart, leaves
from verifier.promela.native.expressions import Tables
from verifier.promela.native.kernel import channels, options, program, sharing, sorting, steps
from verifier.promela.native.layout import Layout
from verifier.promela.native.pieces import Pieces
from verifier.promela.native.privacy import private_nodes
from verifier.promela.native.statements import Statements
from verifier.promela.native.tables import Builder
from verifier.promela.native.usage import Usage
from verifier.promela.properties import ACCEPT, AtLabel, BuiltIn, Evaluates, Stuck
from verifier.promela.reads import inspections, subexpressions

if TYPE_CHECKING:
    from verifier.promela.native.symmetry.found import Symmetry

_NO_LIMIT = 1 << 40
_BOTH_SEARCHES = 3
_CHANNELS = range(p.MAX_CHANNELS + 1)


def _expressions(read: Iterable[Meaning]) -> list[p.Expr]:
    return [each.expr if isinstance(each, Evaluates) else each for each in read if isinstance(each, Evaluates | p.Expr)]


class PromelaNative:
    is_literal = False

    initial = sites = 0
    trailer = steps.Chain.SIZE
    constraints: Sequence[Twin] = ()
    reductions: Sequence[Reduction] = ()

    def __init__(self, machine: PromelaMachine, runtime: Runtime, wanted: Wanted) -> None:
        load_library(program, sharing, channels, options, steps, sorting)
        self._machine, self._runtime, memory = machine, runtime, runtime.memory
        meanings = {test: machine.meanings[test] for test in (*wanted.goals, *wanted.atoms)}
        read = [leaf for meaning in meanings.values() for leaf in leaves(meaning)]
        observed = _expressions(read)
        if inspected := inspections(observed):
            raise Unsupported(f"machine code does not read `{inspected[0].value}`")
        self._usage = usage = Usage(machine.layout.program, observed, wanted.exact)
        self._layout = layout = Layout(machine, usage)
        self._private = private_nodes(layout, usage, observed, {x.prefix for x in read if isinstance(x, AtLabel)})
        pieces = Pieces(memory)
        self._statements = Statements(machine, pieces, Tables(layout, memory))
        self._builder = Builder(machine, layout, usage, self._statements, memory)
        self._tables = self._builder.program(self._private)
        self.twins = {test: self._twin(meaning) for test, meaning in meanings.items()}
        self._code = pieces.loaded()
        runtime.configure(model=self._tables.address)
        # The interpreter evaluates some tests in place of machine code, so what they may observe is shared at once.
        for part in subexpressions(observed):
            if isinstance(part, p.ChannelQuery | p.Poll):
                self._share(layout.constants.get(part.channel.variable, _CHANNELS))
        self.successors, self.is_visible = code_of(steps.successors), code_of(steps.is_visible)
        self.encoded, self.decoded = layout.encoded, layout.decoded
        self.width = max(map(len, map(layout.encoded, layout.starts)), default=layout.globals.size)
        self.parts = len(self._builder.parts)
        self._watched: list[Meaning] = []
        self._symmetry: Symmetry | None = None
        self._spread_ends: list[int] = []

    def _twin(self, meaning: Meaning) -> Twin | None:
        if isinstance(meaning, CanMove):
            return Twin(code_of(options.can_move), meaning.pid)
        if isinstance(meaning, TakesPart):
            return Twin(code_of(options.takes_part), meaning.pid, is_of_step=True)
        if BuiltIn.ASSERTIONS in leaves(meaning):
            return None
        is_of_step = any(isinstance(leaf, Stuck) for leaf in leaves(meaning))
        return Twin(code_of(program.observe), self._statements.test(meaning), is_of_step)

    def watch(self, tests: Collection[Test], merging: Merging) -> None:
        meanings, asserting = [self._machine.meanings[test] for test in tests], 0
        self._watched = read = [leaf for meaning in meanings for leaf in leaves(meaning)]
        for meaning in meanings:
            if BuiltIn.ASSERTIONS in leaves(meaning):  # they may be asked of one search alone
                asserting |= 1 << (not meaning.cases[0][1]) if isinstance(meaning, AnyOf) else _BOTH_SEARCHES
        self._tables.set(
            most_steps=1 if merging is Merging.NONE else _NO_LIMIT,
            merges_private=merging is Merging.PRIVATE and bool(self._private),
            asserting=asserting,
            minds_accepting=any(isinstance(leaf, AtLabel) and leaf == ACCEPT for leaf in read),
            minds_reservations=BuiltIn.RESERVATIONS in read,
        )

    def sought_reduction(self, counts_steps: bool) -> Reduction | None:
        from verifier.promela.native.symmetry.found import symmetry_of

        observed, memory = _expressions(self._watched), self._runtime.memory
        self._symmetry = found = symmetry_of(self._machine, self._layout, self._usage, observed, counts_steps, memory)
        if not found:
            return None
        self._tables.plan, self._spread_ends = found.plan, []
        self.takes_back()  # since the search starts again anyway
        return Reduction(
            found.names, code_of(sorting.write_key), found.width, orbit=found.order, keeps_runs=True, fills_row=True
        )

    def _spread_uses(self, symmetry: Symmetry) -> None:
        """A search sees only one image of a state, so each use of a channel's end stands for its images too."""
        while self._spread_ends != (ends := self.learned()):
            before, self._spread_ends = self._spread_ends or [0] * len(ends), ends
            for (number, end), user, earlier in zip(product(_CHANNELS, p.End), ends, before, strict=True):
                images = symmetry.images_of_use(number, (user & ~sharing.RELIED_ON) - 1) if user != earlier else ()
                for image, pid in images:
                    if user == sharing.SHARED:
                        self._runtime.call(sharing.share, image, end)
                    else:
                        self._runtime.call(sharing.use, image, end, pid)

    def _share(self, channels: Iterable[int]) -> None:
        for number, end in product(channels, p.End):
            self._runtime.call(sharing.share, number, end)

    def takes_back(self, everything: bool = False) -> bool:
        self._share(_CHANNELS if everything else ())
        if self._symmetry:
            self._spread_uses(self._symmetry)
        if not self._tables.is_mistaken:
            return False
        self._tables.is_mistaken = False
        for at in range(self._tables.ends, self._tables.ends + 16 * len(_CHANNELS), 8):
            I64[at] &= ~sharing.RELIED_ON
        return True

    def learned(self) -> list[int]:
        """Who uses each end of each channel, and whether a step has relied on that."""
        return I64.read(self._tables.ends, len(p.End) * len(_CHANNELS))

    def relearn(self, learned: Sequence[int]) -> bool:
        for place, user in enumerate(learned):
            I64[self._tables.ends + 8 * place] = user
        return True

    def _keys(self, successor: Successor) -> list[Hashable]:
        keys: list[Any] = []
        for part, actor in successor.trail:
            half = (actor % options.RECEIVES, self._builder.parts[part])
            keys.append(keys.pop() + half if actor >= options.RECEIVES else half)
        return keys

    def route(self, state: State, successor: Successor) -> Sequence[Move]:
        moves = []
        for key in self._keys(successor):
            if (move := self._machine.take(state, key)) is None:
                return []
            moves.append(move)
            state = move.state
        return moves

    def agrees(self, state: State, successors: Sequence[Successor]) -> bool:
        """The ways form a tree. Each node has all the interpreter's moves, or all those of a private process."""
        pending = [(state, [(self._keys(each), each.row) for each in successors], 0)]
        while pending:
            state, ways, depth = pending.pop()
            if len(ways) == 1 and len(ways[0][0]) == depth:
                if not self._stands_for(ways[0][1], state):
                    return False
                continue
            onward: dict[Any, list[tuple[list[Hashable], bytes]]] = {}
            for keys, row in ways:
                onward.setdefault(keys[depth] if depth < len(keys) else None, []).append((keys, row))
            if depth and self._machine.is_visible(state):
                pid = next(iter(filter(None, onward)))[0]
                is_private = self._layout.points[state[1][pid][0]][1] in self._private
                moves = self._machine.moves_of(state, pid) if is_private else []
            else:
                moves = list(self._machine.moves(state))
            if onward.keys() != {move.key for move in moves}:
                return False
            pending += [(move.state, onward[move.key], depth + 1) for move in moves]
        return True

    def _stands_for(self, row: bytes, state: State) -> bool:
        """Whether the row is the state's, and the values that it lacks make no difference to the next step."""

        def steps(source: State) -> set[tuple[Hashable, bytes]]:
            return {(move.key, self.encoded(move.state)) for move in self._machine.defined_moves(source)}

        stored = self.decoded(row)
        return self.encoded(state).rstrip(b"\0") == row.rstrip(b"\0") and (
            stored == state or steps(stored) == steps(state)
        )

    def parts_of(self, key: Any) -> Iterable[int]:
        return [self._builder.part_of[transition] for transition in key[1::2]]

    def _lines(self, counts: Sequence[int]) -> Counter[tuple[str, int]]:
        lines = Counter[tuple[str, int]]()
        for transition, count in zip(self._builder.parts, counts, strict=True):
            if transition:
                lines[line_of(transition.location)] += count
        return lines

    def coverage(self, counts: Sequence[int]) -> dict[str, int]:
        return {f"{file}:{line}": count for (file, line), count in sorted(self._lines(counts).items())}

    def idle_parts(self, counts: Sequence[int]) -> Sequence[str]:
        if self._symmetry:
            parts = self._builder.parts
            taken = self._symmetry.with_images(
                {each for each, count in zip(parts, counts, strict=True) if each and count}
            )
            counts = [each in taken for each in parts]
        lines = self._lines(counts)
        return idle_lines(self._layout.program, lambda line: lines[line] > 0)
