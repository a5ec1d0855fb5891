"""Evaluates an expression to a symbolic value. Operators are expanded, and take their arguments by name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext
from functools import partial

from verifier.core.errors import Unsupported
from verifier.logic.arithmetic import equals, plus
from verifier.logic.terms import FALSE, INT, TRUE, Term, and_, not_, numeral, or_
from verifier.tla import syntax as s
from verifier.tla import values as concrete
from verifier.tla.outsiders import outsider_of
from verifier.tla.quantified import choosing, kinds, recursion, sequences, sets
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.closures import NO_STATE, Closure, Recursing, World, located
from verifier.tla.quantified.failures import Checks, Failure
from verifier.tla.quantified.inputs import Inputs
from verifier.tla.quantified.operators import strict
from verifier.tla.quantified.supplies import Bound
from verifier.tla.quantified.values import (
    TEXT,
    Function,
    Plain,
    Set,
    Sym,
    contains,
    merge,
    options_of,
    refusal,
    value_at,
)
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import parts
from verifier.tla.values import Value
from verifier.tla.variants import is_unsafe_getter

ARBITRARY_VARIANT = "as in Apalache, VariantGetUnsafe of another tag is some value, and no error"

Binding = s.Quantified | s.RecursiveFunction


def _own_text(expr: s.Expr) -> set[s.Expr]:
    bodies = [definition.body for definition in expr.definitions] if isinstance(expr, s.Let) else []
    return {expr}.union(*map(_own_text, [*parts(expr), *bodies]))


class Evaluator(ABC):
    def __init__(
        self, algebra: Algebra, open_constant: Callable[[str], Sym], computed: Callable[[s.Expr], Value | None]
    ) -> None:
        """`computed` gives the value of a constant that is better had from the interpreter."""
        self.algebra, self._open_constant, self._computed = algebra, open_constant, computed
        self.constant_sets: dict[Set, s.Expr] = {}  # each with an expression whose value it is
        self.chooser: Callable[[Set], Sym | None] = lambda _: None  # what `CHOOSE x \in S : TRUE` is within a fold
        self._constants: dict[s.Definition | s.Expr, Sym] = {}
        self._undefined: dict[tuple[s.Definition | s.Expr, Checks], Failure] = {}
        self._inputs = Inputs()
        self._values: dict[Hashable, Sym] = {}
        self._failures: dict[tuple[Hashable, Checks], Failure] = {}
        self._loose: set[s.Expr] = set()  # what is written inside a `Loosely`, but not the definitions that it calls

    @abstractmethod
    def enabled(self, action: Closure, world: World) -> Term: ...

    def truth(self, part: Closure, world: World) -> Term:
        return self.algebra.as_truth(self.value(part, world))

    def set_of(self, part: Closure, world: World) -> Set:
        return self.algebra.as_set(self.value(part, world))

    def unchanged(self, part: Closure, world: World) -> Term:
        return self.algebra.equal(self.value(part, world._replace(primed=True)), self.value(part, world))

    def value(self, part: Closure, world: World) -> Sym:
        expr = part.expr
        with located(expr):
            if expr.level is Level.CONSTANT and type(expr) in (s.Call, s.Builtin) and self._inputs.is_closed(expr):
                return self._constant(expr)
            if type(expr) in (s.Call, s.Quantified) or (isinstance(expr, s.Builtin) and expr.op is Op.APPLY):
                return self._shared(part, world)
            return self._unshared(part, world)

    def _shared(self, part: Closure, world: World) -> Sym:
        if (inputs := self._inputs.of(part, world)) is None:
            return self._unshared(part, world)
        key, checks = (inputs, self.chooser), self.algebra.checks
        if checks is not Checks.NONE or key not in self._values:
            if (key, checks) not in self._failures:
                value, self._failures[key, checks] = self.algebra.isolated(partial(self._unshared, part, world))
                self._values.setdefault(key, value)
            self.algebra.record(self._failures[key, checks])
        return self._values[key]

    def _unshared(self, part: Closure, world: World) -> Sym:
        if isinstance(part.expr, s.Call) and is_unsafe_getter(part.expr.definition):
            return self._variant(*(self.value(part.at(each), world) for each in part.expr.arguments))
        return self.value(inner, world) if (inner := part.opened(world)) else self._primitive(part, world)

    def _constant(self, expr: s.Expr) -> Sym:
        """One object for each constant set, so that a domain is plainly equal to itself."""
        name = expr.definition if isinstance(expr, s.Call) and not expr.arguments else expr
        if (key := (name, self.algebra.checks)) not in self._undefined:
            known = self._computed(expr) if name is not expr else None
            work = partial(self._unshared, Closure(expr, {}), NO_STATE)
            value, self._undefined[key] = self.algebra.isolated(
                work if known is None else partial(self.algebra.literal, known)
            )
            if isinstance(kept := self._constants.setdefault(name, value), Set):
                self.constant_sets.setdefault(kept, expr)
        self.algebra.record(self._undefined[key])
        return self._constants[name]

    def _variant(self, tag: Sym, variant: Sym) -> Sym:
        def content(function: Function) -> Sym:
            if (has_tag := contains(function.domain, tag)) is TRUE:
                return value_at(function, tag)
            self.algebra.premises[ARBITRARY_VARIANT] = None
            arbitrary = self.algebra.members.unspecified("VariantGetUnsafe", [tag, function])
            return merge([(has_tag, value_at(function, tag)), (not_(has_tag), arbitrary)])

        return self.algebra.with_function(variant, content)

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
                if isinstance(meaning, Closure | Recursing):
                    raise refusal("a recursive function that uses more of itself than single values")
                return meaning
            case s.Builtin():
                return self._builtin(expr, part, world)
            case s.Quantified():
                return self._quantified(expr, part, world)
            case s.Record():
                fields = {algebra.atom(name): self.value(part.at(each), world) for name, each in expr.fields}
                if expr.is_set:
                    return sets.records(algebra, {key: algebra.as_set(each) for key, each in fields.items()})
                return algebra.record_of(fields)
            case s.Except():
                old, *keys = (self.value(part.at(each), world) for each in (expr.function, *expr.path))
                return self._updated(expr, part, world, keys, old)
            case s.Case():
                return self._by_arms(part, world)
            case s.Subscripted():
                acts = self.truth(part.at(expr.action), world)
                reached = acts if expr.must_change else not_(acts)
                changes = not_(algebra.under(reached, partial(self.unchanged, part.at(expr.subscript), world)))
                return and_(acts, changes) if expr.must_change else or_(acts, not_(changes))
            case s.Enabled():
                inner = World(world.next if world.primed else world.current, {}, False, expr.frees)
                return self.enabled(part.at(expr.action), inner)
            case s.Call() if expr.level is not Level.TEMPORAL:
                return recursion.of_operator(self, part, world)
            case s.RecursiveFunction():
                return recursion.whole_function(self, part, world)
            case s.Refused():
                raise refusal(expr.construct)
        raise refusal("a temporal formula")

    def _builtin(self, expr: s.Builtin, part: Closure, world: World) -> Sym:
        operands = [part.at(argument) for argument in expr.arguments]
        match expr.op:
            case Op.AND:
                return and_(*self._while([(operand, True) for operand in operands], world))
            case Op.OR:
                return or_(*map(not_, self._while([(operand, False) for operand in operands], world)))
            case Op.IMPLIES:
                return or_(*map(not_, self._while([(operands[0], True), (operands[1], False)], world)))
            case Op.IF:
                return self._by_arms(part, world)
            case Op.PRIME:
                return self.value(operands[0], world._replace(primed=True))
            case Op.UNCHANGED:
                return self.unchanged(operands[0], world)
            case Op.LOOSELY:
                self._loose |= _own_text(expr)
                return self.value(operands[0], world)
            case Op.IS_DEFINED:  # failures are overstated here, so they cannot be tested
                self.value(operands[0], world)
                return TRUE
            case Op.ASSERT:
                self.algebra.fail(not_(self.truth(operands[0], world)))
                return TRUE
            case Op.SELECT_SEQ:
                keeps = partial(self.operator, operands[1], world)
                return sequences.select(
                    self.algebra, self.value(operands[0], world), lambda x: self.algebra.as_truth(keeps(x))
                )
            case Op.FOLD_SET:
                start, members = self.value(operands[1], world), self.set_of(operands[2], world)
                return recursion.folded(self.algebra, partial(self.operator, operands[0], world), start, members)
            case Op.APPLY if (found := recursion.of_function(self, operands[0], operands[1], world)) is not None:
                return found
        values = [self.value(operand, world) for operand in operands]
        is_loose = expr in self._loose and self.algebra.checks is Checks.ALL
        with self.algebra.checking(Checks.NO_KINDS) if is_loose else nullcontext():
            return strict(self.algebra, expr.op, values)

    def operator(self, operator: Closure, world: World, *arguments: Sym) -> Sym:
        assert isinstance(operator.expr, s.Lambda)
        return self.value(operator.at(operator.expr.body).binding(operator.expr.parameters, arguments), world)

    def _while(self, expected: Sequence[tuple[Closure, bool]], world: World) -> list[Term]:
        """The formulas that each operand has its expected truth value. Evaluation stops at the first that does not."""
        met: list[Term] = []
        for operand, wanted in expected:
            if FALSE not in met:
                holds = self.algebra.under(and_(*met), partial(self.truth, operand, world))
                met.append(holds if wanted else not_(holds))
        return met

    def arms(self, part: Closure, world: World) -> list[tuple[Term, Closure]]:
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
        return [(guard, arm) for guard, arm in arms if guard is not FALSE]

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
            if (is_inside := contains(function.domain, key)) is FALSE:
                return function
            new = algebra.under(is_inside, partial(self._updated, expr, part, world, deeper, value_at(function, key)))

            def at(wanted: Plain) -> Sym:
                is_changed = algebra.equal(wanted, key)
                return merge([(is_changed, new), (not_(is_changed), function.at(wanted))])

            if window := function.window:
                moved = partial(_moved, algebra, window.offset, key, new, window.item)
                return algebra.sequence(window.length, moved, window.offset)
            if function.entries is None:
                return Function(function.domain, at)
            return algebra.record_of({each: at(each) for each in function.entries})

        return algebra.with_function(old, update)

    def domain(self, expr: Binding, part: Closure, world: World) -> Set:
        """The set that a quantifier ranges over. It is a set of tuples if there are several bindings."""
        everything = self.algebra.members.everything
        factors = [self.set_of(part.at(each.domain), world) if each.domain else everything for each in expr.bindings]
        return factors[0] if len(factors) == 1 else sets.tuples(self.algebra, factors)

    def body(self, expr: Binding, part: Closure, member: Sym) -> Closure:
        """The quantifier's body, with its names bound to a member of `domain`."""
        body, count = part.at(expr.body), len(expr.bindings)
        for binding, value in zip(expr.bindings, self._items(member, count) if count > 1 else [member], strict=True):
            body = body.binding(binding.names, self._items(value, len(binding.names)) if binding.is_tuple else [value])
        return body

    def _items(self, value: Sym, count: int) -> list[Sym]:
        algebra, places = self.algebra, [numeral(place) for place in range(1, count + 1)]
        domain = algebra.with_function(value, lambda function: function.domain)
        algebra.fail(not_(algebra.equal(domain, algebra.listed(places))))
        return [algebra.applied(value, place) for place in places]

    def _quantified(self, expr: s.Quantified, part: Closure, world: World) -> Sym:
        algebra, domain = self.algebra, self.domain(expr, part, world)

        def value(member: Sym) -> Sym:
            return self.value(self.body(expr, part, member), world)

        def test(member: Sym) -> Term:
            return algebra.as_truth(value(member))

        match expr.binder:
            case Binder.FORALL:
                return algebra.every(domain, test)
            case Binder.EXISTS:
                return algebra.some(domain, test)
            case Binder.FILTER:
                return sets.filtered(domain, algebra.total(domain, test))
            case Binder.MAP:
                image = sets.image(algebra, domain, algebra.total(domain, value))
                return image if expr in self._loose else kinds.compare_members(algebra, image)
            case Binder.FUNCTION:
                return _function(algebra, domain, algebra.total(domain, value))
        if outsider_of(expr):
            return choosing.outsider(algebra, test)
        is_free = isinstance(expr.body, s.Literal) and expr.body.value is concrete.TRUE
        if is_free and (given := self.chooser(domain)) is not None:
            return given
        return choosing.choice(algebra, domain, test, self._rivalry(expr, part, world))

    def _rivalry(self, expr: s.Quantified, part: Closure, world: World) -> choosing.Rivalry | None:
        if not (isinstance(inner := expr.body, s.Quantified) and inner.binder is Binder.FORALL):
            return None
        return choosing.Rivalry(
            lambda one: self.domain(inner, self.body(expr, part, one), world),
            lambda one, other: self.truth(self.body(inner, self.body(expr, part, one), other), world),
        )


def _function(algebra: Algebra, domain: Set, at: Callable[[Sym], Sym]) -> Function:
    """One on a few plain strings is a record, so that it can be a key or a member like one."""
    members = [case(Bound(algebra.store)) for case in domain.cases] if len(domain.cases) == 1 else []
    keys = [
        key for guard, key in members if guard is TRUE and isinstance(key, Term) and key.is_literal and key.sort is TEXT
    ]
    return algebra.record_of({key: at(key) for key in keys}) if keys else Function(domain, at)


def _moved(algebra: Algebra, offset: Term, key: Sym, new: Sym, item: Callable[[Term], Sym], place: Term) -> Sym:
    """The item of a sequence, in which the one at the key is new."""
    numbers = ((guard, *algebra.members.seen_as(option, INT)) for guard, option in options_of(key))
    is_changed = or_(
        *(and_(a, b, equals(place, plus(x, offset))) for a, b, x in numbers if b is not FALSE and isinstance(x, Term))
    )
    return merge([(is_changed, new), (not_(is_changed), item(place))])
