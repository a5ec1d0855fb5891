"""The temporal goals of an explicit search: labels its edges, and looks for fair lassos among them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

from verifier.core import vacuity
from verifier.core.errors import Unsupported
from verifier.core.model import Machine, Move, Test
from verifier.core.properties import Connective, Formula, GoalKind, connect
from verifier.core.results import Name
from verifier.engines.explicit.automaton import Automaton, GivenAutomaton
from verifier.engines.explicit.cycles import accepted_run
from verifier.engines.explicit.graph import Graph
from verifier.engines.explicit.labels import FailedAtom, FairnessLabels, Labels
from verifier.engines.explicit.product import Product, Reading
from verifier.engines.explicit.shortest import shortest_run
from verifier.engines.explicit.watch import Watch


class Liveness:
    def __init__(
        self, machine: Machine, graph: Graph, watch: Watch, pause: Callable[[], object], shortest: bool
    ) -> None:
        self._graph, self._watch, self._pause, self._shortest = graph, watch, pause, shortest
        self._goals = {
            name: formulas
            for name, claim in watch.open.items()
            if (formulas := [goal.formula for goal in claim.goals if goal.kind is GoalKind.TEMPORAL])
        }
        self._labels: dict[Name, Labels] = {}
        self._has_fair_run = False
        if not self._goals:
            return
        try:
            self._fairness, self._assumed = FairnessLabels(machine.fairness()), machine.assumed_formulas()
        except Unsupported as problem:
            self._give_up(self._goals, problem)
            return
        self._prefixes_refute = machine.stuttering.lets_prefixes_refute(self._assumed)
        for name, formulas in self._goals.items():
            self._labels[name] = Labels(test for formula in (*formulas, *self._assumed) for test in formula.atoms())
        if shortest:
            watch.patient.update(self._labels)

    def open_names(self) -> list[Name]:
        return [name for name in self._labels if name in self._watch.open]

    def add(self, number: int, moves: Sequence[Move]) -> None:
        """Adds and labels the next state's edges. `moves` are its steps inside the constraint, with stuttering."""
        state, is_visible = self._graph.states[number], bool(self._graph.visible[number])
        self._graph.add_edges(moves)
        for name in self.open_names():
            try:
                self._label(name, number, moves)
            except Unsupported as problem:
                self._give_up([name], problem)
        try:
            self._note(self.open_names(), number, self._fairness.add(state, is_visible, moves))
        except Unsupported as problem:
            self._give_up(self.open_names(), problem)

    def is_due(self, depth: int) -> bool:
        """Whether a withheld counterexample can be settled, now that every state nearer than `depth` has its edges."""
        withheld = self._watch.withheld
        return any(len(withheld[name].trace.states) - 1 <= depth for name in self.open_names() if name in withheld)

    def refute(self, depth: float) -> None:
        """Refutes each property that has a counterexample so far. Every state nearer than `depth` has its edges."""
        withheld = self._watch.withheld
        for name in self.open_names():
            for formula in self._goals[name]:
                if name not in self._watch.open:
                    break
                product = self._product(name, formula)
                most_states = len(withheld[name].trace.states) - 1 if name in withheld else inf
                if run := shortest_run(product, most_states) if self._shortest else accepted_run(product):
                    self._has_fair_run = True
                    self._watch.refute(name, GoalKind.TEMPORAL, run)
            if name in self._watch.open and name in withheld and len(withheld[name].trace.states) - 1 <= depth:
                self._watch.settle(name)

    def warnings(self) -> Iterator[str]:
        """The warnings about vacuity for the properties that the whole graph has not refuted."""
        names = [name for name in self.open_names() if name not in self._watch.errors]
        for name in names:
            labels = self._labels[name]
            for text, tests in vacuity.premises(self._watch.open[name]).items():
                if not any(map(labels.is_ever_true, tests)):
                    yield vacuity.never_triggered(name, text)
        is_in_doubt = names and not self._has_fair_run and (self._fairness.width or self._assumed)
        if is_in_doubt and not accepted_run(self._product(names[0], connect(Connective.OR))):
            yield vacuity.NO_FAIR_RUN

    def _label(self, name: Name, number: int, moves: Sequence[Move]) -> None:
        labels = self._labels[name]
        if self._graph.visible[number] or any(formula.sees_invisible for formula in self._goals[name]):
            self._note([name], number, labels.add(self._graph.states[number], moves, self._prefixes_refute))
        else:
            labels.skip(moves)

    def _product(self, name: Name, formula: Formula[Test]) -> Product:
        labels = self._labels[name]
        automaton: Automaton | GivenAutomaton
        if formula.connective is Connective.NEVER:
            assert not self._assumed
            automaton = GivenAutomaton(formula, labels.bits)
        else:
            wanted = connect(Connective.AND, connect(Connective.NOT, formula), *self._assumed)
            automaton = Automaton(wanted, labels.bits)
        reading = Reading(automaton, labels, formula.sees_invisible)
        return Product(self._graph, self._fairness, reading, self._pause, whole=self._shortest)

    def _give_up(self, names: Iterable[Name], problem: Unsupported) -> None:
        for name in names:
            self._watch.give_up(name, problem)

    def _note(self, names: Iterable[Name], number: int, failure: FailedAtom | None) -> None:
        for name in names:
            if failure is None or name in self._watch.errors:
                continue
            if failure.move is None or failure.move.key is None:
                self._watch.refute(name, GoalKind.INVARIANT, self._graph.path_to(number))
            else:
                self._watch.refute(name, GoalKind.STEP, self._graph.path_to(number, failure.move.state))
