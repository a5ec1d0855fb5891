"""Resolving references: plain names, operator arguments, and paths such as `I(1)!Inv!2`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeAlias

from tree_sitter import Node

from verifier.core.errors import InputError
from verifier.core.source import Location
from verifier.core.spelling import suggestion
from verifier.tla.frontend.capture import Captures
from verifier.tla.frontend.operators import SYMBOLS, Operation, name_of
from verifier.tla.frontend.parsing import field, fields, spelling
from verifier.tla.frontend.restating import Restating
from verifier.tla.frontend.scopes import Instance, Operator, Scope, Symbol
from verifier.tla.frontend.subexpressions import Selection
from verifier.tla.syntax import (
    Builtin,
    Call,
    Definition,
    Expr,
    Lambda,
    Let,
    Level,
    Mapped,
    Op,
    Parameter,
    ParameterRef,
    Refused,
    Variable,
    VariableRef,
)

Argument: TypeAlias = "Node | Operation | Expr"
NAMES = frozenset({"identifier_ref", "nat_number_set", "int_number_set", "real_number_set", *SYMBOLS})
REFERENCES = frozenset({*NAMES, "bound_op", "bound_nonfix_op", "prefixed_op", "subexpression"})
_FIXED_IN_LIBRARY = (Op.NAT, Op.INT, Op.ASSERT)  # they only check arguments there, which TLC does in Java
UNKNOWN = Level.CONSTANT  # until the levels are worked out


class Names:
    def __init__(
        self,
        expr: Callable[[Node | Operation, Scope], Expr],
        built_in: Callable[[str, list[Expr], Scope, Location], Expr | None],
    ) -> None:
        self._expr = expr
        self._built_in = built_in
        self.overrides: dict[tuple[Location, tuple[Location, ...] | None], Definition] = {}
        self.overridden: dict[tuple[Definition, object], Location] = {}  # by the instance in which each is called
        self.infix_chains: set[Expr] = set()
        self.sequents: dict[Expr, list[Expr]] = {}  # the assumptions and the conclusion of each ASSUME ... PROVE
        self.mentioned: set[Parameter] = set()
        self.resolved: list[Definition] = []
        self.captures = Captures()
        self.restating = Restating()
        self._started: set[Definition] = set()
        self._wanted: deque[Operator] = deque()

    def finish(self, *operators: Operator) -> None:
        """Resolves these operators' bodies, and those of all that was referred to."""
        self._wanted += operators
        while self._wanted:
            self.force(self._wanted.popleft())
        self.resolved += self.restating.apply(self.resolved)
        self.resolved += self.captures.avoid()

    def force(self, operator: Operator) -> Definition:
        definition = operator.definition
        if operator.resolve and definition not in self._started:
            self._started.add(definition)
            definition.parameters, definition.body = operator.resolve()
            self.resolved.append(definition)
        return definition

    def reference(self, node: Node, scope: Scope, extra: Sequence[Expr] = ()) -> Expr:
        at = scope.text.locate(node)
        (head, given), *steps = _path(node)
        if not steps:
            return self.apply(name_of(head), node.start_byte, [*given, *extra], scope, at)
        name = name_of(head)
        symbol = scope.find(name, node.start_byte)
        if symbol is None:
            raise scope.unknown(name, scope.text.locate(head))
        # As an operator argument, the name is written without arguments, and `extra` has them all.
        unused = list(extra)

        def arguments_of(name: str, arities: tuple[int, ...], given: Sequence[Argument]) -> list[Expr]:
            if not given:
                given, unused[:] = unused[: len(arities)], unused[len(arities) :]
            return self._arguments(name, arities, given, scope, at)

        leading = _leading(symbol, scope, at)
        while steps and isinstance(symbol, Instance):
            leading = leading[: symbol.leading] + arguments_of(name, symbol.arities, given)
            (head, given), *steps = steps
            member = name_of(head)
            if member not in symbol.members:
                raise InputError(f"`{name}` has no definition `{member}`{suggestion(member, symbol.members)}", at)
            name, symbol = f"{name}!{member}", symbol.members[member]
        if not steps:
            return self.use(name, symbol, leading, [*given, *unused], scope, at)
        if not isinstance(symbol, Operator) or not symbol.resolve or symbol.is_declared or symbol.primitive:
            raise InputError(f"`{name}` is neither an instance nor a definition, so `!` cannot follow it", at)
        arguments = leading[: symbol.leading] + arguments_of(name, symbol.arities, given)
        selection = Selection(*symbol.resolve(), self.infix_chains, self.sequents, at)
        for step, given in steps:
            arguments += arguments_of(f"!{spelling(step)}", selection.step(step), given)
        arguments += arguments_of(spelling(node), (0,) * selection.enter_operator(), ())
        if unused:
            raise InputError(f"an operator of {_count(len(extra))} is needed here", at)
        part = Definition(spelling(node), selection.parameters, selection.result(), at, symbol.definition.is_let)
        self.resolved += [part, *selection.definitions]
        call = self._call(part, arguments, scope, at)
        return Let(at, UNKNOWN, (part,), call) if part.is_let else call

    def apply(self, name: str, offset: int, given: Sequence[Argument], scope: Scope, at: Location) -> Expr:
        symbol = scope.find(name, offset)
        if symbol is not None:
            return self.use(name, symbol, _leading(symbol, scope, at), given, scope, at)
        operands = [] if name.isidentifier() and not name.isupper() else given
        result = self._built_in(name, self._arguments(name, (0,) * len(operands), operands, scope, at), scope, at)
        if result is None:
            raise scope.unknown(name, at)
        return result

    def forward(self, name: str, offset: int, parameters: Sequence[Parameter], scope: Scope, at: Location) -> Expr:
        return self.apply(name, offset, [passed(each, at) for each in parameters], scope, at)

    def applied(self, node: Node, parameters: Sequence[Parameter], scope: Scope) -> Expr:
        """What an operator argument, be it a name or a LAMBDA, gives for these parameters."""
        at = scope.text.locate(node)
        if not parameters:
            return self._expr(node, scope)
        while node.type == "parentheses":
            node = node.named_children[0]
        if node.type in NAMES or node.type in ("prefixed_op", "subexpression"):
            return self.reference(node, scope, [passed(each, at) for each in parameters])
        if node.type != "lambda" or node.named_child_count != len(parameters) + 1:
            raise InputError(f"an operator of {_count(len(parameters))} is needed here: a name or a LAMBDA", at)
        *names, body = node.named_children
        for parameter, name in zip(parameters, names, strict=True):
            parameter.name = spelling(name)
        return self._expr(body, scope.child(parameters))

    def use(
        self, name: str, symbol: Symbol, leading: list[Expr], given: Sequence[Argument], scope: Scope, at: Location
    ) -> Expr:
        if isinstance(symbol, Instance):
            raise InputError(f"`{name}` is an instance; name one of its definitions, as in `{name}!Spec`", at)
        if isinstance(symbol, Variable):
            self._arguments(name, (), given, scope, at)
            return VariableRef(at, Level.STATE, symbol)
        if isinstance(symbol, Parameter):
            self.mentioned.add(symbol)
            return ParameterRef(
                at, UNKNOWN, symbol, tuple(self._arguments(name, (0,) * symbol.arity, given, scope, at))
            )
        arguments = tuple(self._arguments(name, symbol.arities, given, scope, at))
        if self.overrides and not (scope.is_library and symbol.primitive in _FIXED_IN_LIBRARY):
            place = symbol.location
            if override := self.overrides.get((place, symbol.imported_by)) or self.overrides.get((place, None)):
                if scope.is_library and symbol.primitive is not Op.SEQ:  # TLC's modules call other operators than ours
                    return Refused(
                        at, UNKNOWN, f"overriding `{name}` while using a library operator that is built on it"
                    )
                self.overridden.setdefault((override, scope.instantiation.substitute), at)
                return self._call(override, arguments, scope, at)
        if symbol.primitive:
            return Builtin(at, UNKNOWN, symbol.primitive, arguments)
        if symbol.is_refused:
            return Refused(at, UNKNOWN, name)
        self._wanted.append(symbol)
        value: Expr = self._call(symbol.definition, (*leading[: symbol.leading], *arguments), scope, at)
        if symbol.mapped is None:
            return value
        body = self.force(symbol).body
        if isinstance(body, VariableRef) or (isinstance(body, Mapped) and not symbol.leading):
            value = body
        return Mapped(at, Level.STATE, symbol.mapped, value)

    def _call(self, definition: Definition, arguments: Sequence[Expr], scope: Scope, at: Location) -> Call:
        call = Call(at, UNKNOWN, definition, tuple(arguments))
        if not scope.is_library:
            self.captures.watch(call, scope.instantiation)
        return call

    def _arguments(
        self, name: str, arities: tuple[int, ...], given: Sequence[Argument], scope: Scope, at: Location
    ) -> list[Expr]:
        if len(given) != len(arities):
            raise InputError(f"`{name}` takes {_count(len(arities))}, but is given {len(given)}", at)
        arguments = []
        for arity, argument in zip(arities, given, strict=True):
            if isinstance(argument, Node) and arity:
                parameters = tuple(Parameter(f"x{place + 1}") for place in range(arity))
                body = self.applied(argument, parameters, scope)
                argument = Lambda(scope.text.locate(argument), UNKNOWN, parameters, body)
            elif not isinstance(argument, Expr):
                argument = self._expr(argument, scope)
            if arity != (len(argument.parameters) if isinstance(argument, Lambda) else 0):
                raise InputError(f"`{name}` needs an operator of {_count(arity)} here", argument.location)
            arguments.append(argument)
        return arguments


def passed(parameter: Parameter, at: Location) -> Expr:
    """A parameter, as the argument of another call."""
    own = tuple(Parameter(f"x{place + 1}") for place in range(parameter.arity))
    reference = ParameterRef(at, UNKNOWN, parameter, tuple(passed(each, at) for each in own))
    return Lambda(at, UNKNOWN, own, reference) if own else reference


def _leading(symbol: Symbol, scope: Scope, at: Location) -> list[Expr]:
    count = symbol.leading if isinstance(symbol, Operator | Instance) else 0
    return [passed(each, at) for each in scope.leading[:count]]


def _path(node: Node) -> list[tuple[Node, list[Node]]]:
    match node.type:
        case "prefixed_op" | "subexpression" | "subexpr_prefix" | "subexpr_component" | "subexpr_tree_nav":
            return [step for child in node.named_children for step in _path(child)]
        case "bound_op":
            return [(field(node, "name"), fields(node, "parameter"))]
        case "bound_nonfix_op":
            return [(field(node, "symbol"), node.named_children[1:])]
        case "operator_args":
            return [(node, node.named_children)]
    return [(node, [])]


def _count(arguments: int) -> str:
    return {0: "no arguments", 1: "1 argument"}.get(arguments, f"{arguments} arguments")
