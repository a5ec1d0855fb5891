"""Expressions and stores as machine code. A value is C's `int`, held in 64 bits."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from verifier.kernel import threads
from verifier.kernel.assembler import Assembler, Operand
from verifier.kernel.language import I16, I32, I64, U8, U16, View
from verifier.kernel.memory import Memory
from verifier.promela import program as p
from verifier.promela.interpreter.expressions import INT
from verifier.promela.interpreter.runtime import cut
from verifier.promela.native.kernel import channels, options, program
from verifier.promela.native.kernel.program import HAS_CLAIM, LAST, PROCESSES, Process
from verifier.promela.native.layout import Layout, bytes_of, variable_packer
from verifier.promela.native.pieces import Context
from verifier.promela.properties import PROGRESS

_COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "sdiv", "%": "srem", "<<": "shl", ">>": "ashr"}
_BITWISE = {"&": "and", "|": "or", "^": "xor"}
_FOLDED: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def _view(kind: p.Type) -> View:
    return {1: U8, 2: I16 if kind.signed else U16, 4: I32}[bytes_of(kind)]


class Tables:
    """The constant data that generated code reads."""

    def __init__(self, layout: Layout, memory: Memory) -> None:
        self.layout, self._memory = layout, memory
        self.constant, self._marking = cache(self._constant), cache(memory.holding)

    def _constant(self, variable: p.Variable) -> int:
        return self._memory.holding(variable_packer(variable).pack(*self.layout.constants[variable]))

    def points(self, is_marked: Callable[[p.Proctype, p.Node], object]) -> int:
        """A byte for each point."""
        return self._marking(bytes(bool(is_marked(*point)) for point in self.layout.points))


class Expressions:
    """Writes within one piece."""

    def __init__(self, out: Assembler, tables: Tables, context: Context) -> None:
        self.out, self.tables, self.context, self._layout = out, tables, context, tables.layout

    def field(self, name: str) -> Operand:
        return self.out.load(I64, self.context.process, Process.FIELDS[name].offset)

    def branch(self, expr: p.Expr, label: str, truth: bool) -> None:
        """Goes to the label if the expression has this truth."""
        match expr:
            case p.Unary(operator="!"):
                self.branch(expr.operand, label, not truth)
            case p.Binary(operator="&&" | "||") if (expr.operator == "||") == truth:
                self.branch(expr.left, label, truth)
                self.branch(expr.right, label, truth)
            case p.Binary(operator="&&" | "||"):
                end = self.out.label()
                self.branch(expr.left, end, not truth)
                self.branch(expr.right, label, truth)
                self.out.place(end)
            case _:
                self.out.jump_if(self.value(expr), label, truth)

    def either(
        self, decide: Callable[[str], object], then: Callable[[], Operand], otherwise: Callable[[], Operand]
    ) -> Operand:
        """`decide` goes to its label where the value is to be `otherwise`."""
        out = self.out
        result, other, end = out.cell(), out.label(), out.label()
        decide(other)
        out.put(result, then())
        out.jump(end)
        out.place(other)
        out.put(result, otherwise())
        out.place(end)
        return out.get(result)

    def value(self, expr: p.Expr) -> Operand:
        out, (state, _, process, _) = self.out, self.context
        match expr:
            case p.Constant():
                return cut(expr.value, INT)
            case p.Ref():
                return self._read(expr, self.context.frame)
            case p.Unary(operator="!"):
                return out.compare("eq", self.value(expr.operand), 0)
            case p.Unary(operator="-"):
                return self._arithmetic("-", 0, self.value(expr.operand))
            case p.Unary():
                return out.binary("xor", self.value(expr.operand), -1)
            case p.Binary(operator="&&" | "||"):
                return self.either(lambda label: self.branch(expr, label, False), lambda: 1, lambda: 0)
            case p.Binary():
                return self._arithmetic(expr.operator, self.value(expr.left), self.value(expr.right))
            case p.Conditional():
                arms = (lambda: self.value(expr.then)), (lambda: self.value(expr.otherwise))
                return self.either(lambda label: self.branch(expr.condition, label, False), *arms)
            case p.ChannelQuery():
                asked = channels.is_full if expr.query.endswith("full") else channels.length
                found = out.call(asked, process, self.value(expr.channel))
                if expr.query in ("len", "full"):
                    return found
                return out.compare("ne" if expr.query == "nempty" else "eq", found, 0)
            case p.Poll():
                return self._poll(expr)
            case p.IsReserved():
                return out.call(channels.is_reserved, process, self.value(expr.channel), expr.end)
            case p.Predefined():
                return self._predefined(expr.name)
            case p.ProcessQuery(query="enabled"):
                return out.call(options.is_enabled, process, self.value(expr.pid))
            case p.Outranked():
                return out.call(options.is_outranked, process, self.value(expr.priority))
            case p.Passed():
                return out.load(I64, self.field("message"), 8 * expr.field)
            case p.ProcessQuery(query="get_priority"):
                return out.call(program.get_priority, state, self.value(expr.pid))
            case p.ProcessQuery():
                return out.call(program.pc_value, state, self.value(expr.pid))
            case p.RemoteLabel():
                points = self.tables.points(lambda proctype, node: proctype is expr.process and node.is_at(expr.label))
                return out.call(program.is_at, state, self._pid(expr), points)
            case p.RemoteVariable():
                proctype = self._layout.program.proctypes.index(expr.process)
                frame = out.call(program.live_frame, state, self._pid(expr), proctype)
                return self.either(
                    lambda label: out.jump_if(frame, label, False), lambda: self._read(expr.place, frame), lambda: 0
                )
        raise AssertionError(expr)

    def is_anyone_at(self, is_marked: Callable[[p.Proctype, p.Node], object]) -> Operand:
        return self.out.compare(
            "sge", self.out.call(program.first_at, self.context.state, self.tables.points(is_marked)), 0
        )

    def _pid(self, remote: p.RemoteLabel | p.RemoteVariable) -> Operand:
        if remote.pid:
            return self.value(remote.pid)
        points = self.tables.points(lambda proctype, _: proctype is remote.process)
        return self.out.call(program.first_at, self.context.state, points)

    def _predefined(self, name: str) -> Operand:
        out, state = self.out, self.context.state
        match name:
            case "_nr_pr":
                return out.binary("add", out.load(U8, state, PROCESSES), out.load(U8, state, HAS_CLAIM))
            case "_last":
                return out.load(U8, state, LAST)
            case "np_":
                return out.compare("eq", self.is_anyone_at(lambda _, node: node.has_label(PROGRESS.prefix)), 0)
        return self.field(name.removeprefix("_"))

    def _arithmetic(self, sign: str, a: Operand, b: Operand) -> Operand:
        out = self.out
        if sign in _COMPARISONS:
            return out.compare(_COMPARISONS[sign], a, b)
        if sign in _BITWISE:
            return out.binary(_BITWISE[sign], a, b)
        if sign in _FOLDED and isinstance(a, int) and isinstance(b, int):
            return cut(_FOLDED[sign](a, b), INT)
        if sign in ("<<", ">>"):
            b = b & 31 if isinstance(b, int) else out.binary("and", b, 31)
        elif sign in ("/", "%"):
            out.jump_if(b, self.context.undefined, truth=False)
        result = out.binary(_ARITHMETIC[sign], a, b)
        if sign in ("%", ">>"):
            return result
        return out.value(f"sext i32 {out.value(f'trunc i64 {result.name} to i32').name} to i64")

    def matched(self, patterns: Sequence[p.Pattern]) -> list[Operand]:
        return [self.value(each.value) if isinstance(each, p.Match) else channels.ANY for each in patterns]

    def write_all(self, values: Iterable[Operand], buffer: Operand) -> None:
        for index, value in enumerate(values):
            self.out.store(I64, buffer, 8 * index, value)

    def _poll(self, poll: p.Poll) -> Operand:
        """Like the interpreter, it evaluates the patterns only if there is a message."""
        out, process, number = self.out, self.context.process, self.value(poll.channel)

        def find(patterns: Sequence[p.Pattern]) -> Operand:
            values = self.matched(patterns)
            self.write_all(values, wanted := out.call(threads.reserve, 8 * len(values)))
            return out.call(channels.poll, process, number, wanted, len(values), poll.anywhere)

        if all(isinstance(each.value, p.Constant) for each in poll.patterns if isinstance(each, p.Match)):
            return find(poll.patterns)
        return self.either(lambda label: out.jump_if(find(()), label, False), lambda: find(poll.patterns), lambda: 0)

    # Variables

    def _element(self, ref: p.Ref) -> tuple[Operand | None, int]:
        """The offset of an element in its variable: the part that is computed, and the part that is known."""
        out, computed, known, stride = self.out, None, 0, bytes_of(ref.variable.type)
        for index, length in reversed(list(zip(map(self.value, ref.indices), ref.variable.dimensions, strict=True))):
            if not isinstance(index, int):
                out.jump_if(out.compare("uge", index, length), self.context.undefined)
                term = index if stride == 1 else out.binary("mul", index, stride)
                computed = out.binary("add", computed, term) if computed else term
            elif 0 <= index < length:
                known += index * stride
            else:
                out.jump(self.context.undefined)
            stride *= length
        return computed, known

    def _address(self, ref: p.Ref, frame: Operand) -> tuple[Operand, int] | None:
        """None for a variable that is not stored, once its indices are checked."""
        (computed, known), variable = self._element(ref), ref.variable
        if variable in self._layout.constants:
            base: Operand = self.tables.constant(variable)
        elif variable in self._layout.offsets:
            base, known = self.context.state if variable.is_global else frame, known + self._layout.offsets[variable]
        else:
            return None
        return self.out.binary("add", base, computed) if computed else base, known

    def _read(self, ref: p.Ref, frame: Operand) -> Operand:
        view, address = _view(ref.variable.type), self._address(ref, frame)
        if address is None:
            return 0
        base, offset = address
        return view[base + offset] if isinstance(base, int) else self.out.load(view, base, offset)

    def store(self, place: p.Ref, value: Operand) -> None:
        kind = place.variable.type
        if address := self._address(place, self.context.frame):
            mask = (1 << kind.bits) - 1
            if kind.bits % 8 or kind.bits == 24:
                value = value & mask if isinstance(value, int) else self.out.binary("and", value, mask)
            self.out.store(_view(kind), *address, value)
