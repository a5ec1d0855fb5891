"""The temporal goals of a search over states: what labels its edges, and the automata that read the labels."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from verifier.core import vacuity
from verifier.core.errors import Unsupported
from verifier.core.model import Machine, Move, State, Test
from verifier.core.properties import Connective, Formula, GoalKind, connect
from verifier.core.results import Name
from verifier.engines.explicit.automaton import Automaton, GivenAutomaton
from verifier.engines.explicit.labels import FailedAtom, FairnessLabels, Labels
from verifier.engines.explicit.reading import Reading
from verifier.engines.explicit.watch import PathTo, Watch


class Labelling:
    def __init__(self, machine: Machine, watch: Watch) -> None:
        self._watch = watch
        self.goals = {
            name: formulas
            for name, claim in watch.open.items()
            if (formulas := [goal.formula for goal in claim.of_kind(GoalKind.TEMPORAL)])
        }
        self.labels: dict[Name, Labels] = {}
        self.fairness, self.prefixes_refute = FairnessLabels(()), False
        self.has_fair_run = False
        if not self.goals:
            return
        try:
            self.fairness, self._assumed = FairnessLabels(machine.fairness()), machine.assumed_formulas()
        except Unsupported as problem:
            self._give_up(self.goals, problem)
            return
        self.prefixes_refute = machine.stuttering.lets_prefixes_refute(self._assumed)
        for name, formulas in self.goals.items():
            self.labels[name] = Labels(test for formula in (*formulas, *self._assumed) for test in formula.atoms())

    def open_names(self) -> list[Name]:
        return [name for name in self.labels if name in self._watch.open]

    def label(self, state: State, is_visible: bool, moves: Sequence[Move], path_to: PathTo) -> None:
        """Adds the labels of one more state. `moves` are its steps inside the constraint, with stuttering."""
        for name in self.open_names():
            try:
                if is_visible or any(formula.sees_invisible for formula in self.goals[name]):
                    self._note([name], path_to, self.labels[name].add(state, moves, self.prefixes_refute))
                else:
                    self.labels[name].skip(moves)
            except Unsupported as problem:
                self._give_up([name], problem)
        try:
            self._note(self.open_names(), path_to, self.fairness.add(state, is_visible, moves))
        except Unsupported as problem:
            self._give_up(self.open_names(), problem)

    def reading(self, name: Name, formula: Formula[Test]) -> Reading:
        """The automaton of the runs that break a formula."""
        labels = self.labels[name]
        automaton: Automaton | GivenAutomaton
        if formula.connective is Connective.NEVER:
            assert not self._assumed
            automaton = GivenAutomaton(formula, labels.bits)
        else:
            wanted = connect(Connective.AND, connect(Connective.NOT, formula), *self._assumed)
            automaton = Automaton(wanted, labels.bits)
        return Reading(automaton, formula.sees_invisible, self.fairness.width > 0)

    def warnings(
        self, is_ever_true: Callable[[Name, Test], bool], has_run: Callable[[Name, Reading], object]
    ) -> Iterator[str]:
        """The warnings about vacuity for the properties that the whole graph has not refuted."""
        names = [name for name in self.open_names() if name not in self._watch.errors]
        for name in names:
            for text, tests in vacuity.premises(self._watch.open[name]).items():
                if not any(is_ever_true(name, test) for test in tests):
                    yield vacuity.never_triggered(name, text)
        is_in_doubt = names and not self.has_fair_run and (self.fairness.width or self._assumed)
        if is_in_doubt and not has_run(names[0], self.reading(names[0], connect(Connective.OR))):
            yield vacuity.NO_FAIR_RUN

    def _give_up(self, names: Iterable[Name], problem: Unsupported) -> None:
        for name in names:
            self._watch.give_up(name, problem)

    def _note(self, names: Iterable[Name], path_to: PathTo, failure: FailedAtom | None) -> None:
        for name in names:
            if failure is None or name in self._watch.errors:
                continue
            if failure.move is None or failure.move.key is None:
                self._watch.refute(name, GoalKind.INVARIANT, path_to())
            else:
                self._watch.refute(name, GoalKind.STEP, path_to(failure.move))
