"""Random runs that go where a plain swarm seldom does.

Some runs never take the commands from one place in the source, and some always make the same choice there. Like
processes share their source, so all of them may vote yes, however many there are.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cache

from verifier.core.system import System
from verifier.core.walk import default_value
from verifier.engines.bmc.round_circuit import RoundCircuit
from verifier.engines.bmc.rounds import Round
from verifier.engines.bmc.schedule import schedule
from verifier.engines.bmc.swarm import ALL, Swarm
from verifier.engines.bmc.tuning import BmcTuning


class BiasedRuns(Swarm):
    def __init__(self, system: System, tuning: BmcTuning) -> None:
        false = system.terms.false
        commands = [each for each in schedule(system, tuning.most_repeats) if system.fires(each) is not false]
        circuit = RoundCircuit(round := Round(system, commands))
        super().__init__(circuit, {each: default_value(each) for each in system.variables}, false, {}, tuning)
        self._places: dict[int, Hashable] = {
            circuit.bit(wanted) >> 1: command.location or command.action
            for wanted, command in zip(round.wanted, commands, strict=True)
        }
        self._places |= {
            bit >> 1: (command.location or command.action, at, place)
            for command in system.commands
            for at, variable in enumerate(command.inputs)
            if (variable.hi - variable.lo + 1) in (2, 4, 8)  # any bits are then a value
            for copy in round.copies(variable)
            for place, bit in enumerate(circuit.bits(copy))
        }
        self._biases: dict[int, tuple[int, int]] = {}  # the runs in which an input may be true, and must be

    def rounds_from(self, state: list[int], rounds: int) -> Iterator[list[int]]:
        """Yields the state after each round. A state has, for each of its bits, the runs in which that is set."""
        half = self._half
        biased, strongly = half() | half(), half()

        @cache
        def bias(_: Hashable) -> tuple[int, int]:
            return biased & half() & half() & (strongly | half()), half()

        self._biases = {}
        for node, place in self._places.items():
            fixed, value = bias(place)
            self._biases[node] = fixed ^ ALL, 0 if node in self._wanted else fixed & value
        self._start(state, rounds // 2)
        for _ in range(rounds):
            self._take_round()
            yield self._state

    def _set(self, node: int, runs: int) -> None:
        may, must = self._biases.get(node, (ALL, 0))
        super()._set(node, runs & may | must)
