"""Thousands of random runs at once, each in one bit of Python's integers. It can find a run, never rule one out.

A solver pays for every depth before the one that has a counterexample; a swarm pays little for depth. In each run
each process has a pace of its own, so that some lag behind, and a crash can come at any time (after
Groce, Zhang, Eide, Chen and Regehr, Swarm Testing, ISSTA 2012).
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from time import monotonic

from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.engines.bmc.round_circuit import RoundCircuit
from verifier.engines.bmc.tuning import BmcTuning

RUNS = 4096
ALL = (1 << RUNS) - 1


class Swarm:
    """Looks for a frame where `term` is true, in runs from the state `first`.

    `guesses` are an automaton's inputs. Half of the runs make each true one as soon as they can, and no run makes a
    false one.
    """

    def __init__(
        self, circuit: RoundCircuit, first: Assignment, term: Term, guesses: Mapping[Term, bool], tuning: BmcTuning
    ) -> None:
        self._circuit, self._tuning = circuit, tuning
        self._random = Random(0)
        self._goal = circuit.bit(term)
        self._wanted = {circuit.bit(variable) >> 1: process for variable, process in circuit.round.wanted.items()}
        choices = {*circuit.inputs, *circuit.inputs_of([term])}.difference(circuit.round.wanted)
        self._guesses = {
            circuit.bit(copy) >> 1: is_made
            for guess, is_made in guesses.items()
            for copy in circuit.round.copies(guess)
        }
        self._choices = sorted(choices, key=lambda variable: variable.id)
        self._first = [
            ALL * (first[variable] - int(variable.lo) >> place & 1)
            for variable in circuit.round.system.variables
            for place in range(len(circuit.bits(variable)))
        ]
        operands = circuit.aig.operands
        cone = circuit.aig.cone([self._goal, *circuit.end, *(2 * node for node in circuit.taken)])
        # A gate's negation is computed only if something reads it.
        negated = {bit for node in cone for bit in operands[node] or ()}.union(circuit.end, [self._goal])
        self._gates = [(2 * node, *gate, 2 * node + 1 in negated) for node in sorted(cone) if (gate := operands[node])]
        self._values = [0, ALL] * len(operands)  # by literal
        self._kept = [*self._circuit.taken, *(bit >> 1 for each in self._choices for bit in circuit.bits(each))]
        self._frames: list[dict[int, int]] = []
        self._state: list[int] = []
        # For each process, the runs in which it is fast, and those in which it is not slow.
        self._paces: dict[str, tuple[int, int]] = {}
        self._asleep: dict[str, int] = {}  # the runs in which a process has not started yet
        self._eager = 0  # the runs in which a process seldom stops while it could go on
        self._prompt = 0
        self._lagging = 0
        self._run = 0
        self._rounds = 0

    @property
    def is_young(self) -> bool:
        return self._rounds < self._tuning.early_swarm_rounds

    def search(self, until: float) -> int | None:
        """A frame where the term is true in some run, or None at the time `until`. A later call resumes."""
        while monotonic() < until:
            if len(self._frames) in (0, self._lagging + self._tuning.hurried_rounds):
                self._start(self._first, self._random.choice(self._tuning.lagging_rounds))
            if found := self._take_round():
                self._run = found.bit_length() - 1
                return len(self._frames) - 1
        return None

    def read(self, frame: int, variables: Sequence[Term]) -> Assignment:
        """The variables' values in a frame of the run that was found. Only the first frame has the state."""
        values = dict(zip(self._circuit.state, self._first, strict=True)) | self._frames[frame]
        return self._circuit.decode(variables, lambda node: bool(values.get(node, 0) >> self._run & 1))

    def _start(self, state: list[int], lagging: int) -> None:
        self._frames, self._state, self._lagging = [], state, lagging
        self._paces = {process: (self._half(), self._half()) for process in self._wanted.values()}
        self._asleep = {process: self._half() & self._half() for process in self._paces}
        self._eager, self._prompt = self._half(), self._half()

    def _half(self) -> int:
        return self._random.getrandbits(RUNS)

    def _set(self, node: int, runs: int) -> None:
        self._values[2 * node : 2 * node + 2] = runs, runs ^ ALL

    def _take_round(self) -> int:
        """Takes one round, and returns the runs in which the term is true at its start."""
        half, values = self._half, self._values
        self._rounds += 1
        for node, runs in zip(self._circuit.state, self._state, strict=True):
            self._set(node, runs)
        hurried = ALL if len(self._frames) > self._lagging else 0
        waking = half() & half() & half()  # shared by all processes, so that late starters come close together
        self._asleep = {name: runs & (waking & (half() | half()) ^ ALL) for name, runs in self._asleep.items()}
        awake = {
            name: hurried | (fast | half() & half() & (brisk | half())) & (self._asleep[name] ^ ALL)
            for name, (fast, brisk) in self._paces.items()
        }
        for node, process in self._wanted.items():
            self._set(node, awake[process] & (half() | half() | self._eager & half()))
        for variable in self._choices:
            self._choose(variable)
        for node, is_made in self._guesses.items():
            self._set(node, values[2 * node] | self._prompt if is_made else 0)
        for gate, a, b, is_negated in self._gates:
            runs = values[gate] = values[a] & values[b]
            if is_negated:
                values[gate + 1] = runs ^ ALL
        self._frames.append({node: values[2 * node] for node in self._kept})
        self._state = [values[bit] for bit in self._circuit.end]
        return values[self._goal]

    def _choose(self, variable: Term) -> None:
        """Gives the variable a random value in each run. A value above its range loses its highest bit."""
        bits, span, too_great = self._circuit.bits(variable), int(variable.hi - variable.lo), 0
        for place, bit in enumerate(bits):
            runs = self._half()
            too_great = runs & too_great if span >> place & 1 else runs | too_great
            self._set(bit >> 1, runs ^ too_great if place == len(bits) - 1 else runs)
