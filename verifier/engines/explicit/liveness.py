"""The temporal goals of an explicit search: labels its edges, and looks for fair lassos among them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from verifier.core import vacuity
from verifier.core.errors import Unsupported
from verifier.core.model import Machine, Move, Path, Test
from verifier.core.properties import Connective, Formula, GoalKind, connect
from verifier.engines.explicit.automaton import Automaton, GivenAutomaton
from verifier.engines.explicit.cycles import Product
from verifier.engines.explicit.graph import FailedAtom, FairnessLabels, Graph, Labels
from verifier.engines.watch import Watch


class Liveness:
    def __init__(self, machine: Machine, graph: Graph, watch: Watch, pause: Callable[[], object]) -> None:
        self._graph, self._watch, self._pause = graph, watch, pause
        self._goals = {
            name: formulas
            for name, claim in watch.open.items()
            if (formulas := [goal.formula for goal in claim.goals if goal.kind is GoalKind.TEMPORAL])
        }
        self._labels: dict[str, Labels] = {}
        self._has_fair_run = False
        if not self._goals:
            return
        try:
            self._fairness, self._assumed = FairnessLabels(machine.fairness()), machine.assumed_formulas()
        except Unsupported as problem:
            for name in self._goals:
                watch.give_up(name, problem)
            return
        for name, formulas in self._goals.items():
            self._labels[name] = Labels(test for formula in (*formulas, *self._assumed) for test in formula.atoms())

    def open_names(self) -> list[str]:
        return [name for name in self._labels if name in self._watch.open]

    def add(self, number: int, moves: Sequence[Move]) -> None:
        """The steps that a run inside the constraint may take from the next state in order, stuttering included."""
        state, is_visible = self._graph.states[number], bool(self._graph.visible[number])
        self._graph.add_edges(moves)
        for name in self.open_names():
            try:
                if is_visible:
                    self._labels[name].add(state, moves)
                else:
                    self._labels[name].skip(moves)
            except FailedAtom as failure:
                self._fail([name], number, failure)
        try:
            self._fairness.add(state, is_visible, moves)
        except FailedAtom as failure:
            self._fail(self.open_names(), number, failure)

    def refute(self) -> None:
        """Refutes each property that has a counterexample among the edges so far."""
        for name in self.open_names():
            lassos = (self._breaking(name, formula) for formula in self._goals[name])
            if lasso := next(filter(None, lassos), None):
                self._has_fair_run = True
                self._watch.refute(name, GoalKind.TEMPORAL, lasso)

    def warnings(self) -> Iterator[str]:
        """About the properties that the whole graph has not refuted."""
        names = self.open_names()
        for name in names:
            labels = self._labels[name]
            for text, tests in vacuity.premises(self._watch.open[name]).items():
                if not any(map(labels.is_ever_true, tests)):
                    yield vacuity.never_triggered(name, text)
        is_in_doubt = names and not self._has_fair_run and (self._fairness.width or self._assumed)
        if is_in_doubt and not self._breaking(names[0], connect(Connective.OR)):
            yield vacuity.NO_FAIR_RUN

    def _breaking(self, name: str, formula: Formula[Test]) -> Path | None:
        labels = self._labels[name]
        automaton: Automaton | GivenAutomaton
        if formula.connective is Connective.NEVER:
            assert not self._assumed
            automaton = GivenAutomaton(formula, labels.bits)
        else:
            wanted = connect(Connective.AND, connect(Connective.NOT, formula), *self._assumed)
            automaton = Automaton(wanted, labels.bits)
        return Product(self._graph, self._fairness, automaton, labels.of_edge, self._pause).accepted_run()

    def _fail(self, names: Iterable[str], number: int, failure: FailedAtom) -> None:
        for name in names:
            if isinstance(failure.cause, Unsupported):
                self._watch.give_up(name, failure.cause)
            elif failure.move is None or failure.move.key is None:
                self._watch.refute(name, GoalKind.INVARIANT, self._graph.path_to(number))
            else:
                self._watch.refute(name, GoalKind.STEP, self._graph.path_to(number, failure.move.state))
