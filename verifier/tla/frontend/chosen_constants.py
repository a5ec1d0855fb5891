"""Constants whose values a predicate gives, as with Apalache's `--cinit`.

A constant that the predicate equates with a value gets that value. Any other becomes a variable, which the initial
condition chooses as the predicate and the ASSUMEs allow, and which no step changes. So the runs of the one model are
those of all its instances.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from verifier.core.errors import InputError
from verifier.tla import syntax as s
from verifier.tla.excerpts import all_of, conjuncts
from verifier.tla.frontend.annotations import Form
from verifier.tla.frontend.lifting import is_arbitrary
from verifier.tla.frontend.splitting import Behaviour
from verifier.tla.levels import require
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Chosen
from verifier.tla.substitution import Change, in_each_action, keeping, revealed, settled
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.traversal import reachable
from verifier.tla.values import FALSE, TRUE

if TYPE_CHECKING:
    from verifier.tla.frontend.root import Root

_ASSIGNING = (Op.EQ, Op.IN, Op.SUBSET_EQ)
_ASCENDING = (Op.LT, Op.LE)


class ChosenConstants:
    def __init__(self, root: Root, text: str | None, kept: Collection[str]) -> None:
        """The predicate `text` has no say in the constants that are `kept`, but they too must satisfy it."""
        self._root, self._text = root, text
        self._declared = {each.definition: name for name, each in root.constants.items() if not each.arities}
        self._open: list[s.Definition] = []
        self._held: set[Expr] = set()
        self.allowed: Chosen | None = None
        self.variables: tuple[s.Variable, ...] = ()
        self.assumptions = [require(x.definition.body, Level.CONSTANT, "an ASSUME") for x in root.module.assumptions]
        if text is not None:
            self._choose(require(root.expression(text), Level.CONSTANT, f"--cinit {text}"), kept)

    def _choose(self, predicate: Expr, kept: Collection[str]) -> None:
        root, assigned = self._root, set(map(self._target, self._parts(predicate)))
        for name in root.unvalued:
            if name in kept:
                raise root.no_value(name)
        self._open = [
            definition
            for definition, name in self._declared.items()
            if name not in kept and (name in root.unvalued or definition in assigned)
        ]
        conditions = [*(each.expr for each in conjuncts(predicate) if not self._fixes(each.expr)), *self.assumptions]
        self.assumptions = [each for each in conditions if not self._reads(each)]
        if not self._open:
            return
        choosing = self._in_order([part.expr for each in conditions if self._reads(each) for part in conjuncts(each)])
        self.variables = tuple(self._as_variable(definition, index) for index, definition in enumerate(self._open))
        for variable in root.modules.root.variables:
            variable.index += len(self.variables)
        formula = settled(all_of(choosing), root.levels)
        self.allowed = Chosen(self.variables, root.add_definition("AllowedConstants", formula), formula)

    def _parts(self, expr: Expr) -> set[Expr]:
        return reachable(expr, lambda each: not (isinstance(each, s.Call) and each.definition in self._declared))

    def _target(self, expr: Expr) -> s.Definition | None:
        """The constant `C` of `C = e`, `C \\in S` or `C \\subseteq S`."""
        return self._named(expr.arguments[0]) if isinstance(expr, s.Builtin) and expr.op in _ASSIGNING else None

    def _named(self, expr: Expr) -> s.Definition | None:
        while isinstance(expr, s.Call) and not expr.arguments and not expr.definition.is_recursive:
            if expr.definition in self._declared:
                return expr.definition
            expr = expr.definition.body
        return None

    def _reads(self, expr: Expr) -> set[s.Definition]:
        return {each.definition for each in reachable(expr) if isinstance(each, s.Call)}.intersection(self._open)

    def _fixes(self, condition: Expr) -> bool:
        """Gives `C` its value, if this is `C = e` and there is only one `e`."""
        target = self._target(condition)
        if not isinstance(condition, s.Builtin) or condition.op is not Op.EQ or not target or target not in self._open:
            return False
        value = condition.arguments[1]
        if self._reads(value) or is_arbitrary(value):
            return False
        self._open.remove(target)
        self._root.redefine(target, value, value.text)
        return True

    def _in_order(self, conditions: Sequence[Expr]) -> list[Expr]:
        """An order in which each constant is given its values before it is read."""
        pending, ordered, unset = list(conditions), [], set(self._open)

        def is_ready(condition: Expr) -> bool:
            if isinstance(condition, s.Builtin) and self._target(condition):
                return not self._reads(condition.arguments[1]) & unset
            return not self._reads(condition) & unset

        def may_assign(condition: Expr) -> bool:
            targets = set(map(self._target, self._parts(condition)))
            return not self._target(condition) and self._reads(condition) & unset <= targets

        while pending or unset:
            if (condition := next(chain(filter(is_ready, pending), filter(may_assign, pending)), None)) is not None:
                pending.remove(condition)
            else:
                condition = self._any_value(next(each for each in self._open if each in unset))
            ordered.append(self._narrowed(condition, pending, unset))
            unset -= self._reads(condition)
        return ordered

    def _narrowed(self, condition: Expr, others: Sequence[Expr], unset: set[s.Definition]) -> Expr:
        """`C \\in Int` as a range, if other conditions limit `C` on both sides. Then `1..C` can be listed."""
        if not isinstance(condition, s.Builtin) or condition.op is not Op.IN or self._target(condition) not in unset:
            return condition
        (constant, values), build = condition.arguments, Builder(condition.location)
        if not isinstance(values := revealed(values), s.Builtin) or values.op not in (Op.NAT, Op.INT):
            return condition
        least, greatest = build.literal(0) if values.op is Op.NAT else None, None
        for other in (
            each for each in others if isinstance(each, s.Builtin) and each.op in (*_ASCENDING, Op.GT, Op.GE)
        ):
            small, large = other.arguments if other.op in _ASCENDING else other.arguments[::-1]
            if self._named(small) is self._named(constant) and not self._reads(large) & unset:
                greatest = greatest or large
            elif self._named(large) is self._named(constant) and not self._reads(small) & unset:
                least = least or small
        return build.op(Op.IN, constant, build.op(Op.RANGE, least, greatest)) if least and greatest else condition

    def _any_value(self, constant: s.Definition) -> Expr:
        build, declared = Builder(constant.location), self._root.annotations.type_at(constant.location)
        if declared is None or declared.form not in (Form.INT, Form.BOOL):
            name = self._declared[constant]
            message = f"--cinit {self._text} gives the constant `{name}` no values; add `{name} \\in ...` to it"
            raise InputError(message, constant.location)
        values = build.op(Op.INT) if declared.form is Form.INT else build.literal(frozenset({FALSE, TRUE}))
        return build.op(Op.IN, s.Call(constant.location, Level.CONSTANT, constant), values)

    def _as_variable(self, constant: s.Definition, index: int) -> s.Variable:
        variable = s.Variable(self._declared[constant], constant.location, index)
        reference = s.VariableRef(constant.location, Level.STATE, variable)
        self._root.redefine(constant, reference, f"any that {self._text} allows")
        return variable

    def added_to(self, behaviour: Behaviour, restated: Change) -> Behaviour:
        """The behaviour that also chooses the constants, with each of its formulas `restated`."""
        if not behaviour.initial or not behaviour.next:
            if self.allowed:
                raise InputError(f"there is no Init and Next to check for each value that --cinit {self._text} allows")
            return behaviour
        formulas = (behaviour.initial, behaviour.next, *behaviour.temporal)
        initial, relation, *temporal = (self.held(restated(each)) for each in formulas)
        if self.allowed:
            self.allowed = self.allowed._replace(formula=restated(self.allowed.formula))
            # As a property, a guess in it would have to be every member at once.
            named = self._root.expression(self.allowed.name)
            assert isinstance(named, s.Call)
            named.definition.body = self.allowed.formula
            self._root.levels.settle([named.definition])
            initial = all_of([self.allowed.formula, initial])
            relation = settled(in_each_action(relation, partial(keeping, self.variables)), self._root.levels)
        return replace(behaviour, initial=initial, next=relation, temporal=temporal)

    def held(self, formula: Expr) -> Expr:
        """Keeps the constants as they are under each ENABLED and `\\cdot`, which might otherwise change them."""
        for each in reachable(formula) - self._held if self.variables else ():
            if isinstance(each, s.Enabled):
                self._held.add(each)
                if isinstance(step := each.action, s.Subscripted):
                    each.action = replace(step, action=keeping(self.variables, step.action))
                else:
                    each.action = keeping(self.variables, step)
            elif isinstance(each, s.Composed):
                self._held.add(each)
                each.first, each.second = keeping(self.variables, each.first), keeping(self.variables, each.second)
        return formula
