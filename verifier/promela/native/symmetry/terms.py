"""The code of each process as terms, with its pid and its constants folded in and each constant's sort beside it.

A term is an integer, or a tuple that begins with an operator. `images.py` says what these operators mean:

    NAME, place, value          a constant of the place's sort
    NUMBER, place, term         a value that passes between the place and arithmetic
    STORE, to, sources, term    a value that is cut to the type of a place. A source is a place or a constant
    TABLE, variable, indices    an element of a global array that never changes
    REMOTE, pid, term           something about another process
    COUNT, operator, value      a comparison of `_nr_pr`
    BAG, operator, terms        operands in any order

Any other operator is matched as it stands.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import cache
from typing import Any

from verifier.core.errors import InputError
from verifier.promela import program as p
from verifier.promela.frontend.operators import constant_value
from verifier.promela.interpreter.expressions import INT
from verifier.promela.interpreter.runtime import cut
from verifier.promela.native.layout import Layout
from verifier.promela.native.symmetry.cast import Actor, Cast, shape_of
from verifier.promela.native.symmetry.sorts import Field, Index, Place, Sorts

Term = Any


class Op(Enum):
    NAME = auto()
    NUMBER = auto()
    STORE = auto()
    TABLE = auto()
    REMOTE = auto()
    COUNT = auto()
    BAG = auto()
    UNDEFINED = auto()  # marks a term whose evaluation may fail
    UNLIKE = auto()  # matches nothing


UNLIKE = (Op.UNLIKE,)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_ASSOCIATIVE = ("+", "*", "&", "|", "^")


def within(term: Term) -> Iterator[tuple[Any, ...]]:
    if type(term) is tuple:
        yield term
        for part in term:
            yield from within(part)


def may_fail(term: Term) -> bool:
    return any(each[:1] in ((Op.UNDEFINED,), UNLIKE) for each in within(term))


class Vocabulary:
    """What the terms of all processes share. Like locals of processes of one shape are one place."""

    def __init__(self, layout: Layout, cast: Cast) -> None:
        self.layout, self.cast, self.sorts = layout, cast, Sorts()
        program, shapes = layout.program, dict[Hashable, int]()
        self.shapes = {each: shapes.setdefault(shape_of(each, layout), len(shapes)) for each in program.proctypes}
        self.places: dict[p.Variable, Place] = {each: each for each in program.globals}
        for proctype, shape in self.shapes.items():
            self.places |= {each: f"{shape}.{number}" for number, each in enumerate(proctype.locals)}
        for variable, place in self.places.items():
            self.sorts.declare(place, variable.type)

    def indices(self, variable: p.Variable) -> list[Index]:
        return [Index(self.places[variable], *each) for each in enumerate(variable.dimensions)]


class Writer:
    """Writes the terms of one process, or with no actor those of the properties. It unites sorts as it goes."""

    def __init__(self, vocabulary: Vocabulary, actor: Actor | None) -> None:
        self._vocabulary, self._actor, self._sorts = vocabulary, actor, vocabulary.sorts
        self._places, self._tables = vocabulary.places, vocabulary.layout.constants
        self.names: list[tuple[Place, int]] = []  # every constant that has a sort, in order
        self.is_starting = False  # then indices keep apart, since one counter often sets up many arrays
        self.constant = cache(self._constant)

    def knowing(self, values: Mapping[p.Variable, int]) -> Writer:
        assert self._actor
        return Writer(self._vocabulary, self._actor._replace(constants={**self._actor.constants, **values}))

    def _constant(self, expr: p.Expr) -> int | None:
        match expr:
            case p.Constant():
                return cut(expr.value, INT)
            case p.Predefined(name="_pid") if self._actor:
                return self._actor.pid
            case p.Ref() if expr.variable in self._tables:
                element = 0
                for index, length in zip(map(self.constant, expr.indices), expr.variable.dimensions, strict=True):
                    if index is None or not 0 <= index < length:
                        return None
                    element = element * length + index
                return cut(self._tables[expr.variable][element], INT)
            case p.Ref() if self._actor and expr.variable in self._actor.constants:
                return cut(self._actor.constants[expr.variable], INT)
            case p.Unary() if (operand := self.constant(expr.operand)) is not None:
                return cut(
                    constant_value(p.Unary(expr.location, expr.operator, p.Constant(expr.location, operand))), INT
                )
            case p.Binary() if (a := self.constant(expr.left)) is not None:
                if (b := self.constant(expr.right)) is not None:
                    return folded(expr, expr.operator, a, b)
        return None

    # Expressions

    def number(self, expr: p.Expr) -> Term:
        """The value, for arithmetic."""
        if (constant := self.constant(expr)) is not None:
            return constant
        if place := self._place(expr):
            return Op.NUMBER, place, self.value(expr, place)
        match expr:
            case p.Unary(operator="!") | p.Binary(operator="&&" | "||"):
                return self.truth(expr)
            case p.Unary():
                return expr.operator, self.number(expr.operand)
            case p.Binary():
                return self._binary(expr)
            case p.Conditional():
                return "?", self.truth(expr.condition), self.number(expr.then), self.number(expr.otherwise)
            case p.ChannelQuery():
                return Op.UNDEFINED, expr.query, self._channel(expr.channel)
            case p.Poll():
                return Op.UNDEFINED, "poll", expr.anywhere, self._channel(expr.channel), self._patterns(expr)
            case p.Predefined(name="timeout" | "np_"):
                return (expr.name,)
            case p.RemoteLabel():
                return self._remote(expr, ("at", expr.label, expr.process.end and expr.process.end.is_at(expr.label)))
        return UNLIKE

    def truth(self, expr: p.Expr) -> Term:
        """1 or 0."""
        if (constant := self.constant(expr)) is not None:
            return int(constant != 0)
        match expr:
            case p.Unary(operator="!"):
                operand = self.truth(expr.operand)
                return 1 - operand if isinstance(operand, int) else ("!", operand)
            case p.Binary(operator="&&" | "||"):
                return _connected(expr.operator, [self.truth(each) for each in _operands(expr, expr.operator)])
            case p.Binary() if expr.operator in COMPARISONS:
                return self._binary(expr)
        return self._binary(p.Binary(expr.location, "!=", expr, p.Constant(expr.location, 0)))

    def _binary(self, expr: p.Binary) -> Term:
        sign, left, right = expr.operator, expr.left, expr.right
        if isinstance(left, p.Predefined) and left.name == "_nr_pr" and sign in COMPARISONS:
            return UNLIKE if self.constant(right) is None else (Op.COUNT, expr, self.constant(right))
        if sign in ("==", "!=") and (place := self._place(left) or self._place(right)):
            return Op.BAG, sign, (self.value(left, place), self.value(right, place))
        if sign in ("==", "!="):
            return Op.BAG, sign, (self.number(left), self.number(right))
        if sign in _ASSOCIATIVE:
            return Op.BAG, sign, tuple(map(self.number, _operands(expr, sign)))
        term = sign, self.number(left), self.number(right)
        return (Op.UNDEFINED, *term) if sign in ("/", "%") and not self.constant(right) else term

    def _place(self, expr: p.Expr) -> Place | None:
        """Where the value is read from, unless it is computed or known."""
        ref = expr.place if isinstance(expr, p.RemoteVariable) else expr
        return self._places[ref.variable] if isinstance(ref, p.Ref) and self.constant(expr) is None else None

    def value(self, expr: p.Expr, place: Place) -> Term:
        """The value, as one of the place's sort."""
        ref = expr.place if isinstance(expr, p.RemoteVariable) else expr
        is_channel = isinstance(ref, p.Ref) and ref.variable.type.name == "chan"
        self._sorts.add(place)
        if isinstance(ref, p.Ref) and (is_channel or self._place(expr)):
            self._sorts.unite(place, self._places[ref.variable])
        if isinstance(expr, p.Conditional):
            return "?", self.truth(expr.condition), self.value(expr.then, place), self.value(expr.otherwise, place)
        if not (is_channel or (isinstance(expr, p.Constant) and not expr.value)):
            self._sorts.computed.add(place)
        if (constant := self.constant(expr)) is not None:
            self.names.append((place, constant))
            return Op.NAME, place, constant
        if isinstance(expr, p.RemoteVariable):
            return self._remote(expr, ("of", self._element(expr.place), True))
        return self._element(expr) if isinstance(expr, p.Ref) else (Op.NUMBER, place, self.number(expr))

    def _element(self, ref: p.Ref) -> Term:
        places = self._vocabulary.indices(ref.variable)
        indices = () if self.is_starting else tuple(map(self.value, ref.indices, places))
        term = (
            (Op.TABLE, ref.variable, indices)
            if ref.variable in self._tables
            else ("[]", self._places[ref.variable], indices)
        )
        known = zip(map(self.constant, ref.indices), places, strict=True)
        return term if all(x is not None and 0 <= x < place.length for x, place in known) else (Op.UNDEFINED, term)

    def _remote(self, expr: p.RemoteLabel | p.RemoteVariable, term: Term) -> Term:
        """The term's last part is whether it can tell a process that has ended from one that is gone."""
        actors = {each.pid: each for each in self._vocabulary.cast.actors if each.proctype is expr.process}
        pid = self.constant(expr.pid) if expr.pid else min(actors) if len(actors) == 1 else None
        if pid not in actors or (isinstance(expr, p.RemoteVariable) and expr.place.variable in actors[pid].constants):
            return UNLIKE
        return Op.REMOTE, pid, term

    # Statements

    def _channel(self, ref: p.Ref) -> Term:
        return self.value(ref, self._places[ref.variable]) if ref.variable.type.name == "chan" else UNLIKE

    def _stored(self, expr: p.Expr, place: Place) -> Term:
        return Op.STORE, place, tuple(self._sources(expr)), self.value(expr, place)

    def _sources(self, expr: p.Expr) -> list[Place | int]:
        if isinstance(expr, p.Conditional):
            return self._sources(expr.then) + self._sources(expr.otherwise)
        return [each for each in (self._place(expr), self.constant(expr)) if each is not None]

    def _patterns(self, receive: p.Receive | p.Poll) -> Term:
        terms: list[Term] = []
        for number, pattern in enumerate(receive.patterns):
            field = Field(self._places[receive.channel.variable], number)
            if isinstance(pattern, p.Match):
                terms.append(("eval", self.value(pattern.value, field)))
            elif pattern and isinstance(receive, p.Receive):
                self._sorts.unite(field, place := self._places[pattern.variable])
                terms.append((Op.STORE, place, (field,), self._element(pattern)))
            else:
                terms.append(("_",))
        return "patterns", *terms

    def setting(self, variable: p.Variable, value: int) -> Term:
        return "set", self._places[variable], (Op.NAME, self._places[variable], value)

    def statement(self, statement: p.Statement | p.SetupStep) -> Term:
        match statement:
            case p.Condition():
                return self.truth(statement.test)
            case p.Assert():
                return Op.UNDEFINED, "assert", self.truth(statement.test)
            case p.Assign():
                parts = statement.parts
                return "=", *((self._element(to), self._stored(x, self._places[to.variable])) for to, x in parts)
            case p.Print():
                terms = (
                    self.value(x, place) if (place := self._place(x)) else self.number(x) for x in statement.arguments
                )
                return "print", *filter(may_fail, terms)
            case p.Send():
                fields = [Field(self._places[statement.channel.variable], n) for n in range(len(statement.values))]
                order = [(Op.NUMBER, field, 0) for field in fields if statement.is_sorted]
                values = tuple(map(self._stored, statement.values, fields))
                return Op.UNDEFINED, "send", self._channel(statement.channel), values, *order
            case p.Receive():
                channel, patterns = self._channel(statement.channel), self._patterns(statement)
                return Op.UNDEFINED, "receive", statement.anywhere, statement.keeps, channel, patterns
            case p.Run():
                elements = (each for each in statement.process.parameters for _ in each.element_names())
                for parameter, argument in zip(elements, statement.arguments, strict=True):
                    if parameter.type.name == "chan":
                        self.value(argument, self._places[parameter])
                if statement.result:
                    self._sorts.computed.add(self._places[statement.result.variable])
            case p.NewChannel():
                for number, kind in enumerate(statement.type.fields):
                    self._sorts.declare(Field(self._places[statement.place.variable], number), kind)
        return UNLIKE


