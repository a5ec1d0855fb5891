"""The order in which a round chains the commands. It is tuning: any order with every command in it is complete.

Where a process has a program counter, its commands are put in a weak topological order (Bourdoncle, FMPA 1993): a
loop's branches come one after another, and before its exits. An innermost loop that counts is repeated as often as
its counter has values. So the rounds that a run needs grow with its exchanges between processes, not with its loops.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter

from verifier.core.components import components
from verifier.core.system import Command, System
from verifier.core.terms import ADD, CONST, ITE, Term
from verifier.core.walk import postorder
from verifier.passes.slicing import conjuncts, pin_of

_Vertex = Command | int  # a command, or a value of the program counter
_Graph = Mapping[_Vertex, Sequence[_Vertex]]


def schedule(system: System, most_repeats: int) -> list[Command]:
    processes = [list(commands) for _, commands in groupby(system.commands, attrgetter("group"))]
    writers = Counter(name for process in processes for name in {name for each in process for name in each.updates})
    private = {variable for variable, count in writers.items() if count == 1}
    repeats = partial(_repeats, private, most_repeats)
    order: list[Command] = []
    for process in processes:
        graph = _control_flow(process) if process[0].group else None
        order += _ordered(graph, graph, list(graph)[::-1], repeats)[0] if graph else process
    return order


def _control_flow(process: Sequence[Command]) -> _Graph | None:
    """The process's control-flow graph, or None if no one variable has its value fixed by every guard."""
    pins = [dict(filter(None, map(pin_of, conjuncts(command.guard)))) for command in process]
    shared = [variable for variable in pins[0] if not variable.is_bool and all(variable in each for each in pins)]
    if not shared:
        return None
    counter = max(shared, key=lambda variable: len({each[variable] for each in pins}))
    graph: dict[_Vertex, list[_Vertex]] = {}
    for command, pinned in zip(process, pins, strict=True):
        graph.setdefault(pinned[counter], []).append(command)
        graph[command] = list(_values(command.updates.get(counter, counter), pinned[counter]))
    return graph


def _values(update: Term, unchanged: int) -> list[int]:
    leaves = [update]
    for term in leaves:
        leaves += [arg for arg in term.args[1:] if arg not in leaves] if term.op is ITE else ()
    return [term.value if term.op is CONST else unchanged for term in leaves if term.op is not ITE]


def _ordered(
    graph: _Graph,
    vertices: Collection[_Vertex],
    entries: Sequence[_Vertex],
    repeats: Callable[[Sequence[Command]], int],
) -> tuple[list[Command], bool]:
    """The commands among these vertices, all reached from `entries`, and whether they have a loop."""
    order: list[Command] = []
    has_loop = False
    # Branches are searched last to first, so that the first of them comes first in the reversed result.
    inside = [*(vertex for vertex in reversed(entries) if vertex in vertices), *vertices]
    for head, *rest in reversed(list(components(inside, lambda vertex: reversed(graph[vertex])))):
        order += [head] if isinstance(head, Command) else ()
        if rest:
            body, is_outer = _ordered(graph, rest, graph[head], repeats)
            order += body * (1 if is_outer else repeats(body))
            has_loop = True
    return order, has_loop


def _repeats(private: Container[Term], most: int, body: Sequence[Command]) -> int:
    spans = [
        variable.hi - variable.lo
        for command in body
        for variable, value in command.updates.items()
        if variable in private and any(term.op is ADD and term.args[0] is variable for term in postorder([value]))
    ]
    return int(min(max([1, *spans]), most))
