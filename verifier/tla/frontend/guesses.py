"""Apalache's `Guess` and `Gen`, whose values are arbitrary. Each use becomes a name that a quantifier binds.

The quantifier is `\\E` in a behaviour, which may then take any value, and `\\A` in a property, which must then be true
of all. That is sound because it passes only conjunctions, disjunctions and the like on its way in, and stops around the
first formula that uses the value. A `Guess` that no quantifier can reach, as in a fold, stays the CHOOSE of its text.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from verifier.core.errors import Unsupported
from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.built_in import called
from verifier.tla.frontend.annotations import Type
from verifier.tla.frontend.generators import Generators
from verifier.tla.frontend.lifting import Frame, Lifting, is_arbitrary, is_step, uses_of
from verifier.tla.frontend.sinking import sunk, with_named_guesses
from verifier.tla.levels import Levels
from verifier.tla.rewriting import Builder
from verifier.tla.substitution import inlined, revealed, settled, with_body, with_domains, with_parts
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import reachable
from verifier.tla.values import Value

if TYPE_CHECKING:
    from verifier.tla.frontend.root import Root

_MONOTONE = (Op.AND, Op.OR, Op.ALWAYS, Op.EVENTUALLY)
_NEEDS_TYPE = "Gen needs a type: assign it to a variable or constant, or name it, with a comment `@type: ...;` before"


class Guesses:
    def __init__(self, root: Root) -> None:
        self._root = root
        self._restrictions: dict[str, None] = {}
        self._is_reported = False
        self.are_possible = "Apalache" in root.modules.scopes

    @property
    def levels(self) -> Levels:
        return self._root.levels

    def restrictions(self, properties: Iterable[Expr]) -> list[str]:
        """What the verdicts rest on, once the properties have been read. A later formula may not add to it."""
        if self.are_possible:
            for formula in (*properties, *(each.definition.body for each in self._root.module.assumptions)):
                self._leave(formula)
        self._is_reported = True
        return list(self._restrictions)

    def _restrict(self, text: str, at: Location) -> None:
        if self._is_reported and text not in self._restrictions:
            how = "list the property in a configuration, or ask `check` or `bmc` for it, so that the report names that"
            raise Unsupported(f"the verdict would be restricted ({text}); {how}", at)
        self._restrictions[text] = None

    def in_behaviour(self, formula: Expr) -> Expr:
        return self._whole(formula, Binder.EXISTS)

    def in_property(self, formula: Expr) -> Expr:
        return self._whole(formula, Binder.FORALL)

    def _whole(self, formula: Expr, binder: Binder) -> Expr:
        if not self.are_possible or not is_arbitrary(formula):
            return formula
        formula = settled(self.formula(formula, binder), self.levels)
        for use in uses_of(formula, "Gen"):
            raise Unsupported("Gen is not supported inside a fold, a recursion or a LAMBDA", use.location)
        self._leave(formula)
        return formula

    def _leave(self, formula: Expr) -> None:
        """Names the restriction that each Guess in the formula is a CHOOSE."""
        for at in sorted((use.location for use in uses_of(formula, "Guess")), key=str):
            self._restrict(f"Guess at {at} takes the member that CHOOSE would", at)

    def formula(self, expr: Expr, binder: Binder) -> Expr:
        if not is_arbitrary(expr):
            return expr
        inner, lifting = partial(self.formula, binder=binder), Lifting(self)
        match expr:
            case s.Labelled():
                return with_parts(expr, inner)
            case s.Builtin() if expr.op in _MONOTONE:
                return with_parts(expr, inner)
            case s.Builtin(op=Op.IF | Op.IMPLIES | Op.LEADS_TO) if expr.arguments[0].level < Level.TEMPORAL:
                test, *arms = expr.arguments
                test = test if expr.op is Op.LEADS_TO else lifting.value(test)
                expr = replace(expr, arguments=(test, *map(inner, arms)))
            case s.Case():
                tests: list[Expr] = []
                for test, _ in expr.arms:
                    tests.append(lifting.value(test, None, [Builder(x.location).op(Op.NOT, x) for x in tests]))
                arms_ = tuple((test, inner(arm)) for test, (_, arm) in zip(tests, expr.arms, strict=True))
                expr = replace(expr, arms=arms_, other=expr.other and inner(expr.other))
            case s.Quantified(binder=Binder.EXISTS | Binder.FORALL):
                expr = replace(expr, bindings=with_domains(expr.bindings, lifting.value), body=inner(expr.body))
            case s.Subscripted():
                return replace(expr, action=inner(expr.action))
            case s.Fair():
                return with_parts(expr, partial(self.formula, binder=Binder.EXISTS))
            case s.Let():
                moved = sunk(expr, Op.OR if binder is Binder.EXISTS else Op.AND, self.levels)
                expr = inner(lifting.body_of(moved) if isinstance(moved, s.Let) else moved)
            case s.Call() if not (called(expr) in ("Guess", "Gen") or expr.definition.is_recursive):
                if named := with_named_guesses(expr, self.levels):
                    return inner(named)
                arguments = lifting.arguments_of(expr)
                if any(is_step(each) and is_arbitrary(each) for each in arguments):
                    expr = inner(inlined(expr, arguments, self.levels))
                else:
                    expr = with_body(replace(expr, arguments=arguments), inner(expr.definition.body))
            case _:
                expr = lifting.value(expr)
        return lifting.around(expr, binder)

    def generated(self, call: s.Call, wanted: Type | None, frames: list[Frame]) -> Expr:
        if wanted is None:
            raise Unsupported(_NEEDS_TYPE, call.location)
        generators, seed = Generators(call, self._mentioned), s.Parameter("generated")
        generator = generators.of(wanted)
        frames.append(s.Binding((seed,), False, generator.seeds))
        if generators.bounds:
            self._restrict(f"{call.text} at {call.location}: {', '.join(generators.bounds)}", call.location)
        return generator.value(Builder(call.location).name(seed))

    def type_of(self, expr: Expr) -> Type | None:
        """The type that a comment gives to the variable, constant or definition which `expr` names."""
        match expr:
            case s.Builtin(op=Op.PRIME):
                return self.type_of(expr.arguments[0])
            case s.VariableRef():
                return self._root.annotations.type_at(expr.variable.location)
            case s.Mapped():
                return self.type_of(expr.value) or self._root.annotations.type_at(expr.variable.location)
            case s.Call():
                return self.declared(expr.definition) or (None if expr.arguments else self.type_of(revealed(expr)))
        return None

    def declared(self, definition: s.Definition) -> Type | None:
        return self._root.annotations.type_at(definition.location)

    @cached_property
    def _mentioned(self) -> set[Value]:
        bodies = (each.definition.body for each in self._root.modules.operators)
        literals = (each for body in bodies for each in reachable(body) if isinstance(each, s.Literal))
        return {atom for each in literals for atom in _atoms(each.value)}


def _atoms(value: Value) -> Iterator[Value]:
    if isinstance(value, frozenset | tuple):
        for each in value:
            yield from _atoms(each)
    else:
        yield value
