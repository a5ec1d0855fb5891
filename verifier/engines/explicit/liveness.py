"""The temporal goals of an explicit search: looks for fair lassos among its edges."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf

from verifier.core.model import Machine, Move
from verifier.core.properties import GoalKind
from verifier.core.results import Name
from verifier.engines.explicit.cycles import accepted_run
from verifier.engines.explicit.graph import Graph
from verifier.engines.explicit.labelling import Labelling
from verifier.engines.explicit.product import Product
from verifier.engines.explicit.reading import Reading
from verifier.engines.explicit.shortest import shortest_run
from verifier.engines.explicit.watch import Watch


class Liveness:
    def __init__(
        self, machine: Machine, graph: Graph, watch: Watch, pause: Callable[[], object], shortest: bool
    ) -> None:
        self._graph, self._watch, self._pause, self._shortest = graph, watch, pause, shortest
        self._labelling = Labelling(machine, watch)
        self.open_names = self._labelling.open_names

    def add(self, number: int, moves: Sequence[Move]) -> None:
        """Adds and labels the next state's edges. `moves` are its steps inside the constraint, with stuttering."""
        graph = self._graph
        graph.add_edges(moves)
        self._labelling.label(graph.states[number], bool(graph.visible[number]), moves, partial(graph.path_to, number))

    def is_due(self, depth: int) -> bool:
        """Whether a withheld counterexample can be settled, now that every state nearer than `depth` has its edges."""
        withheld = self._watch.withheld
        return any(len(withheld[name].trace.states) - 1 <= depth for name in self.open_names() if name in withheld)

    def refute(self, depth: float) -> None:
        """Refutes each property that has a counterexample so far. Every state nearer than `depth` has its edges."""
        withheld, labelling = self._watch.withheld, self._labelling
        for name in self.open_names():
            for formula in labelling.goals[name]:
                if name not in self._watch.open:
                    break
                product = self._product(name, labelling.reading(name, formula))
                most_states = len(withheld[name].trace.states) - 1 if name in withheld else inf
                if run := shortest_run(product, most_states) if self._shortest else accepted_run(product):
                    labelling.has_fair_run = True
                    self._watch.refute(name, GoalKind.TEMPORAL, run)
            if name in self._watch.open and name in withheld and len(withheld[name].trace.states) - 1 <= depth:
                self._watch.settle(name)

    def warnings(self) -> Iterator[str]:
        return self._labelling.warnings(
            lambda name, test: self._labelling.labels[name].is_ever_true(test),
            lambda name, reading: accepted_run(self._product(name, reading)),
        )

    def _product(self, name: Name, reading: Reading) -> Product:
        labels, fairness = self._labelling.labels[name], self._labelling.fairness
        return Product(self._graph, fairness, labels, reading, self._pause, whole=self._shortest)
