"""Expressions into machine code. No types are inferred: each operator of the library checks its own operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce

from verifier.kernel import tables
from verifier.kernel.assembler import Operand, Routine
from verifier.tla import syntax as s
from verifier.tla.interpreter.actions import arms_of
from verifier.tla.interpreter.facts import Analysis
from verifier.tla.native import actions, binders, primitives
from verifier.tla.native.calls import Calls
from verifier.tla.native.codec import Codec
from verifier.tla.native.kernel import functions, images, lazy, words
from verifier.tla.native.scope import Code, Kind, Mode, Scope
from verifier.tla.native.writer import Writer
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.values import TRUE, Boolean, Value


class Expressions:
    def __init__(self, codec: Codec, writer: Writer, proves_symmetry: bool) -> None:
        self.codec, self.writer, self.out, self.proves_symmetry = codec, writer, writer.out, proves_symmetry
        self.facts = Analysis()
        self.calls = Calls(self)
        self.assigns = Level.ACTION  # the level of the formula whose solutions are being written
        self.constants: list[Routine] = []  # by the numbers that machine code knows them by
        self.warnings: dict[s.Expr, int] = {}
        self.read: set[int] = set()  # the variables whose values the code depends on...
        self.tallied: set[s.Expr] = set()  # ...apart from these mentions, which only update a variable from itself
        self.has_gaps = False  # the interpreter evaluates something for which there is no code, so it may read more
        self._constants: dict[tuple[s.Expr, Mode], tuple[Code, bool] | None] = {}
        self._literals: dict[int, tuple[Value, Code]] = {}
        self._bare: s.Expr | None = None

    def literal(self, value: Value) -> Code:
        if isinstance(value, Boolean):
            return Code(int(value is TRUE), Kind.TRUTH)
        if id(value) not in self._literals:  # by identity, since a log takes long to hash
            self._literals[id(value)] = value, Code(self.codec.encode(value))
        return self._literals[id(value)][1]

    def warning(self, expr: s.Expr) -> int:
        return self.warnings.setdefault(expr, len(self.warnings))

    # Kinds

    def convert(self, code: Code, kind: Kind) -> Operand:
        operand, writer = code.operand, self.writer
        if code.kind is kind or (code.kind, kind) == (Kind.VALUE, Kind.LAZY):
            return operand
        if code.kind is Kind.TRUTH:
            if isinstance(operand, int):
                return words.TRUE if operand else words.FALSE
            return self.out.select(operand, words.TRUE, words.FALSE)
        if code.kind is Kind.RANGE:
            listed = writer.pure(words.interval if kind is Kind.VALUE else lazy.range_of, operand, code.high)
            return self.convert(Code(listed), kind)
        return writer.pure(words.truth if kind is Kind.TRUTH else lazy.force, operand)

    def in_one_operand(self, code: Code) -> Code:
        return self.as_lazy(self.convert(code, Kind.LAZY)) if code.kind is Kind.RANGE else code

    def as_lazy(self, operand: Operand) -> Code:
        """Code for a word that may be lazy, unless it is a constant that is not."""
        is_listed = isinstance(operand, int) and not self.writer.pure(words.is_lazy, operand)
        return Code(operand, Kind.VALUE if is_listed else Kind.LAZY)

    def word(self, expr: s.Expr, scope: Scope, kind: Kind = Kind.VALUE) -> Operand:
        return self.convert(self.value(expr, scope), kind)

    def truth(self, expr: s.Expr, scope: Scope, mode: Mode = Mode.PLAIN) -> Operand:
        return self.convert(self.value(expr, scope, mode), Kind.TRUTH)

    # Values

    def value(self, expr: s.Expr, scope: Scope, mode: Mode = Mode.PLAIN) -> Code:
        if isinstance(expr, s.Literal):
            return self.literal(expr.value)
        facts = self.facts.of(expr)
        if facts.level is Level.CONSTANT and not facts.free and (found := self._constant(expr, mode)):
            code, is_folded = found
            return code if is_folded else Code(self._once(code.operand), code.kind)
        return self._dispatch(expr, scope, mode)

    def folded(self, expr: s.Expr) -> Code | None:
        """The value of a constant expression, if it is known now."""
        facts = self.facts.of(expr)
        found = self._constant(expr, Mode.PLAIN) if facts.level is Level.CONSTANT and not facts.free else None
        return found[0] if found and found[1] else None

    def bare(self, expr: s.Expr, scope: Scope, mode: Mode = Mode.PLAIN) -> Code:
        """The value of a whole routine, which needs no second memo."""
        self._bare = expr
        return self.value(expr, scope, mode)

    def _constant(self, expr: s.Expr, mode: Mode) -> tuple[Code, bool] | None:
        """Its value, or else its number. None while it is being written, for an operator that recurs to here."""
        while isinstance(expr, s.Call) and not expr.arguments and not expr.definition.is_recursive:
            expr = expr.definition.body
        if isinstance(expr, s.Literal):
            return self.literal(expr.value), True
        key = expr, mode if self.calls.depends_on_mode(expr, {}, mode) else Mode.PLAIN
        if key not in self._constants:
            self._constants[key], self._bare = None, expr
            with self.writer.routine() as routine:
                code = self._dispatch(expr, Scope({}), key[1])
                is_folded = not routine.body
                if not is_folded:
                    code = self.in_one_operand(code)
                    self.out.leave(code.operand)
            if is_folded:
                del self.out.routines[routine]
            else:
                routine.is_exported, code = True, Code(len(self.constants), code.kind)
                self.constants.append(routine)
            self._constants[key] = code, is_folded
        return self._constants[key]

    def _once(self, number: Operand) -> Operand:
        key = images.constant, number
        if key not in self.writer.known:
            self.writer.known[key] = self.out.call(images.constant, number)
        result: Operand = self.writer.known[key]
        return result

    def _dispatch(self, expr: s.Expr, scope: Scope, mode: Mode) -> Code:
        is_bare, self._bare = self._bare is expr, None
        match expr:
            case s.VariableRef():
                if expr not in self.tallied:
                    self.read.add(expr.variable.index)
                return Code(scope.now.words.get(expr.variable.index) or self.writer.refusal())
            case s.Call() | s.ParameterRef():
                meaning = self.calls.meaning(expr, scope.names)
                if isinstance(meaning, Code):
                    return meaning
                return self.calls.call(
                    meaning, [self.calls.by_name(x, scope.names) for x in expr.arguments], scope, mode
                )
            case s.Case() | s.Builtin(op=Op.IF):
                return self._conditional(*arms_of(expr), scope, Mode.PLAIN if mode is Mode.APPLIED else mode)
            case s.Builtin(op=Op.AND | Op.OR | Op.IMPLIES):
                return Code(self._junction(expr, scope, mode), Kind.TRUTH)
            case s.Quantified() | s.RecursiveFunction() | s.Builtin(op=Op.FOLD_SET | Op.SELECT_SEQ):
                write = partial(binders.translate, self, expr, scope, mode)
                return write() if is_bare or not binders.has_loop(self, expr, mode) else self.tabled(write)
            case s.Builtin(op=Op.UNION, arguments=(s.Quantified(binder=Binder.MAP),)):
                write = partial(binders.translate, self, expr, scope, mode)
                return write() if is_bare else self.tabled(write)
            case s.Builtin():
                return primitives.translate(self, expr, scope)
            case s.Let() | s.Labelled():
                self._bare = expr.body if is_bare else None
                inner = self.calls.declare(expr.definitions, scope) if isinstance(expr, s.Let) else scope
                return self.value(expr.body, inner, mode)
            case s.Record():
                return primitives.record(self, expr, scope)
            case s.Except():
                whole, keys = self.word(expr.function, scope), [self.word(key, scope) for key in expr.path]
                return Code(self._updated(whole, keys, expr, scope))
            case s.Mapped() if expr.variable in scope.now.frees:
                return Code(scope.now.words.get(expr.variable) or self.writer.refusal())
            case s.Mapped():
                return Code(self.word(expr.value, scope))
            case s.Subscripted():
                return self.value(expr.expanded(), scope, mode)
            case s.Enabled():
                write = partial(actions.enabled, self, expr, scope)
                return write() if is_bare else self.tabled(write)
        return Code(self.writer.refusal())

    def tabled(self, write: Callable[[], Code]) -> Code:
        """Computes in a routine of its own, with a memo. What is known here already becomes the key."""
        with self.writer.remembered(known=self.writer.known) as routine:
            code = self.in_one_operand(write())
            self.writer.give(code.operand)
        return Code(self.out.enter(routine), code.kind)

    def require(self, expr: s.Expr, scope: Scope, mode: Mode, otherwise: str) -> bool:
        """Jumps unless the expression is true. Returns False if it never is."""
        if isinstance(expr, s.Builtin) and expr.op is Op.AND:
            return all(self.require(each, scope, mode, otherwise) for each in expr.arguments)
        truth = self.truth(expr, scope, mode)
        self.out.jump_if(truth, otherwise, truth=False)
        return truth != 0

    def _junction(self, expr: s.Builtin, scope: Scope, mode: Mode) -> Operand:
        out, mode = self.out, Mode.PLAIN if mode is Mode.APPLIED else mode
        tests: list[Callable[[], Operand]] = [partial(self.truth, each, scope, mode) for each in expr.arguments]
        if expr.op is Op.IMPLIES:
            tests[0] = lambda: self.writer.negated(self.truth(expr.arguments[0], scope))
        decisive = int(expr.op is not Op.AND)
        if expr.op is Op.OR and mode is Mode.GUARD:
            truths = [each for test in tests if (each := test()) != 0] or [0]
            return reduce(partial(out.binary, "or"), truths)
        truth: Operand = 1 - decisive
        while tests and truth == 1 - decisive:
            truth = tests.pop(0)()
        if not tests or truth == decisive:
            return truth
        result = out.cell(decisive)
        with self.writer.skippable() as end:
            for test in tests:
                out.jump_if(truth, end, truth=bool(decisive))
                truth = test()
            out.put(result, truth)
        return out.get(result)

    def _conditional(
        self, arms: Sequence[tuple[s.Expr, s.Expr]], other: s.Expr | None, scope: Scope, mode: Mode
    ) -> Code:
        out, writer = self.out, self.writer
        truth = self.truth(arms[0][0], scope) if arms else 0
        if isinstance(truth, int):
            if arms and not truth:
                return self._conditional(arms[1:], other, scope, mode)
            return (
                self.value(taken, scope, mode) if (taken := arms[0][1] if arms else other) else Code(writer.refusal())
            )
        outcomes: list[tuple[Code, str]] = []  # the kind of the whole is known only after all of them

        def write_arm(value: s.Expr) -> None:
            outcomes.append((self.in_one_operand(self.value(value, scope, mode)), out.label()))
            out.jump(outcomes[-1][1])

        with writer.branch():
            for index, (condition, value) in enumerate(arms):
                truth = self.truth(condition, scope) if index else truth
                with writer.skippable() as onward:
                    out.jump_if(truth, onward, truth=False)
                    write_arm(value)
            if other:
                write_arm(other)
            else:
                out.leave(writer.refusal())
        kinds = {code.kind for code, _ in outcomes}
        kind = kinds.pop() if len(kinds) == 1 else Kind.LAZY if Kind.LAZY in kinds else Kind.VALUE
        result, end = out.cell(), out.label()
        for code, label in outcomes:
            out.place(label)
            out.put(result, self.convert(code, kind))
            out.jump(end)
        out.place(end)
        return Code(out.get(result), kind)

    def _updated(self, function: Operand, keys: Sequence[Operand], expr: s.Except, scope: Scope) -> Operand:
        if not keys:
            return self.word(expr.value, scope.bind({expr.old: Code(function)}))
        out = self.out
        index, result = (
            out.call(functions.position_to_change, function, keys[0], self.warning(expr)),
            out.cell(function),
        )
        with self.writer.skippable() as end:
            out.jump_if(out.compare("slt", index, 0), end)
            is_read = len(keys) > 1 or expr.old in self.facts.of(expr.value).free
            new = self._updated(out.call(tables.item, function, index) if is_read else 0, keys[1:], expr, scope)
            out.put(result, out.call(functions.replace, function, index, new))
        return out.get(result)
