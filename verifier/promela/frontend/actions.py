"""The statements that are one step: assignments, conditions, sends, receives and the like."""

from __future__ import annotations

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Location
from verifier.core.spelling import suggestion
from verifier.promela import program as p
from verifier.promela.frontend.declarations import DeclarationParser
from verifier.promela.frontend.expressions import MISPLACED_RUN
from verifier.promela.frontend.priorities import stated_priority
from verifier.promela.frontend.scopes import PREDEFINED, Use, take_name
from verifier.promela.frontend.storage import Place


def increment(ref: p.Ref, symbol: str = "+") -> p.Assign:
    return p.Assign(((ref, p.Binary(ref.location, symbol, ref, p.Constant(ref.location, 1))),))


def always(location: Location) -> p.Condition:
    return p.Condition(p.Constant(location, 1))


class ActionParser(DeclarationParser):
    def action(self, place: Place | None, start: int) -> p.Statement:
        """`place` is the variable that the statement starts with, if any, and has been read."""
        cursor = self.cursor
        if place:
            return self._action_on(place, start)
        if cursor.accept("assert"):
            return p.Assert(self.expression())
        if cursor.accept("printf"):
            with self.enclosed():
                if len(cursor.token.text) < 2 or cursor.token.text[0] != '"':
                    raise cursor.unexpected("a format in double quotes")
                format_ = cursor.take().text[1:-1]
                return self._print(format_, has_arguments=cursor.accept(","))
        if cursor.accept("printm"):
            with self.enclosed():
                return self._print("%e", has_arguments=True)
        if cursor.accept("set_priority"):
            with self.enclosed():
                pid = self.expression()
                cursor.expect(",")
                return p.SetPriority(pid, self.expression())
        if cursor.peek().text in ("=", "++", "--") and cursor.token.text in PREDEFINED:
            raise InputError(f"`{cursor.token.text}` cannot be changed", cursor.token.location)
        if cursor.accept("_"):
            cursor.expect("=")
            return self._run(None) if self._starts_run() else p.Print((self.expression(),))
        return self._run(None) if self._starts_run() else p.Condition(self.expression())

    def _print(self, format_: str, has_arguments: bool) -> p.Print:
        def argument() -> tuple[p.Expr, str]:
            word, value = self.cursor.token.text, self.expression()
            if isinstance(value, p.Ref):
                return value, value.variable.type.family
            return value, next((family for family, names in self.model.mtypes.items() if word in names.values()), "")

        arguments = self.cursor.separated(argument) if has_arguments else []
        return p.Print(tuple(value for value, _ in arguments), format_, tuple(family for _, family in arguments))

    def _action_on(self, place: Place, start: int) -> p.Statement:
        cursor, symbol = self.cursor, self.cursor.token.text
        if cursor.accept("="):
            return self.assignment(place)
        if cursor.accept("++", "--"):
            return increment(self.target(place), symbol[0])
        if self.continues() and cursor.accept("!", "!!"):
            channel = self.channel(place)
            return p.Send(channel, self.fields(channel, self.argument, Use.SEND), is_sorted=symbol == "!!")
        if cursor.peek().text != "[" and cursor.accept("?", "??"):
            channel, keeps = self.channel(place), cursor.accept("<")
            patterns = self.fields(channel, self.pattern, Use.POLL if keeps else Use.RECEIVE)
            if keeps:
                cursor.expect(">")
            return p.Receive(channel, patterns, anywhere=symbol == "??", keeps=keeps)
        return p.Condition(self.extend(self.value_of(place), start, 1))

    def target(self, place: Place) -> p.Ref:
        ref = place.ref()
        self.model.written.add(ref.variable)
        return ref

    def assignment(self, place: Place) -> p.Statement:
        if not place.structure:
            target = self.target(place)
            return self._run(target) if self._starts_run() else p.Assign(((target, self.expression()),))
        source = self.place()
        if source.structure is not place.structure:
            raise InputError(f"only another `{place.structure.name}` can be assigned here", source.location)
        return p.Assign(tuple(zip(self.targets(place), self.values(source), strict=True)))

    def _starts_run(self) -> bool:
        offset = 0
        while self.cursor.peek(offset).text == "(":
            offset += 1
        return self.cursor.peek(offset).text == "run"

    def _run(self, result: p.Ref | None) -> p.Run:
        cursor, location = self.cursor, self.cursor.token.location
        if cursor.accept("run"):
            name, proctypes = take_name(cursor), self.model.proctypes
            if name.text not in proctypes:
                raise InputError(f"there is no proctype `{name.text}`{suggestion(name.text, proctypes)}", name.location)
            with self.enclosed():
                arguments = [] if cursor.token.text == ")" else cursor.separated(self.argument)
            if self.model.priority:
                arguments.insert(0, [p.Constant(location, stated_priority(cursor))])
            run = p.Run(proctypes[name.text], tuple(value for each in arguments for value in each), result)
            self.model.runs.append((run, name.location))
        else:
            with self.enclosed():
                run = self._run(result)
        if cursor.token.text in self.strengths and self.continues():
            raise Unsupported(MISPLACED_RUN, location)
        return run
