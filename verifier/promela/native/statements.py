"""The pieces of code for statements, and for the tests of properties."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence

from verifier.kernel.assembler import Operand
from verifier.kernel.language import I16, I64, U8
from verifier.promela import program as p
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.interpreter.layout import size
from verifier.promela.meanings import AnyOf, Meaning, RunsClaim
from verifier.promela.native.expressions import Expressions, Tables
from verifier.promela.native.kernel import channels, options, program
from verifier.promela.native.kernel.program import HAS_CLAIM, HOLDER, PROCESSES
from verifier.promela.native.pieces import Pieces, form_of
from verifier.promela.properties import AtLabel, BuiltIn, Evaluates, Held, Stuck
from verifier.promela.reads import subexpressions, traced_by, written


def _sees_own_stores(parts: object) -> bool:
    """Whether these could read their process's frame from outside, where the interpreter shows it unchanged."""
    return any(isinstance(part, p.RemoteVariable | p.ProcessQuery) for part in subexpressions([parts]))


def _elements(variable: p.Variable) -> Iterable[p.Ref]:
    for number in range(size(variable)):
        indices = []
        for length in reversed(variable.dimensions):
            number, index = divmod(number, length)
            indices.append(p.Constant(variable.location, index))
        yield p.Ref(variable.location, variable, tuple(reversed(indices)))


class Statements:
    """Each method returns the address of a piece, or 0 where none is needed."""

    def __init__(self, machine: PromelaMachine, pieces: Pieces, tables: Tables) -> None:
        self._machine, self._pieces, self._tables, self._out = machine, pieces, tables, pieces.out

    def _piece(self, key: Hashable, write: Callable[[Expressions], Operand | None]) -> int:
        return self._pieces.add(key, lambda context: write(Expressions(self._out, self._tables, context)))

    def value(self, expr: p.Expr) -> int:
        return self._piece(("value", form_of(expr)), lambda code: code.value(expr))

    def any_of(self, tests: Sequence[p.Expr]) -> int:
        """Gives 1 or 0."""

        def write(code: Expressions) -> Operand:
            if len(tests) == 1 and isinstance(tests[0], p.Binary) and tests[0].operator in ("==", "!=", "<", ">"):
                return code.value(tests[0])
            found = self._out.label()
            for test in tests:
                code.branch(test, found, True)
            self._out.leave(0)
            self._out.place(found)
            return 1

        return self._piece(("any", form_of(tuple(tests))), write) if tests else 0

    def guard(self, statement: p.Statement) -> int:
        is_open = not isinstance(statement, p.Condition) or (
            isinstance(statement.test, p.Constant) and statement.test.value == 1
        )
        return self.any_of([statement.test]) if isinstance(statement, p.Condition) and not is_open else 0

    def values(self, statement: p.Statement) -> int:
        """Writes what a send or a `run` passes, or what a receive matches."""
        if isinstance(statement, p.Send | p.Run):
            values = statement.values if isinstance(statement, p.Send) else statement.arguments
            return self._piece(
                ("values", form_of(values)),
                lambda code: code.write_all([*map(code.value, values)], code.field("message")),
            )
        if isinstance(statement, p.Receive) and any(isinstance(each, p.Match) for each in statement.patterns):
            matched = tuple(each if isinstance(each, p.Match) else None for each in statement.patterns)
            return self._piece(
                ("matches", form_of(matched)), lambda code: code.write_all(code.matched(matched), code.field("wanted"))
            )
        return 0

    def effect(self, statement: p.Statement) -> int:
        if isinstance(statement, p.Print):
            has_effect = any(not isinstance(each, p.Constant) for each in statement.arguments)
        else:
            has_effect = isinstance(statement, p.Assert | p.SetPriority) or bool(written(statement))
        return (
            self._piece(("effect", form_of(statement)), lambda code: self._effect(code, statement)) if has_effect else 0
        )

    def _effect(self, code: Expressions, statement: p.Statement) -> None:
        out, places = self._out, written(statement)
        if len(places) + isinstance(statement, p.Run) > 1 and _sees_own_stores(statement):
            out.jump(code.context.undefined)
        if traced := traced_by(statement):
            self._effect(code, traced)
        match statement:
            case p.SetPriority():
                out.call(
                    program.set_priority, code.context.state, code.value(statement.pid), code.value(statement.priority)
                )
            case p.Assign():
                for place, value in statement.parts:
                    code.store(place, code.value(value))
            case p.Assert():
                code.branch(statement.test, end := out.label(), True)
                out.call(options.check_assertion, code.context.state)
                out.place(end)
            case p.Print():
                for argument in statement.arguments:
                    code.value(argument)
            case p.Receive():
                self._store_message(code, statement.patterns)
            case p.Run():
                code.store(places[0], out.binary("sub", out.load(U8, code.context.state), 1))

    def _store_message(self, code: Expressions, patterns: Iterable[p.Pattern]) -> None:
        message = code.field("message")
        for index, pattern in enumerate(patterns):
            if isinstance(pattern, p.Ref):
                code.store(pattern, self._out.load(I64, message, 8 * index))

    def setup(self, proctype: p.Proctype) -> int:
        def write(code: Expressions) -> None:
            out, process = self._out, code.context.process
            if _sees_own_stores(proctype.setup):
                out.jump(code.context.undefined)
            self._store_message(code, (element for each in proctype.parameters for element in _elements(each)))
            for step in proctype.setup:
                if isinstance(step, p.Assign):
                    self._effect(code, step)
                elif isinstance(step, p.NewChannel):
                    code.store(step.place, out.call(channels.new_channel, process))
                else:
                    index = self._machine.layout.reservations.index(step)
                    out.call(channels.reserve_end, process, code.value(step.channel), step.end, index)

        return self._piece(proctype, write)

    def test(self, meaning: Meaning) -> int:
        return self._piece(
            ("test", id(meaning) if isinstance(meaning, AnyOf) else meaning), lambda code: self._truth(code, meaning)
        )

    def _truth(self, code: Expressions, meaning: Meaning) -> Operand:
        out, state = self._out, code.context.state
        match meaning:
            case AnyOf():

                def decide(found: str) -> None:
                    for case, truth in meaning.cases:
                        out.jump_if(self._truth(code, case), found, truth)

                return code.either(decide, lambda: 0, lambda: 1)
            case p.Expr():
                return out.compare("ne", code.value(meaning), 0)
            case Evaluates():
                truth = self._truth(code, meaning.expr)
                return 0 if meaning.to_error else truth
            case AtLabel():
                return code.is_anyone_at(lambda _, node: node.has_label(meaning.prefix))
            case Held():
                return out.compare("ne", out.load(I16, state, HOLDER), 0)
            case RunsClaim():
                return out.load(U8, state, HAS_CLAIM)
            case Stuck():
                return out.call(options.is_stuttering)
            case BuiltIn.RESERVATIONS:
                return out.call(options.require_reservations, state)
        assert meaning is BuiltIn.DEADLOCK
        valid, point_of = self._machine.valid_ends, self._machine.layout.point_of
        may_end = out.compare("eq", code.is_anyone_at(lambda _, node: point_of[node] not in valid), 0)
        if trace := self._machine.layout.program.trace:
            none_is_left = out.compare("eq", out.load(U8, state, PROCESSES), 0)
            return out.binary("and", may_end, out.binary("or", none_is_left, self._truth(code, trace.may_end)))
        return may_end
