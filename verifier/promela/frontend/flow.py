"""From a body's tree to its control-flow graph, which is the automaton that SPIN's `pan -d` prints.

- A jump is no step, unless it is the first statement of an option or a block, or has a label that can be observed.
- A process stands at a block or a choice, not at the statement inside it. So a loop at the start of an atomic block
  has two nodes: the block's, which is outside, and its own.
- A step keeps its hold if it, and everything on the way to its target, is inside an atomic block.
- `else` yields to the transitions before it. It comes last in its own choice, but not in one around that.
- An end, accept or progress label on the first statement of an option marks the node after that statement.

We depart from SPIN in leaving out the empty step that it takes to leave an atomic block, where nothing can tell.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from verifier.core.errors import InputError, Unsupported
from verifier.core.records import dataclass
from verifier.core.spelling import suggestion
from verifier.promela.frontend.actions import always
from verifier.promela.frontend.elements import MARKS, Block, Body, Choice, Element, Goto, Jump, Step, Unless
from verifier.promela.program import Hold, Node, Proctype, Send, Transition

MAX_PRIORITY_PAIRS = 5_000_000
_UNORDERED_ESCAPES = (
    "SPIN does not keep the order of escapes for this nested `unless`; write it as `skip; { ... } unless { ... }`"
)


@dataclass(frozen=True)
class _Surroundings:
    is_atomic: bool = False
    d_step: Element | None = None
    escapes: tuple[Element, ...] = ()
    loop_exit: Element | None = None
    atomic_exit: Element | None = None  # what follows the outermost atomic block


@dataclass(frozen=True)
class _Guard:
    """A first step from some element."""

    element: Step | Jump
    marks: tuple[str, ...]  # the labels passed on the way to it
    escapes: tuple[Element, ...]
    is_else: bool


def _is_else(option: Sequence[Element]) -> bool:
    return isinstance(option[0], Step) and option[0].is_else


class GraphBuilder:
    def __init__(self, process: Proctype, body: Body, has_rendezvous: bool) -> None:
        self._process = process
        self._body = body
        self._has_rendezvous = has_rendezvous
        self._gotos: list[Goto] = []
        self._choices: list[Choice] = []
        self._passed: defaultdict[Element, set[str]] = defaultdict(set)  # the marks that guards hand on
        self._nodes: dict[Element, Node] = {}
        self._unfinished: list[Element] = []
        self._priority_pairs = 0

    def build(self, observed: Collection[str]) -> None:
        """`observed` are the labels that remote references name."""
        body = self._body
        for label, elements in body.labels.items():
            for element in elements.values():
                element.is_observed |= label in observed or label.startswith(MARKS)
        self._link(body.elements, body.end, _Surroundings())
        for goto in self._gotos:
            goto.following = self._destination(goto)
        for choice in self._choices:
            for guard in self._guards(choice):
                if guard.marks:
                    self._pass_marks(guard)
        start = self._node(self._way(body.elements[0] if body.elements else body.end)[-1])
        while self._unfinished:
            self._add_transitions(self._unfinished.pop())
        self._process.nodes = _reverse_postorder(start)
        self._process.end = self._nodes.get(body.end)
        on_line: Counter[int] = Counter()
        for index, node in enumerate(self._process.nodes):
            on_line[node.location.line] += 1
            node.index, node.place = index, f"{node.location.line}.{on_line[node.location.line]}"

    def _link(self, sequence: Sequence[Element], after: Element, around: _Surroundings) -> None:
        for element, following in zip(sequence, [*sequence[1:], after], strict=False):
            _situate(element, following, around)
            match element:
                case Goto():
                    self._gotos.append(element)
                case Jump():
                    if around.loop_exit is None:
                        raise InputError("`break` is not inside a loop", element.location)
                    element.following = around.loop_exit
                case Choice():
                    self._choices.append(element)
                    elses = [option for option in element.options if _is_else(option)]
                    if len(elses) > 1:
                        raise InputError("this is the second `else` of one choice", elses[1][0].location)
                    element.options.sort(key=_is_else)
                    join = _join(element, following, around)
                    inside = replace(around, loop_exit=join) if element.repeats else around
                    for option in element.options:
                        self._link(option, element if element.repeats else join, inside)
                case Block(hold=Hold.D_STEP) if not around.d_step:
                    self._link(element.body, following, replace(around, d_step=element, escapes=()))
                case Block():
                    is_atomic = around.is_atomic or (element.hold is Hold.ATOMIC and not around.d_step)
                    leaves_to = around.atomic_exit or (following if is_atomic else None)
                    self._link(element.body, following, replace(around, is_atomic=is_atomic, atomic_exit=leaves_to))
                case Unless():
                    if around.d_step:
                        raise Unsupported("`unless` inside a `d_step` is not supported", element.location)
                    if around.escapes and not element.is_braced:
                        raise Unsupported(_UNORDERED_ESCAPES, element.location)
                    join = _join(element, following, around)
                    self._link(element.body, join, replace(around, escapes=(element.escape[0], *around.escapes)))
                    self._link(element.escape, join, around)

    def _destination(self, goto: Goto) -> Element:
        """Of several labels with one name, as from calls of an inline, the nearest."""
        labels = self._body.labels
        if goto.label not in labels:
            raise InputError(f"there is no label `{goto.label}`{suggestion(goto.label, labels)}", goto.location)

        def nearness(scope: tuple[int, ...]) -> tuple[int, bool]:
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(scope, goto.scope, strict=False))))
            return shared, shared == len(scope)

        candidates = labels[goto.label]
        target = candidates.get(goto.scope) or candidates[max(reversed(candidates), key=nearness)]
        if target.d_step and target.d_step is not goto.d_step:
            raise InputError(f"`{goto.text}` jumps into a `d_step`", goto.location)
        return target

    def _way(self, element: Element) -> list[Element]:
        """The elements that control passes from this one on. The last is where it comes to rest."""
        way = {element: None}
        while True:
            if isinstance(element, Unless):
                element = element.body[0]
            elif isinstance(element, Jump) and not element.is_observed:
                assert element.following
                element = element.following
            else:
                return list(way)
            if element in way:
                raise InputError("these jumps form a loop with no statement in it", element.location)
            way[element] = None

    def _node(self, element: Element) -> Node:
        if element not in self._nodes:
            labels = frozenset((*element.labels, *self._passed.get(element, ())))
            self._nodes[element] = Node(0, element.location, labels=labels, number=element.number)
            self._unfinished.append(element)
        return self._nodes[element]

    def _guards(self, element: Element, marks: tuple[str, ...] = ()) -> list[_Guard]:
        match element:
            case Step() | Jump():
                return [_Guard(element, marks, element.escapes, _is_else([element]))]
            case Choice():
                firsts = [option[0] for option in element.options]
            case Block() | Unless():
                firsts = element.body[:1]
            case _:
                return []
        guards = [guard for first in firsts for guard in self._guards(first, marks + first.marks)]
        if isinstance(element, Choice) and element.d_step:
            return [replace(guard, is_else=False) for guard in guards]  # the order of the options decides
        if isinstance(element, Block) and element.hold is Hold.D_STEP:
            return [replace(guard, escapes=element.escapes) for guard in guards]
        return guards

    def _add_transitions(self, element: Element) -> None:
        guards = self._guards(element)
        for guard in guards:
            if len(guard.escapes) > max(len(element.escapes), 1):
                raise Unsupported(_UNORDERED_ESCAPES, guard.element.location)
        groups = [guards]
        for escape in dict.fromkeys(escape for guard in guards for escape in guard.escapes):
            groups.insert(0, self._guards(self._way(escape)[-1]) or self._guards(escape))
        transitions = self._nodes[element].transitions
        for group in groups:
            stronger = tuple(transitions)
            in_d_step: dict[Element | None, list[Transition]] = {}
            for guard in group:
                transition = self._transition(guard.element)
                earlier = in_d_step.setdefault(guard.element.d_step, []) if guard.element.d_step else []
                transition.yields_to = tuple(transitions) if guard.is_else else (*stronger, *earlier)
                earlier.append(transition)
                transitions.append(transition)
                self._priority_pairs += 1 + len(transition.yields_to)
                if self._priority_pairs > MAX_PRIORITY_PAIRS:
                    message = f"the options and escapes here are past the limit of {MAX_PRIORITY_PAIRS:,} pairs"
                    raise Unsupported(message, element.location)

    def _pass_marks(self, guard: _Guard) -> None:
        assert guard.element.following
        way = self._way(guard.element.following)
        inside = _atomic_part(guard.element, way)
        for mark in guard.marks:
            # An end label goes on past the step that leaves an atomic block; the others stay on that step.
            target = way[-1] if mark.startswith("end") or not inside else inside[-1]
            # The suffix keeps a remote reference from finding the label there.
            self._passed[target].add(f"{mark} (passed)")

    def _transition(self, source: Step | Jump) -> Transition:
        assert source.following
        statement = source.statement if isinstance(source, Step) else always(source.location)
        way = self._way(source.following)
        inside = _atomic_part(source, way)
        # The process can be stopped, diverted or marked just before it leaves the atomic block.
        may_pause = self._process.provided or (self._has_rendezvous and isinstance(statement, Send))
        may_escape = any(isinstance(each, Jump) and each.escapes for each in way[len(inside) - 1 :] if each.is_atomic)
        if inside and (may_pause or may_escape or inside[-1] in self._passed):
            way = inside
        if source.d_step and all(element.d_step is source.d_step for element in way):
            hold = Hold.D_STEP
        else:
            hold = Hold.ATOMIC if all(element.is_atomic for element in (source, *way)) else Hold.NOTHING
        return Transition(statement, self._node(way[-1]), source.location, source.text, hold)


def _atomic_part(source: Element, way: list[Element]) -> list[Element]:
    """As much of the way as SPIN goes in one step from inside an atomic block: it stops short of the last element."""
    if not source.is_atomic or not way[0].is_atomic:
        return []
    part = [way[0], *takewhile(lambda element: element.is_atomic and not element.ends_atomic, way[1:])]
    return way[: len(part) + isinstance(part[-1], Unless)]


def _situate(element: Element, following: Element, around: _Surroundings) -> None:
    element.following = following
    element.ends_atomic = following is around.atomic_exit and isinstance(element, Step | Jump)
    element.is_atomic, element.d_step, element.escapes = around.is_atomic, around.d_step, around.escapes


def _join(element: Element, following: Element, around: _Surroundings) -> Jump:
    """Of these, only a loop's exit is open to escapes."""
    is_loop = isinstance(element, Choice) and element.repeats
    join = Jump(element.location, "(end of the loop)" if is_loop else "(end of the choice)")
    join.number = element.number + 1 + is_loop
    _situate(join, following, around if is_loop else replace(around, escapes=()))
    return join


def _reverse_postorder(start: Node) -> tuple[Node, ...]:
    order, seen = [], {start}
    stack = [(start, reversed(start.transitions))]
    while stack:
        node, remaining = stack[-1]
        target = next((transition.target for transition in remaining if transition.target not in seen), None)
        if target is None:
            order.append(node)
            stack.pop()
        else:
            seen.add(target)
            stack.append((target, reversed(target.transitions)))
    return tuple(reversed(order))
