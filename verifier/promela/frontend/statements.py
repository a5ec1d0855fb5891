"""The body of a process or a claim: sequences, control flow and inlines."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Location, remark_at
from verifier.promela import program as p
from verifier.promela.frontend import mistakes
from verifier.promela.frontend.actions import ActionParser, always
from verifier.promela.frontend.elements import Block, Body, Choice, Element, Goto, Jump, Scope, Step, Unless
from verifier.promela.frontend.inlines import expand_call
from verifier.promela.frontend.loops import counting_loop, selection
from verifier.promela.frontend.scopes import Frame, Message, Model, Use, take_name
from verifier.promela.frontend.storage import BASIC_TYPES, Declarator, Place
from verifier.promela.frontend.tokens import Cursor, Token

_CLOSERS = ("}", "::", "fi", "od", "")
_ENDS = {"xr": p.End.RECEIVING, "xs": p.End.SENDING}
_HOLDS = {"atomic": p.Hold.ATOMIC, "d_step": p.Hold.D_STEP}


class BodyParser(ActionParser):
    def __init__(self, cursor: Cursor, model: Model, frame: Frame, is_claim: bool = False) -> None:
        super().__init__(cursor, model, frame)
        self._is_claim = is_claim
        self._labels: dict[str, dict[Scope, Element]] = {}
        self._scope: Scope = ()
        self._block_numbers = count()
        self._calls: list[tuple[str, Place | None]] = []  # the open inlines, each with where its result goes
        self._has_started = False  # declarations are steps from the first statement on

    def body(self) -> Body:
        self.cursor.expect("{")
        elements = self._sequence(may_be_empty=True)
        return Body(elements, Element(self.cursor.expect("}").location), self._labels)

    def _sequence(self, may_be_empty: bool = False) -> list[Element]:
        cursor = self.cursor
        elements: list[Element] = []
        while True:
            while cursor.accept(";", "->"):
                pass
            if cursor.token.text in _CLOSERS:
                break
            if self.starts_declaration(cursor.token):
                self._declaration(elements)
            elif cursor.token.text in _ENDS:
                self.frame.reservations += cursor.separated(partial(self._reservation, cursor.take().text))
            else:
                self._guarded_statement(elements)
            is_separated = cursor.token.starts_line or cursor.peek(-1).text in ("}", "else", "fi", "od", ",")
            is_separated |= bool(elements) and isinstance(elements[-1], Block)  # an inline's call ends in its brace
            if not is_separated and cursor.token.text not in (";", "->", *_CLOSERS):
                raise cursor.unexpected("`;` or a new line after the statement", mistakes.after_statement(cursor))
        if not elements and not may_be_empty:
            raise cursor.unexpected("a statement")
        return elements

    def _reservation(self, keyword: str) -> p.Reserve:
        start = self.cursor.position
        return p.Reserve(self.channel(self.place()), _ENDS[keyword], f"{keyword} {self.cursor.text_since(start)}")

    def _declaration(self, elements: list[Element]) -> None:
        cursor, start = self.cursor, self.cursor.position
        if self.starts_mtypes():
            raise InputError("mtype names must be declared outside any process", cursor.token.location)
        if self._is_claim:
            raise Unsupported("a never claim cannot declare variables", cursor.token.location)
        for declarator in self.declarators():
            place, initial = self.frame.declare(declarator), declarator.initial
            if not self._has_started or isinstance(initial, p.ChannelType):
                self.frame.setup += place.initialisation()
            elif place.structure:
                # SPIN sets the fields once, when it creates the process.
                self.frame.setup += place.initialisation()
                elements.append(self._step(always(place.location), start))
            else:
                if place.is_array:
                    self._check_late_array(place, initial)
                zero = p.Constant(place.location, 0)
                target = (place.at(zero) if place.is_array else place).ref()
                elements.append(self._step(p.Assign(((target, initial[0] if initial else zero),)), start))

    def _check_late_array(self, array: Place, initial: tuple[p.Expr, ...]) -> None:
        subject = f"the array `{array.declarator.name}` is declared after a statement"
        if not all(isinstance(value, p.Constant) and value.value == 0 for value in initial):
            raise Unsupported(
                f"{subject}, where versions of SPIN disagree on its initial values; declare it before any statement",
                array.location,
            )
        self.model.notes.append(
            remark_at(array.location, f"{subject}, so, as in SPIN, that resets only its first element")
        )

    def _step(self, statement: p.Statement, start: int) -> Step:
        location = self.cursor.location_since(start)
        if self._is_claim and not isinstance(statement, p.Condition | p.Assert | p.Print):
            raise Unsupported("a never claim that changes the state is not supported", location)
        return Step(location, statement, self.cursor.text_since(start))

    def _guarded_statement(self, elements: list[Element]) -> None:
        """A statement with the escapes that follow it."""
        self._has_started = True
        self._statement(elements)
        while self.cursor.accept("unless"):
            main = elements.pop()
            escape: list[Element] = []
            self._statement(escape)
            escape = _unwrapped(escape)
            if isinstance(main, Block) and main.labels:
                if main.hold is p.Hold.D_STEP:
                    raise Unsupported("`unless` after a labelled `d_step` is not supported", main.location)
                # The labels stay on a plain block around the whole statement.
                main.body = [Unless(main.location, _unwrapped([Block(main.location, main.body, main.hold)]), escape)]
                main.hold = p.Hold.NOTHING
                elements.append(main)
            else:
                body = _unwrapped([main])
                elements.append(Unless(main.location, body, escape, is_braced=body[0] is not main))

    def _statement(self, elements: list[Element]) -> None:
        """Appends the statement. The start of a `for` or a `select` comes before it, and before its labels."""
        cursor = self.cursor
        labels: list[Token] = []
        while cursor.peek().text == ":" and cursor.token.is_word and not self._starts_remote_variable():
            if self.starts_declaration(cursor.token):
                break
            labels.append(take_name(cursor))
            cursor.take()
        if labels and self.starts_declaration(cursor.token):
            raise InputError("a label cannot stand before a declaration", labels[-1].location)
        if labels and cursor.token.text in (";", "->", *_CLOSERS):
            elements.append(Step(labels[-1].location, always(labels[-1].location), "skip"))
        else:
            with self.limits.nested(cursor.token.location):
                elements += self._unlabelled()
        for label in labels:
            scopes = self._labels.setdefault(label.text, {})
            if self._scope in scopes:
                raise InputError(
                    f"the label `{label.text}` is already used, at {scopes[self._scope].location}", label.location
                )
            scopes[self._scope] = elements[-1]
            elements[-1].labels.append(label.text)

    def _starts_remote_variable(self) -> bool:
        process = self.model.proctypes.get(self.cursor.token.text)
        return process in self.model.frames and self.cursor.peek(2).text in self.model.frames[process].declared

    def _unlabelled(self) -> list[Element]:
        cursor, start = self.cursor, self.cursor.position
        word, location = cursor.token.text, cursor.token.site or cursor.token.location
        if cursor.accept("if", "do"):
            return [self._choice(word, location)]
        if cursor.accept(*_HOLDS) or word == "{":
            return [self._held_block(location, _HOLDS.get(word, p.Hold.NOTHING))]
        if cursor.accept("for", "select"):
            if self._is_claim:
                raise Unsupported(f"`{word}` in a never claim is not supported", location)
            return self._for(start) if word == "for" else self._select_value(start)
        if cursor.accept("else"):
            return [Step(location, always(location), word, is_else=True)]
        if cursor.accept("break"):
            return [Jump(location, word)]
        if cursor.accept("goto"):
            label = take_name(cursor).text
            return [Goto(cursor.location_since(start), f"goto {label}", label, self._scope)]
        if cursor.accept("return"):
            result = self._calls[-1][1] if self._calls else None
            if result is None:
                raise InputError(mistakes.RETURN, location)
            return [self._step(self.assignment(result), start)]
        if word in self.model.inlines:
            return [self._call(None)]
        place = self.place() if self.find(word) else None
        if place and cursor.token.text == "=" and cursor.peek().text in self.model.inlines:
            cursor.take()
            return [self._call(place)]
        return [self._step(self.action(place, start), start)]

    def _choice(self, word: str, location: Location) -> Choice:
        options = []
        while self.cursor.accept("::"):
            options.append(self._sequence())
        if not options:
            raise mistakes.missing_options(self.cursor, word)
        if not self.cursor.accept(word[::-1]):
            raise self.cursor.unexpected(f"`{word[::-1]}` to close the `{word}` of line {location.line}")
        return Choice(location, options, repeats=word == "do")

    @contextmanager
    def _new_scope(self) -> Iterator[None]:
        self._scope += (next(self._block_numbers),)
        self.frame.blocks.append({})
        yield
        self.frame.blocks.pop()
        self._scope = self._scope[:-1]

    def _block(self) -> list[Element]:
        self.cursor.expect("{")
        with self._new_scope():
            elements = self._sequence()
        self.cursor.expect("}")
        return elements

    def _held_block(self, location: Location, hold: p.Hold) -> Block:
        uses = self.model.pc_values
        before, block = len(uses), Block(location, self._block(), hold)
        if hold is p.Hold.D_STEP and uses[before:]:  # SPIN has no control points in there
            raise Unsupported("`pc_value` inside a `d_step` is not supported", uses[before])
        return block

    def _call(self, result: Place | None) -> Block:
        caller, name = self.cursor, self.cursor.token
        if any(name.text == called for called, _ in self._calls):
            raise InputError(f"the inline `{name.text}` calls itself", name.location)
        self.cursor = Cursor(expand_call(caller, self.model.inlines[name.text], self.limits), name.location)
        self._calls.append((name.text, result))
        block = Block(name.location, self._block())
        self._calls.pop()
        self.cursor = caller
        return block

    def _range(self) -> tuple[p.Expr, p.Expr]:
        self.cursor.expect(":")
        low = self.expression()
        self.cursor.expect("..")
        return low, self.expression()

    def _for(self, start: int) -> list[Element]:
        cursor = self.cursor
        with self.enclosed():
            if cursor.token.text == ";" or cursor.peek().text == "=" or self.starts_declaration(cursor.token):
                raise InputError(mistakes.FOR, cursor.location_since(start))
            place = self.place()
            collection = self.place() if cursor.accept("in") else None
            bounds = None if collection else self._range()
        location, text = cursor.location_since(start), cursor.text_since(start)
        fetch: list[p.Statement] = []
        if collection and place.structure:
            # Each message is received and sent again, so the channel ends as it began.
            channel, fields = self.channel(collection), tuple(self.targets(place))
            self.model.messages.append(Message(channel, len(fields), Use.SEND))
            with self._new_scope():
                counter = self.frame.declare(Declarator("for", location, BASIC_TYPES["short"])).ref()
            low: p.Expr = p.Constant(location, 0)
            test = p.Binary(location, "<", counter, p.ChannelQuery(location, "len", channel))
            fetch = [p.Receive(channel, fields, anywhere=False, keeps=False), p.Send(channel, fields, is_sorted=False)]
        else:
            counter = self.target(place)
            low, high = bounds or _index_range(collection or place)
            test = p.Binary(location, "<=", counter, high)
        cursor.accept(";")
        body = [*(Step(location, statement, text) for statement in fetch), *self._block()]
        return counting_loop(counter, low, test, body, location, text)

    def _select_value(self, start: int) -> list[Element]:
        cursor = self.cursor
        with self.enclosed():
            name = cursor.token.text
            counter = self.target(self.place())
            low, high = self._range()
        # SPIN has a shorter form for `select (name : number .. number)`, if written just so and outside any inline.
        words = [token.text for token in cursor.tokens[start : cursor.position]]
        is_literal = len(words) == 8 and name.isalnum() and (words[4] + words[6]).isdigit() and not self._calls
        return selection(counter, low, high, is_literal, cursor.location_since(start), cursor.text_since(start))


def _unwrapped(part: list[Element]) -> list[Element]:
    """The braces around either part of an `unless` are no block of their own."""
    first = part[0]
    return first.body if isinstance(first, Block) and first.hold is p.Hold.NOTHING and not first.labels else part


def _index_range(array: Place) -> tuple[p.Expr, p.Expr]:
    if array.declarator.length is None:
        raise InputError(
            "`for (x in y)` needs an array, or a structure and a channel of such structures", array.location
        )
    return p.Constant(array.location, 0), p.Constant(array.location, array.declarator.length - 1)
