"""`trace` and `notrace`. The assertion's place is a global variable, which each send and receive in scope moves on.

A channel's sends are in scope if the assertion has a send on it, and so for its receives.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations

from verifier.core.errors import InputError, Unsupported
from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.promela import program as p
from verifier.promela.frontend.flow import GraphBuilder
from verifier.promela.frontend.operators import constant_value
from verifier.promela.frontend.scopes import Frame, Model
from verifier.promela.frontend.statements import BodyParser
from verifier.promela.frontend.storage import Declarator, Place
from verifier.promela.frontend.tokens import Cursor, Token

MAX_EVENTS = 500
UNMATCHED = 0  # the variable's value once an event has had no match; at a node it is the node's index + 1


@dataclass(eq=False)
class _Event(p.Receive):
    """Its channel has constant indices, and its patterns are constants or `_`."""

    end: p.End

    @property
    def scope(self) -> tuple[p.End, p.Variable, tuple[int, ...]]:
        return self.end, self.channel.variable, tuple(map(constant_value, self.channel.indices))

    @property
    def wanted(self) -> dict[int, int]:
        patterns = enumerate(self.patterns)
        return {field: constant_value(each.value) for field, each in patterns if isinstance(each, p.Match)}


_Edge = tuple[p.Node, _Event, p.Node]


class _EventParser(BodyParser):
    def action(self, place: Place | None, start: int) -> p.Statement:
        cursor, symbol = self.cursor, self.cursor.token.text
        if place is None or not cursor.accept("!", "?"):
            raise _not_an_event(cursor.tokens[start].location)
        channel, end = self.channel(place), p.End.SENDING if symbol == "!" else p.End.RECEIVING
        event = _Event(channel, tuple(self.field_list(self.pattern)), anywhere=False, keeps=False, end=end)
        if variable := next((each for each in event.patterns if isinstance(each, p.Ref)), None):
            raise InputError("a field in a trace assertion is a constant or `_`", variable.location)
        return event


def _not_an_event(location: Location) -> InputError:
    return InputError("each step of a trace assertion is a plain send or receive", location)


def read_trace(keyword: Token, cursor: Cursor, model: Model, processes: Iterable[p.Proctype]) -> p.TraceAssertion:
    """For a model whose processes have their graphs."""
    at, automaton, frame = keyword.location, p.Proctype(keyword.text, keyword.location), Frame(is_global=False)
    GraphBuilder(automaton, _EventParser(cursor, model, frame).body(), has_rendezvous=False).build(())
    edges, fixed = list(_edges(automaton)), model.fixed_channels()
    if not edges or frame.variables:
        raise _not_an_event(at)
    _check(edges, fixed, at)

    name, is_negated = f"({keyword.text})", keyword.text == "notrace"
    model.mtypes[name] = {UNMATCHED: "no match", **{_code(each): _title(each, automaton) for each in automaton.nodes}}
    type_ = p.Type("mtype", len(automaton.nodes).bit_length(), family=name)
    declared = model.globals.declare(Declarator(name, at, type_, initial=(p.Constant(at, _code(automaton.nodes[0])),)))
    model.globals.setup += declared.initialisation()
    state = declared.ref()

    matched = [_code(automaton.end)] if automaton.end else []
    failures = matched if is_negated else [UNMATCHED]
    statements = (each.statement for process in processes for node in process.nodes for each in node.transitions)
    for statement in dict.fromkeys(statements):
        if isinstance(statement, p.Send) or (isinstance(statement, p.Receive) and not statement.keeps):
            seen = [edge for edge in edges if _may_be(statement, edge[1], fixed)]
            model.limits.spend(sum(1 + len(event.wanted) for _, event, _ in seen), statement.channel.location)
            statement.traced = _advance(state, statement.channel, seen, failures) if seen else None
    ends = [UNMATCHED, *matched, *(_code(node) for node in automaton.nodes if node.has_label("end"))]
    return p.TraceAssertion(keyword.text, state, p.Unary(at, "!", _is_among(state, failures)), _is_among(state, ends))


def _code(node: p.Node) -> int:
    return node.index + 1


def _title(node: p.Node, automaton: p.Proctype) -> str:
    return "all matched" if node is automaton.end else f"at {node.location}"


def _edges(automaton: p.Proctype) -> Iterator[_Edge]:
    for node in automaton.nodes:
        if node.has_label("accept") or node.has_label("progress"):
            raise Unsupported("an accept or progress label in a trace assertion is not supported", node.location)
        for each in node.transitions:
            if not isinstance(each.statement, _Event) or each.yields_to or each.hold is not p.Hold.NOTHING:
                raise _not_an_event(each.location)
            yield node, each.statement, each.target


def _check(edges: Sequence[_Edge], fixed: dict[p.Variable, p.ChannelType], location: Location) -> None:
    if len(edges) > MAX_EVENTS:
        raise Unsupported(f"this trace assertion is past the limit of {MAX_EVENTS} sends and receives", location)
    for _, event, _ in edges:
        (_, variable, indices), at = event.scope, event.channel.location
        if variable not in fixed:
            raise Unsupported("a trace assertion takes only channels that keep what they are declared with", at)
        if not all(0 <= index < length for index, length in zip(indices, variable.dimensions, strict=True)):
            raise InputError(f"this index is outside `{variable.name}`", at)
        if len(event.patterns) > (width := len(fixed[variable].fields)):
            raise InputError(f"a message of `{variable.name}` has {width} field(s), not {len(event.patterns)}", at)
    for (source, first, _), (other, second, _) in combinations(edges, 2):
        if source is other and first.scope == second.scope:
            wanted = second.wanted
            if all(wanted.get(field, value) == value for field, value in first.wanted.items()):
                problem = f"this matches the same message as the option at {first.channel.location}"
                raise InputError(f"a trace assertion must be deterministic, but {problem}", second.channel.location)


def _may_be(statement: p.Send | p.Receive, event: _Event, fixed: dict[p.Variable, p.ChannelType]) -> bool:
    variable = statement.channel.variable
    is_same_end = isinstance(statement, p.Send) == (event.end is p.End.SENDING)
    return is_same_end and (variable is event.channel.variable or variable not in fixed)


def _advance(state: p.Ref, channel: p.Ref, edges: Sequence[_Edge], failures: Sequence[int]) -> p.Assign:
    """A failure is kept for ever, so that it can be seen after the atomic sequence in which it happens."""
    at = channel.location
    value: p.Expr = p.Constant(at, UNMATCHED)
    for source, event, target in reversed(edges):
        fields = (_equal(p.Passed(at, field), p.Constant(at, wanted)) for field, wanted in event.wanted.items())
        matches = _joined("&&", [_is_among(state, [_code(source)]), _equal(channel, event.channel), *fields])
        value = p.Conditional(at, matches, p.Constant(at, _code(target)), value)
    in_scope = _joined("||", {event.scope: _equal(channel, event.channel) for _, event, _ in edges}.values())
    moves = _joined("&&", [in_scope, p.Unary(at, "!", _is_among(state, failures))])
    return p.Assign(((state, p.Conditional(at, moves, value, state)),))


def _equal(left: p.Expr, right: p.Expr) -> p.Expr:
    return p.Binary(left.location, "==", left, right)


def _joined(operator: str, tests: Iterable[p.Expr]) -> p.Expr:
    return reduce(lambda left, right: p.Binary(left.location, operator, left, right), tests)


def _is_among(state: p.Ref, codes: Sequence[int]) -> p.Expr:
    at = state.location
    return _joined("||", (_equal(state, p.Constant(at, code)) for code in codes)) if codes else p.Constant(at, 0)
