"""Expressions as Python source.

The source reads `s` (the state) and its parts `g, ps, qs, ks, last`; `pid` and its frame `l`; `t`, the value of
`timeout`; and `m`, the message that is passed. Each piece carries bounds on its value, so that wrapping and index
checks are written only where needed.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from verifier.core.source import Location
from verifier.promela import program as p
from verifier.promela.interpreter.layout import PRIORITY, Layout
from verifier.promela.interpreter.runtime import Namespace, cut
from verifier.promela.reads import subexpressions

INT = p.Type("int", 32, signed=True)
UNPACK = "g, ps, qs, ks, holder, last = s"
_CONTEXT = "s, g, ps, qs, ks, last, pid, l, t"
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
# Python limits nesting and recursion, so what lies deeper is a function of its own, generated on its first call.
_DEEPEST = 16


class Code(NamedTuple):
    text: str  # needs no parentheses around it
    low: int
    high: int


def _bounds(type_: p.Type) -> tuple[int, int]:
    low = -(1 << (type_.bits - 1)) if type_.signed else 0
    return low, low + (1 << type_.bits) - 1


def _constant(value: int) -> Code:
    return Code(str(value) if value >= 0 else f"({value})", value, value)


def unknown(text: str) -> Code:
    return Code(text, *_bounds(INT))


def stored(code: Code, type_: p.Type) -> Code:
    low, high = _bounds(type_)
    if low <= code.low and code.high <= high:
        return code
    if code.text.isdigit():
        return _constant(cut(code.low, type_))
    mask = high - low
    return Code(f"(({code.text} + {-low} & {mask}) - {-low})" if low else f"({code.text} & {mask})", low, high)


def _matches(patterns: Sequence[p.Pattern]) -> list[tuple[int, p.Expr]]:
    return [(field, pattern.value) for field, pattern in enumerate(patterns) if isinstance(pattern, p.Match)]


def _reads_message(expr: p.Expr) -> bool:
    return any(isinstance(part, p.Passed) for part in subexpressions([expr]))


class Expressions:
    def __init__(self, layout: Layout, names: Namespace) -> None:
        self._layout = layout
        self._names = names
        self._fewest_fields = min((len(kind.fields) for kind in layout.channel_types), default=0)
        self._depth = 0

    def value(self, expr: p.Expr) -> Code:
        return self._nested(expr, as_test=False)

    def test(self, expr: p.Expr) -> str:
        """Source that is true, in Python's sense, where the expression is not 0."""
        return self._nested(expr, as_test=True).text

    def place(self, ref: p.Ref, frame: str = "l") -> str:
        variable = ref.variable
        offset, terms, stride = self._layout.offsets[variable], [], 1
        for index, length in reversed(list(zip(ref.indices, variable.dimensions, strict=True))):
            text, low, high = self.value(index)
            if low < 0 or high >= length:
                i = self._names.fresh()
                text = (
                    f"({i} if 0 <= ({i} := {text}) < {length} else bad_index({i}, {length}, {self._names.name(ref)}))"
                )
            if text.isdigit():
                offset += low * stride
            else:
                terms.append(text if stride == 1 else f"{text} * {stride}")
            stride *= length
        return f"{'g' if variable.is_global else frame}[{' + '.join([str(offset), *reversed(terms)])}]"

    def channel(self, ref: p.Ref) -> tuple[str, str]:
        """Source for the channel's index in `qs` and `ks`, and a name that holds it from then on."""
        n = self._names.fresh()
        return (
            f"({n} if 0 <= ({n} := {self.place(ref)} - 1) < len(ks) else bad_channel({n}, {self._names.name(ref)}))",
            n,
        )

    def owner(self, n: str, end: p.End) -> str:
        """Source for the owner of an end of the channel whose index is `n`."""
        return f"g[{self._layout.owners_from + end} + {len(p.End)} * {n}]"

    def matches(self, message: str, patterns: Sequence[p.Pattern], location: Location) -> str:
        tests = []
        for field, value in _matches(patterns):
            if field >= self._fewest_fields:
                at = self._names.name(location)
                tests.append(f"(len({message}) > {field} or bad_fields({len(patterns)}, len({message}), {at}))")
            tests.append(f"{message}[{field}] == {self.value(value).text}")
        return " and ".join(tests) or "True"

    def position(self, queue: str, source: p.Poll | p.Receive) -> str:
        """Source for the position, from 1, of the message that a `??` takes; 0 if there is none."""
        wanted = "".join(f"({field}, {self.value(value).text}), " for field, value in _matches(source.patterns))
        return f"find({queue}, ({wanted}), {self._names.name(source.channel.location)})"

    def has_message(self, source: p.Poll | p.Receive) -> str:
        channel, n = self.channel(source.channel)
        location = source.channel.location
        queue = self._names.fresh()
        found = (
            self.position(queue, source) if source.anywhere else self.matches(f"{queue}[0]", source.patterns, location)
        )
        if self._layout.program.has_rendezvous and (isinstance(source, p.Poll) or source.keeps):
            refusal = f"fail('a rendezvous channel cannot be polled', {self._names.name(location)})"
            channel = f"{n} if capacities[ks[{channel}]] else {refusal}"
        return f"(({queue} := qs[{channel}]) and {found})"

    def _nested(self, expr: p.Expr, as_test: bool) -> Code:
        if self._depth == _DEEPEST:
            context = _CONTEXT + ", m" * (self._layout.program.trace is not None and _reads_message(expr))
            rest = cache(lambda: self._names.define(context, [f"return {self.value(expr).text}"]))
            return unknown(f"{self._names.name(rest)}()({context})")
        self._depth += 1
        try:
            if (test := self._test(expr)) is not None:
                return Code(test if as_test else f"(1 if {test} else 0)", 0, 1)
            return stored(self._number(expr), INT)
        finally:
            self._depth -= 1

    def _test(self, expr: p.Expr) -> str | None:
        """None unless the expression is a truth value by its form."""
        match expr:
            case p.Unary(operator="!"):
                return f"(not {self.test(expr.operand)})"
            case p.Binary(operator="&&" | "||"):
                return f"({self.test(expr.left)} {'and' if expr.operator == '&&' else 'or'} {self.test(expr.right)})"
            case p.Binary() if expr.operator in _COMPARISONS:
                return f"({self.value(expr.left).text} {expr.operator} {self.value(expr.right).text})"
            case p.ChannelQuery(query="empty" | "nempty"):
                return f"({'not ' * (expr.query == 'empty')}qs[{self.channel(expr.channel)[0]}])"
            case p.ChannelQuery(query="full" | "nfull"):
                channel, n = self.channel(expr.channel)
                return f"({'not ' * (expr.query == 'nfull')}0 < len(qs[{channel}]) == capacities[ks[{n}]])"
            case p.Poll():
                return self.has_message(expr)
            case p.IsReserved():
                return f"(0 < {self.owner(self.channel(expr.channel)[0], expr.end)} != pid + 1)"
            case p.Predefined(name="np_"):
                return f"{self._names.name(self._layout.points_labelled('progress'))}.isdisjoint(f[0] for f in ps)"
            case p.ProcessQuery(query="enabled"):
                return f"is_enabled(s, {self.value(expr.pid).text}, pid, t, {self._names.name(expr.location)})"
            case p.Outranked():
                return f"is_outranked(s, {self.place(expr.priority)}, t)"
            case p.RemoteLabel():
                points = {self._layout.point_of[node] for node in expr.process.nodes if node.is_at(expr.label)}
                return self._is_among(expr, frozenset(points))[0]
        return None

    def _number(self, expr: p.Expr) -> Code:
        match expr:
            case p.Constant():
                return _constant(cut(expr.value, INT))
            case p.Ref():
                return Code(self.place(expr), *_bounds(expr.variable.type))
            case p.Unary():
                text, low, high = self.value(expr.operand)
                return Code(f"(-{text})", -high, -low) if expr.operator == "-" else Code(f"(~{text})", ~high, ~low)
            case p.Binary():
                return self._arithmetic(expr, self.value(expr.left), self.value(expr.right))
            case p.Conditional():
                then, otherwise = self.value(expr.then), self.value(expr.otherwise)
                text = f"({then.text} if {self.test(expr.condition)} else {otherwise.text})"
                return Code(text, min(then.low, otherwise.low), max(then.high, otherwise.high))
            case p.ChannelQuery():
                longest = max((kind.capacity for kind in self._layout.channel_types), default=0)
                return Code(f"len(qs[{self.channel(expr.channel)[0]}])", 0, longest)
            case p.Predefined():
                running = f"(len(ps) + (pid is not None and {self._layout.has_claim}))"  # globals are set first
                text = {"_pid": "pid", "_nr_pr": running, "_last": "last", "timeout": "t"}[expr.name]
                return Code(text, 0, p.MAX_PROCESSES + (expr.name == "_nr_pr"))
            case p.RemoteVariable():
                is_live, frame = self._is_among(expr, self._layout.points_of(expr.process))
                return Code(
                    f"({self.place(expr.place, frame)} if {is_live} else 0)", *_bounds(expr.place.variable.type)
                )
            case p.Inspection():
                channel = self.value(expr.channel).text if expr.channel else "0"
                return unknown(f"inspect(s, {self._names.name(expr)}, {channel})")
            case p.Passed():
                return unknown(f"m[{expr.field}]")
            case p.ProcessQuery():
                numbers, i = [node.number for _, node in self._layout.points], self._names.fresh()
                is_live = f"0 <= ({i} := {self.value(expr.pid).text}) < len(ps)"
                if expr.query == "get_priority":
                    return Code(f"(ps[{i}][{PRIORITY}] if {is_live} else 0)", 0, p.MAX_PRIORITY)
                return Code(f"({self._names.name(numbers)}[ps[{i}][0]] if {is_live} else 0)", 0, max(numbers))
        raise AssertionError(expr)

    def _is_among(self, remote: p.RemoteLabel | p.RemoteVariable, points: frozenset[int]) -> tuple[str, str]:
        """Source for whether the process is live and at one of these points, and then for its frame."""
        if remote.pid is None:
            pid = f"first_instance(ps, {self._names.name(self._layout.points_of(remote.process))})"
        else:
            pid = self.value(remote.pid).text
        i = self._names.fresh()
        return f"(0 <= ({i} := {pid}) < len(ps) and ps[{i}][0] in {self._names.name(points)})", f"ps[{i}]"

    def _arithmetic(self, expr: p.Binary, a: Code, b: Code) -> Code:
        operator = expr.operator
        if operator in ("<<", ">>"):
            b = stored(b, p.Type("unsigned", 5))  # as the processors that run SPIN's verifier do
        text = f"({a.text} {operator} {b.text})"
        largest = max(-a.low, a.high)
        match operator:
            case "+":
                return Code(text, a.low + b.low, a.high + b.high)
            case "-":
                return Code(text, a.low - b.high, a.high - b.low)
            case "*":
                corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
                return Code(text, min(corners), max(corners))
            case "/" if a.low >= 0 and b.low > 0:
                return Code(f"({a.text} // {b.text})", 0, a.high)
            case "%" if a.low >= 0 and b.low > 0:
                return Code(text, 0, b.high - 1)
            case "/" | "%":
                function = "divide" if operator == "/" else "remainder"
                return Code(f"{function}({a.text}, {b.text}, {self._names.name(expr.location)})", -largest, largest)
            case "<<":
                return Code(text, min(0, a.low << b.high), max(0, a.high << b.high))
            case ">>":
                return Code(text, min(0, a.low), max(0, a.high))
        if a.low >= 0 and b.low >= 0:
            return Code(text, 0, (1 << max(a.high, b.high).bit_length()) - 1)
        return unknown(text)