def step_of(transition: p.Transition, statements: Mapping[p.Transition, Term]) -> Term:
    """`statements` has the terms of the node's transitions, but for those that are never executable."""

    def guard(each: p.Transition) -> Term:
        return 1 if isinstance(each.statement, p.Assign) else statements[each], yields(each)

    def yields(each: p.Transition) -> Term:
        return Op.BAG, "yields", tuple(guard(other) for other in each.yields_to if other in statements)

    return transition.hold, statements[transition], yields(transition)


def folded(expr: p.Expr, sign: str, a: int, b: int) -> int | None:
    """None if it is undefined, or a shift that C leaves open."""
    with suppress(InputError):
        value = constant_value(
            p.Binary(expr.location, sign, p.Constant(expr.location, a), p.Constant(expr.location, b))
        )
        return None if sign in ("<<", ">>") and b > 31 else cut(value, INT)
    return None


def _operands(expr: p.Expr, sign: str) -> list[p.Expr]:
    if isinstance(expr, p.Binary) and expr.operator == sign:
        return _operands(expr.left, sign) + _operands(expr.right, sign)
    return [expr]


def _connected(sign: str, truths: Sequence[Term]) -> Term:
    """The order matters only if an operand may fail, which one before it would prevent."""
    deciding = int(sign == "||")
    truths = [each for each in truths if each != 1 - deciding]
    if deciding in truths:
        truths = truths[: truths.index(deciding) + 1]
    if any(map(may_fail, truths)):
        return sign, *truths
    if deciding in truths or not truths:
        return deciding if truths else 1 - deciding
    return truths[0] if len(truths) == 1 else (Op.BAG, sign, tuple(truths))
