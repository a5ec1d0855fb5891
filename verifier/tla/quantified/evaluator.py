"""Evaluates an expression to a symbolic value. Operators are expanded, and take their arguments by name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import NamedTuple, TypeAlias

from verifier.core.errors import Unsupported
from verifier.tla import syntax as s
from verifier.tla.quantified import kinds, sets
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.formulas import FALSE, TRUE, and_, not_, or_
from verifier.tla.quantified.operators import refusal, strict
from verifier.tla.quantified.symbols import Bound
from verifier.tla.quantified.values import (
    Function,
    Plain,
    Scalar,
    Set,
    Sym,
    contains,
    integer,
    merge,
    truth_value,
    value_at,
)
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import parts

Valuation: TypeAlias = Mapping[s.Variable, Sym]


class World(NamedTuple):
    current: Valuation
    next: Valuation  # what has been assigned so far; an initial condition assigns here too, as if primed
    primed: bool = False
    freed: frozenset[s.Variable] = frozenset()  # instance variables that an enclosing ENABLED assigns directly


NO_STATE = World({}, {})


class Closure(NamedTuple):
    """An expression, with what its parameters stand for."""

    expr: s.Expr
    scope: Mapping[s.Parameter, Sym | Closure]

    def at(self, expr: s.Expr) -> Closure:
        return Closure(expr, self.scope)

    def binding(self, names: Sequence[s.Parameter], meanings: Sequence[Sym | Closure]) -> Closure:
        return Closure(self.expr, {**self.scope, **dict(zip(names, meanings, strict=True))})

    def opened(self, world: World) -> Closure | None:
        """What is behind a name, a LET, a label or an instance variable that is not freed."""
        match expr := self.expr:
            case s.Let() | s.Labelled():
                return self.at(expr.body)
            case s.Mapped() if not (world.primed and expr.variable in world.freed):
                return self.at(expr.value)
            case s.Call() if not expr.definition.is_recursive:
                # Without recursion, the caller's scope extends that of a LET's definition.
                arguments = [self.at(argument) for argument in expr.arguments]
                return self.at(expr.definition.body).binding(expr.definition.parameters, arguments)
            case s.ParameterRef() if isinstance(meaning := self.scope[expr.parameter], Closure):
                if isinstance(meaning.expr, s.Lambda):
                    arguments = [self.at(argument) for argument in expr.arguments]
                    return meaning.at(meaning.expr.body).binding(meaning.expr.parameters, arguments)
                return meaning
        return None

    def unfolded(self, world: World) -> Closure:
        inner = self.opened(world)
        return inner.unfolded(world) if inner else self


@contextmanager
def located(expr: s.Expr) -> Iterator[None]:
    try:
        yield
    except Unsupported as problem:
        raise problem.placed(expr.location) from None


def _own_text(expr: s.Expr) -> set[s.Expr]:
    bodies = [definition.body for definition in expr.definitions] if isinstance(expr, s.Let) else []
    return {expr}.union(*map(_own_text, [*parts(expr), *bodies]))


class Evaluator(ABC):
    def __init__(self, algebra: Algebra, open_constant: Callable[[str], Sym]) -> None:
        self.algebra, self._open_constant = algebra, open_constant
        self._constants: dict[s.Definition, Sym] = {}
        self._undefined: dict[tuple[s.Definition, bool], str] = {}  # with kinds checked, and without
        self._loose: set[s.Expr] = set()  # what is written inside a `Loosely`, but not the definitions that it calls

    @abstractmethod
    def enabled(self, action: Closure, world: World) -> str: ...

    def truth(self, part: Closure, world: World) -> str:
        return self.algebra.as_truth(self.value(part, world))

    def set_of(self, part: Closure, world: World) -> Set:
        return self.algebra.as_set(self.value(part, world))

    def unchanged(self, part: Closure, world: World) -> str:
        return self.algebra.equal(self.value(part, world._replace(primed=True)), self.value(part, world))

    def value(self, part: Closure, world: World) -> Sym:
        expr = part.expr
        with located(expr):
            if not (inner := part.opened(world)):
                return self._primitive(part, world)
            if isinstance(expr, s.Call) and not (expr.arguments or expr.definition.is_let or expr.level):
                # One object for each constant set, so that a domain is plainly equal to itself.
                if (key := (expr.definition, self.algebra.checks_kinds)) not in self._undefined:
                    closed = partial(self.value, Closure(inner.expr, {}), NO_STATE)
                    value, self._undefined[key] = self.algebra.isolated(closed)
                    self._constants.setdefault(expr.definition, value)
                self.algebra.fail(self._undefined[key])
                return self._constants[expr.definition]
            return self.value(inner, world)

    def _primitive(self, part: Closure, world: World) -> Sym:
        algebra = self.algebra
        match expr := part.expr:
            case s.Literal():
                return algebra.literal(expr.value)
            case s.OpenConstant():
                return self._open_constant(expr.name)
            case s.VariableRef() | s.Mapped():
                state = world.next if world.primed else world.current
                if expr.variable not in state:
                    raise Unsupported(f"`{expr.variable.name}` is read here before it is given a value")
                return state[expr.variable]
            case s.ParameterRef():
                meaning = part.scope[expr.parameter]
                assert not isinstance(meaning, Closure)
                return meaning
            case s.Builtin():
                return self._builtin(expr, part, world)
            case s.Quantified():
                return self._quantified(expr, part, world)
            case s.Record():
                fields = {algebra.symbols.atom(name): self.value(part.at(each), world) for name, each in expr.fields}
                if expr.is_set:
                    return sets.records(algebra, {key: algebra.as_set(each) for key, each in fields.items()})
                return algebra.record(fields)
            case s.Except():
                old, *keys = (self.value(part.at(each), world) for each in (expr.function, *expr.path))
                return self._updated(expr, part, world, keys, old)
            case s.Case():
                return self._by_arms(part, world)
            case s.Subscripted():
                acts = self.truth(part.at(expr.action), world)
                reached = acts if expr.must_change else not_(acts)
                changes = not_(algebra.under(reached, partial(self.unchanged, part.at(expr.subscript), world)))
                return truth_value(and_(acts, changes) if expr.must_change else or_(acts, not_(changes)))
            case s.Enabled():
                inner = World(world.next if world.primed else world.current, {}, False, expr.frees)
                return truth_value(self.enabled(part.at(expr.action), inner))
            case s.Refused():
                raise refusal(expr.construct)
        raise refusal("a temporal formula" if expr.level is Level.TEMPORAL else "recursion")

    def _builtin(self, expr: s.Builtin, part: Closure, world: World) -> Sym:
        operands = [part.at(argument) for argument in expr.arguments]
        match expr.op:
            case Op.AND:
                return truth_value(and_(*self._while([(operand, True) for operand in operands], world)))
            case Op.OR:
                return truth_value(or_(*map(not_, self._while([(operand, False) for operand in operands], world))))
            case Op.IMPLIES:
                return truth_value(or_(*map(not_, self._while([(operands[0], True), (operands[1], False)], world))))
            case Op.IF:
                return self._by_arms(part, world)
            case Op.PRIME:
                return self.value(operands[0], world._replace(primed=True))
            case Op.UNCHANGED:
                return truth_value(self.unchanged(operands[0], world))
            case Op.LOOSELY:
                self._loose |= _own_text(expr)
                return self.value(operands[0], world)
            case Op.ASSERT:
                self.algebra.fail(not_(self.truth(operands[0], world)))
                return truth_value(TRUE)
            case Op.SELECT_SEQ | Op.FOLD_SET:
                raise refusal(f"`{expr.op.value}`")
        values = [self.value(operand, world) for operand in operands]
        with self.algebra.ignoring_kinds() if expr in self._loose else nullcontext():
            return strict(self.algebra, expr.op, values)

    def _while(self, expected: Sequence[tuple[Closure, bool]], world: World) -> list[str]:
        """The formulas that each operand has its expected truth value. Evaluation stops at the first that does not."""
        met: list[str] = []
        for operand, wanted in expected:
            if FALSE not in met:
                holds = self.algebra.under(and_(*met), partial(self.truth, operand, world))
                met.append(holds if wanted else not_(holds))
        return met

    def arms(self, part: Closure, world: World) -> list[tuple[str, Closure]]:
        """The arms of an IF or a CASE, each with the condition under which it is taken."""
        expr = part.expr
        assert isinstance(expr, s.Case | s.Builtin)
        if isinstance(expr, s.Case):
            written, other = expr.arms, expr.other
        else:
            written, other = ((expr.arguments[0], expr.arguments[1]),), expr.arguments[2]
        arms, remaining = [], TRUE
        for condition, arm in written:
            holds = self.algebra.under(remaining, partial(self.truth, part.at(condition), world))
            arms.append((and_(remaining, holds), part.at(arm)))
            remaining = and_(remaining, not_(holds))
        if other:
            arms.append((remaining, part.at(other)))
        else:
            self.algebra.fail(remaining)
        return [(guard, arm) for guard, arm in arms if guard != FALSE]

    def _by_arms(self, part: Closure, world: World) -> Sym:
        arms = self.arms(part, world)
        return merge([(guard, self.algebra.under(guard, partial(self.value, arm, world))) for guard, arm in arms])

    def _updated(self, expr: s.Except, part: Closure, world: World, keys: Sequence[Sym], old: Sym) -> Sym:
        algebra = self.algebra
        if not keys:
            return self.value(part.at(expr.value).binding([expr.old], [old]), world)
        key, *deeper = keys

        def update(function: Function) -> Sym:
            if expr not in self._loose:
                kinds.compare(algebra, algebra.listed([key]), function.domain)
            if (is_inside := contains(function.domain, key)) == FALSE:
                return function
            new = algebra.under(is_inside, partial(self._updated, expr, part, world, deeper, value_at(function, key)))

            def at(wanted: Plain) -> Sym:
                is_changed = algebra.equal(wanted, key)
                return merge([(is_changed, new), (not_(is_changed), function.at(wanted))])

            if function.entries is None:
                return Function(function.domain, at)
            return algebra.record({each: at(each) for each in function.entries})

        return algebra.with_function(old, update)

    def domain(self, expr: s.Quantified, part: Closure, world: World) -> Set:
        """The set that a quantifier ranges over. It is a set of tuples if there are several bindings."""
        factors = []
        for binding in expr.bindings:
            if binding.domain is None:
                raise refusal("a quantifier or CHOOSE without a set")
            factors.append(self.set_of(part.at(binding.domain), world))
        return factors[0] if len(factors) == 1 else sets.tuples(self.algebra, factors)

    def body(self, expr: s.Quantified, part: Closure, member: Sym) -> Closure:
        """The quantifier's body, with its names bound to a member of `domain`."""
        body, count = part.at(expr.body), len(expr.bindings)
        for binding, value in zip(expr.bindings, self._items(member, count) if count > 1 else [member], strict=True):
            body = body.binding(binding.names, self._items(value, len(binding.names)) if binding.is_tuple else [value])
        return body

    def _items(self, value: Sym, count: int) -> list[Sym]:
        algebra, places = self.algebra, [integer(place) for place in range(1, count + 1)]
        domain = algebra.with_function(value, lambda function: function.domain)
        algebra.fail(not_(algebra.equal(domain, algebra.listed(places))))
        return [algebra.with_function(value, partial(algebra.apply, place)) for place in places]

    def _quantified(self, expr: s.Quantified, part: Closure, world: World) -> Sym:
        algebra, domain = self.algebra, self.domain(expr, part, world)

        def value(member: Sym) -> Sym:
            return self.value(self.body(expr, part, member), world)

        def test(member: Sym) -> str:
            return algebra.as_truth(value(member))

        match expr.binder:
            case Binder.FORALL:
                return truth_value(algebra.every(domain, test))
            case Binder.EXISTS:
                return truth_value(algebra.some(domain, test))
            case Binder.FILTER:
                return sets.filtered(domain, algebra.total(domain, test))
            case Binder.MAP:
                image = sets.image(algebra, domain, algebra.total(domain, value))
                return image if expr in self._loose else kinds.compare_members(algebra, image)
            case Binder.FUNCTION:
                return Function(domain, algebra.total(domain, value))
        algebra.fail(not_(algebra.some(domain, test)))
        variables = Bound(algebra.symbols)
        _, candidate = sets.picked(algebra, domain, variables)
        if not variables.sorts:  # the domain has one member at most
            return candidate
        if not isinstance(candidate, Scalar) or list(variables.sorts) != [candidate.term]:
            raise refusal("CHOOSE among anything but numbers, or members of one set,")
        return algebra.symbols.chosen(candidate, and_(domain.contains(candidate), algebra.quietly(test)(candidate)))
