"""The root module under its configuration: constants, overrides, and expressions resolved in it."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Location, Source, remark_at
from verifier.core.spelling import suggestion
from verifier.tla.built_in import LIBRARY
from verifier.tla.frontend.annotations import Annotations
from verifier.tla.frontend.configuration import Configuration, Setting, Word, keyword_hint, parse_value
from verifier.tla.frontend.modules import Modules
from verifier.tla.frontend.parsing import parse_expression
from verifier.tla.frontend.scopes import Instance, Operator, Scope, Substitution, Symbol
from verifier.tla.frontend.tables import Table
from verifier.tla.levels import Levels, require
from verifier.tla.syntax import (
    Call,
    Definition,
    Expr,
    Level,
    Literal,
    Mapped,
    Op,
    OpenConstant,
    Parameter,
    Refused,
    VariableRef,
)
from verifier.tla.traversal import reachable
from verifier.tla.values import ModelValue

COMMAND_LINE = Path("<command line>")
_USUAL_CINITS = ("cinit", "constinit")
_INFINITE = (Op.NAT, Op.INT, Op.SEQ)
_STANDARD_SIGNS = {
    "Integers": ("..", "-", " + ", " * "),
    "Sequences": ("Len(", "Seq("),
    "FiniteSets": ("Cardinality(", "IsFiniteSet("),
    "Functions": ("FoldFunction(",),
    "TLC": (":>",),
    "Loose": ("Loosely(",),
}


class Root:
    def __init__(self, path: Path, include: Sequence[Path]) -> None:
        self.modules = Modules([path.parent, *include])
        self.module = self.modules.load(path, self.modules.root)
        self.symbols = {name: symbol for name, (symbol, _) in self.module.scope.names.items()}
        self.constants = {name: x for name, x in self.symbols.items() if isinstance(x, Operator) and x.is_declared}
        self.unvalued: list[str] = []  # the constants that nothing has given a value yet
        self.annotations = Annotations(self.modules.sources)
        self.levels = Levels()
        self.parameters: dict[str, str] = {}
        self.restrictions: list[str] = []
        self.overrides: list[str] = []  # of definitions; the constants' values are `parameters`
        self.replaced: dict[Definition, Definition] = {}
        self.notes: list[str] = []
        self._names = self.modules.resolver.names
        self._atoms: set[object] = set()
        self._expressions: dict[str, Expr] = {}
        self._tables: dict[Operator, Table] = {}
        self._bodies: dict[Definition, Callable[[tuple[Parameter, ...]], Expr]] = {}

    def configure(
        self,
        configuration: Configuration,
        defines: Mapping[str, str],
        left_open: Sequence[str],
        needs_values: bool = True,
        keep_infinite: bool = False,
    ) -> None:
        self._atoms, constants = configuration.atoms, self.constants
        operators = {name: symbol for name, symbol in self.symbols.items() if isinstance(symbol, Operator)}
        for name in (*defines, *left_open):
            known = constants if name in left_open else operators
            if name not in known:
                raise InputError(f"the model has no constant `{name}`{suggestion(name, known)}")
        for setting, winner in configuration.in_force().items():
            if setting.name.text in (*defines, *left_open):
                continue
            if setting is winner:
                self._apply(setting, keep_infinite)
            elif str(setting) != str(winner):
                self.notes.append(remark_at(setting.name.location, f"`{setting}` is not used, since `{winner}` wins"))
        for name, text in defines.items():
            self._define(name, operators[name], text, configuration.atoms)
        self.unvalued = [
            x for x, each in constants.items() if x not in left_open and each.definition not in self._bodies
        ]
        for name in self.unvalued:
            if needs_values or constants[name].arities:
                raise self.no_value(name)
        for name in (name for name in (*left_open, *self.unvalued) if name not in defines):
            self._give(name, constants[name], OpenConstant(constants[name].location, Level.CONSTANT, name), "any")
        self.parameters = {name: self.parameters[name] for name in constants} | self.parameters
        for definition, body in self._bodies.items():
            definition.body = body(definition.parameters)
        self._names.resolved += self._bodies
        if not needs_values:  # a predicate may yet give any constant another value
            self._names.restating.provisional.update(each.definition for each in constants.values())
        self._settle(*self.modules.operators, *self.module.assumptions)
        self.levels.check_cycles()
        self.parameters = {name: self.as_typed(text) for name, text in self.parameters.items()}
        for name, constant in constants.items():
            if not constant.arities:
                require(constant.definition.body, Level.CONSTANT, f"the value of the constant `{name}`")
        for substitution in self.modules.substitutions:
            self._check(substitution)

    def as_typed(self, name: str) -> str:
        """The name, unless it is the Toolbox's wrapper of what a user typed: then that text. Configure first."""
        symbol = self.symbols.get(name)
        if not (re.fullmatch(r"(const|spec)_\d{6,}", name) and isinstance(symbol, Operator)) or symbol.arities:
            return name
        return re.sub(r"\s*\n\s*", " ", self.statement(symbol).text)

    def no_value(self, name: str) -> InputError:
        constant = self.constants[name]
        how = f"`{name} <- Definition`" if constant.arities else f"`{name} = ...`, or pass `-D {name}=...`"
        message = f"the constant `{name}` has no value; under CONSTANT in the configuration add {how}"
        if likely := [each for each in self.symbols if each.lower() in _USUAL_CINITS and not constant.arities]:
            message += f", or --cinit {likely[0]}"
        return InputError(message, constant.location)

    def redefine(self, constant: Definition, body: Expr, text: str) -> None:
        """Gives a constant another value once the module is configured."""
        constant.body, self.parameters[constant.name] = body, text
        self.levels.settle([constant])
        self._expressions.clear()  # their levels may be out of date

    def add_definition(self, stem: str, body: Expr) -> str:
        """Lets expressions refer to `body`, and returns the name for that."""
        name = next(name for number in count() if (name := stem + "_" * number) not in self.symbols)
        self.symbols[name] = Operator(definition := Definition(name, (), body, body.location), ())
        self.levels.settle([definition])
        return name

    def _check(self, substitution: Substitution) -> None:
        value, instantiation = substitution.value, substitution.instantiation
        name, body = value.definition.name, value.definition.body
        # TLC lets a configuration make an action of a constant operator.
        if instantiation.variables and not value.arities:
            require(body, Level.STATE if value.mapped else Level.CONSTANT, f"what is substituted for `{name}`")
        if _declaration(body) == substitution.declared_at:
            return
        # A replacement is resolved in the root module, where this substitution does not apply; in TLC it would.
        for (override, instance), at in self._names.overridden.items():
            if instance is instantiation.substitute and substitution.declared_at in map(
                _declaration, reachable(override.body)
            ):
                message = f"the replacement for `{override.name}` depends on `{name}`, which an INSTANCE substitutes"
                raise Unsupported(message, at)

    def expression(self, text: str) -> Expr:
        if text not in self._expressions:
            self._expressions[text] = self._finished(self._parsed(text))
        return self._expressions[text]

    def statement(self, theorem: Operator) -> Expr:
        self._settle(theorem)
        return self.levels.annotate(theorem.definition.body)

    def alias(self, text: str, expr: Expr) -> None:
        self._expressions[text] = expr

    def open_operators(self) -> list[str]:
        """Has a use of a constant operator refused, and returns the names of the other constants."""
        for name, constant in self.constants.items():
            if constant.arities:
                refused = Refused(constant.location, Level.CONSTANT, f"the open operator `{name}`")
                self._bodies[self._target(name, constant, "any")] = lambda _, body=refused: body  # type: ignore[misc]
        return [name for name, constant in self.constants.items() if not constant.arities]

    def named(self, word: Word) -> Expr:
        return self._finished(self._reference(word, ()))

    def require_name(self, word: Word) -> None:
        """A name that the module lacks may be a misspelt keyword, which would turn its section into more names."""
        if word.text not in (*self.symbols, "TRUE", "FALSE") and "!" not in word.text:
            hint = suggestion(word.text, self.symbols) if not word.text.isupper() else ""
            hint = hint or keyword_hint(word) or suggestion(word.text, self.symbols)
            raise InputError(f"unknown name `{word.text}`{hint}", word.location)

    def _finished(self, expr: Expr) -> Expr:
        self._settle()
        return self.levels.annotate(expr)

    def _settle(self, *operators: Operator) -> None:
        self._names.finish(*operators)
        resolved, self._names.resolved = self._names.resolved, []
        self.levels.settle(resolved)

    def _parsed(self, text: str) -> Expr:
        parsed, node = parse_expression(Source(COMMAND_LINE, text.encode(errors="backslashreplace").decode()))
        at = parsed.locate(node)
        # Printed values and invariants can be given back: they name model values, and use standard operators.
        symbols: dict[str, Symbol] = {
            value.name: Operator(Definition(value.name, (), Literal(at, Level.CONSTANT, value), at), ())
            for value in self._atoms
            if isinstance(value, ModelValue)
        }
        for module, signs in _STANDARD_SIGNS.items():
            if any(sign in text for sign in signs):
                symbols |= self.modules.load(LIBRARY / f"{module}.tla", self.modules.root).exports
        scope = Scope(
            parsed, self.modules.root, names={name: (each, 0) for name, each in (symbols | self.symbols).items()}
        )
        return self.modules.resolver.expr(node, scope)

    def _reference(self, word: Word, parameters: tuple[Parameter, ...]) -> Expr:
        if "!" not in word.text or parameters:
            return self._names.forward(word.text, sys.maxsize, parameters, self.module.scope, word.location)
        try:
            return self._parsed(word.text)
        except InputError as problem:
            raise InputError(problem.message, word.location) from None

    def _apply(self, setting: Setting, keep_infinite: bool) -> None:
        (name, at), module, replacement = setting.name, setting.module, setting.replacement
        if module and module.text not in self.modules.scopes:
            hint = suggestion(module.text, self.modules.scopes)
            raise InputError(f"the model uses no module `{module.text}`{hint}", module.location)
        names = (self.modules.scopes[module.text] if module else self.module.scope).names
        head, *members = name.split("!") if name[0] != "!" else [name]
        symbol = names[head][0] if head in names else None
        for member in members:
            symbol = symbol.members.get(member) if isinstance(symbol, Instance) else None
        if symbol is None and not module and not replacement:
            if name != setting.text:  # `a = a` only announces a model value
                self.notes.append(
                    remark_at(at, f"`{name}` is not used: the model has no such name{suggestion(name, names)}")
                )
            return
        if not isinstance(symbol, Operator) or (symbol.is_declared and symbol.resolve):
            raise InputError(f"there is no constant or definition `{name}` to replace{suggestion(name, names)}", at)
        if symbol.primitive in _INFINITE:
            if keep_infinite:
                self.notes.append(f"the override of {name} is set aside, as a constant is left open")
                return
            self.restrictions.append(str(setting))
        if not symbol.is_declared:
            self.overrides.append(str(setting))
        if replacement:
            target = self._target(name, symbol, setting.text, bool(module))
            self._bodies[target] = lambda parameters: self._reference(replacement, parameters)
        elif setting.arguments:
            table = self._tables.setdefault(symbol, Table(setting.name, symbol.arities))
            table.add(setting)
            self._bodies[self._target(name, symbol, table.text, bool(module))] = table.body
        else:
            assert setting.value is not None
            self._give(name, symbol, Literal(at, Level.CONSTANT, setting.value), setting.text, bool(module))

    def _define(self, name: str, symbol: Operator, text: str, atoms: set[object]) -> None:
        source = Source(COMMAND_LINE, text)
        at = Location(source, 1)
        if symbol.primitive in _INFINITE:
            self.restrictions.append(f"{name} = {text}")
        if not symbol.is_declared:
            self.overrides.append(f"-D {name}={text}")
        self.parameters[name] = text
        if symbol.arities:
            self._bodies[self._target(name, symbol, text)] = lambda own: self._reference(Word(text.strip(), at), own)
        elif (value := parse_value(source, atoms)) is not None:
            self._give(name, symbol, Literal(at, Level.CONSTANT, value), text)
        else:
            self._bodies[self._target(name, symbol, text)] = lambda _: self._parsed(text)

    def _give(self, name: str, symbol: Operator, body: Expr, text: str, everywhere: bool = False) -> None:
        if symbol.arities and symbol.is_declared:
            raise InputError(f"`{name}` takes arguments, so it needs `{name} <- Definition`", body.location)
        self._bodies[self._target(name, symbol, text, everywhere)] = lambda _: body

    def _target(self, name: str, symbol: Operator, text: str, everywhere: bool = False) -> Definition:
        """The definition that references to this symbol will call."""
        definition = symbol.definition
        if symbol.is_declared:
            self.parameters[name] = text
        else:
            definition = Definition(name, (), definition.body, definition.location)
            self.replaced[definition] = symbol.definition
            self._names.overrides[symbol.location, None if everywhere else symbol.imported_by] = definition
        definition.parameters = tuple(Parameter(f"x{place}", arity) for place, arity in enumerate(symbol.arities, 1))
        return definition


def _declaration(expr: Expr) -> Location | None:
    """Where the variable or constant that `expr` merely names is declared."""
    while isinstance(expr, Mapped):
        expr = expr.value
    if isinstance(expr, VariableRef):
        return expr.variable.location
    return expr.definition.location if isinstance(expr, Call) else None
