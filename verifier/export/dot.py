"""The reachable states of a small model and its steps, as a graph in Graphviz's language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.limits import Budget
from verifier.core.model import Machine, Model, Move, State
from verifier.core.results import StepDescription

MAX_STATES = 10_000
MAX_STEPS = 200_000  # those that leave a constraint count too, since they cost as much to find
LONGEST_LINE = 1000  # of a label; Graphviz takes no string much longer than sixteen times this

_ADVICE = "make the constants smaller or add a CONSTRAINT; `verify states` counts the states of a large model"
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


class _Graph:
    """The states inside the constraints, numbered breadth first. Nothing is put into words until all of them fit."""

    def __init__(self, machine: Machine, budget: Budget) -> None:
        self._machine, self._budget, self._tried = machine, budget, 0
        self.numbers: dict[State, int] = {}
        self.states: list[State] = []
        self.edges: list[list[Move]] = []
        self.undefined: dict[int, str] = {}
        try:
            self._inside(map(Move, machine.initial_states()))
            self.initial_count = len(self.states)
            for number, state in enumerate(self.states):  # the list grows as it is read
                try:
                    self.edges.append(self._inside(machine.moves(state)))
                except EvaluationError as error:
                    self.undefined[number] = str(error)
                    self.edges.append(self._inside(machine.defined_moves(state)))
        except EvaluationError as error:
            raise Unsupported(f"the model has no state graph: {error.message}", error.location) from None

    def _inside(self, moves: Iterable[Move]) -> list[Move]:
        kept = []
        for move in moves:
            self._budget.seconds_left()
            self._tried += 1
            if move.allowed and (move.state in self.numbers or self._machine.in_constraint(move.state)):
                kept.append(move)
                if self.numbers.setdefault(move.state, len(self.states)) == len(self.states):
                    self.states.append(move.state)
            if len(self.states) > MAX_STATES or self._tried > MAX_STEPS:
                raise Unsupported(f"a graph has at most {MAX_STATES:,} states and {MAX_STEPS:,} steps; {_ADVICE}")
        return kept


def dot(model: Model, budget: Budget) -> tuple[bytes, list[str]]:
    """The file, and what a reader should know about it. Initial states are filled, and those in an `atomic` dashed."""
    machine = model.asked(()).machine()
    graph = _Graph(machine, budget)
    caveats = [f"restricted by {each}" for each in model.restricted_by]
    if graph.undefined:
        caveats.append(f"red states have a step that is undefined, such as {next(iter(graph.undefined.values()))}")
    title = [model.name, *(f"{name} = {value}" for name, value in model.parameters.items()), *caveats]
    lines = ["digraph states {", f"  label={_label(title)};", '  node [shape=box, fontname="monospace"];']
    for number, state in enumerate(graph.states):
        budget.seconds_left()
        lines += _state_lines(machine, graph, number, state)
    return "\n".join([*lines, "}", ""]).encode(), caveats


def _state_lines(machine: Machine, graph: _Graph, number: int, state: State) -> Iterator[str]:
    attributes = [f"label={_label(f'{name} = {shown.text}' for name, shown in machine.show(state).items())}"]
    if number < graph.initial_count:
        attributes.append("style=filled, peripheries=2")
    elif not machine.is_visible(state):
        attributes.append("style=dashed")
    if number in graph.undefined:
        attributes.append("color=red")
    yield f"  {number} [{', '.join(attributes)}];"
    steps = ((graph.numbers[move.state], _action(machine.describe(state, move))) for move in graph.edges[number])
    for end, action in dict.fromkeys(steps):
        yield f"  {number} -> {end} [label={_label([action])}];"


def _action(step: StepDescription) -> str:
    return f"{step.actor}: {step.action}" if step.actor else step.action


def _label(lines: Iterable[str]) -> str:
    """Lines that are flush left, in which nothing is an escape, an entity or a control character to Graphviz."""

    def quoted(line: str) -> str:
        line = line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}..."
        if not line.isprintable():
            line = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)
        return f'"{line.translate(_ESCAPES)}\\l"'

    return " + ".join(map(quoted, lines)) or '""'
