"""Initial predicates and actions into nested loops, as `interpreter/actions.py` runs them.

Which variables have a value is known while the code is written. What follows an action is passed along as a function
that writes it, and is written once for each solution in the text; where there are several, it becomes a routine.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from verifier.kernel import tables
from verifier.kernel.assembler import Operand, Routine
from verifier.tla import syntax as s
from verifier.tla.assigning import applied_formula, solved
from verifier.tla.interpreter.actions import arms_of
from verifier.tla.native import binders, primitives
from verifier.tla.native.kernel import lazy
from verifier.tla.native.scope import Code, Kind, Mode, Scope, Slot, Values
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import reachable

if TYPE_CHECKING:
    from verifier.tla.native.expressions import Expressions

_MOST_UNROLLED = 64  # members of the constant set of a universal quantifier that assigns
_TALLYING = (Op.ADD, Op.SUBTRACT, Op.APPEND, Op.CONCAT)


class Then(NamedTuple):
    """Writes what follows a solution, given the variables that have values."""

    write: Callable[[Values], None]
    is_short: bool = False  # so it may be written many times


def enabled(expressions: Expressions, expr: s.Enabled, scope: Scope) -> Code:
    out, actions = expressions.out, Actions(expressions, Level.ACTION, None, expr.frees)
    with expressions.writer.routine(known=expressions.writer.known) as routine, actions.alternative():
        actions.solve(expr.action, scope._replace(next=Values({}, expr.frees)), Then(lambda _: out.leave(1), True))
    return Code(out.enter(routine), Kind.TRUTH)


def _tallies(expr: s.Expr, variable: Slot) -> Iterator[s.Expr]:
    """The mentions by which the expression only adds to the variable, or appends to it."""
    match expr:
        case s.VariableRef() if expr.variable.index == variable:
            yield expr
        case s.Builtin(op=Op.IF):
            yield from (mention for arm in expr.arguments[1:] for mention in _tallies(arm, variable))
        case s.Builtin() if expr.op in _TALLYING:
            yield from _tallies(expr.arguments[0], variable)


class Actions:
    def __init__(
        self,
        expressions: Expressions,
        assigns: Level,
        variables: int | None,
        frees: frozenset[s.Variable] = frozenset(),
    ) -> None:
        """`variables` is how many there are to assign. It is None under ENABLED, which ends at its first solution."""
        self._expressions, self._assigns, self._variables, self._frees = expressions, assigns, variables, frees
        self._writer, self._out, self._calls = expressions.writer, expressions.out, expressions.calls
        self._back = ""  # where a failed test goes

    def _values(self, scope: Scope) -> Values:
        return scope.now if self._assigns is Level.STATE else scope.next

    def _with(self, scope: Scope, values: Values) -> Scope:
        return scope._replace(now=values) if self._assigns is Level.STATE else scope._replace(next=values)

    @contextmanager
    def alternative(self) -> Iterator[None]:
        saved = self._back
        with self._writer.skippable() as self._back:
            yield
        self._back = saved

    def split(self, expr: s.Expr, scope: Scope, name: str, then_for: Callable[[str], Then]) -> None:
        """Solves a next-state relation one named action at a time, as `interpreter/steps.py` does."""
        if unfolded := self._calls.unfold(expr, scope):
            self.split(*unfolded, expr.definition.name if isinstance(expr, s.Call) else name, then_for)
        elif isinstance(expr, s.Builtin) and expr.op is Op.OR:
            for disjunct in expr.arguments:
                self.split(disjunct, scope, name, then_for)
        elif isinstance(expr, s.Quantified) and expr.binder is Binder.EXISTS:
            with self._choosing(expr.bindings, scope) as inner:
                self.split(expr.body, inner, name, then_for)
        else:
            with self.alternative():
                self.solve(expr, scope, then_for(name))

    def solve(self, expr: s.Expr, scope: Scope, then: Then) -> None:
        values = self._values(scope)
        if len(values.words) == self._variables or self._calls.level(expr, scope.names) < self._assigns:
            self._test(expr, scope, then)
            return
        if unfolded := self._calls.unfold(expr, scope):
            self.solve(*unfolded, then)
            return
        if restated := applied_formula(expr, scope, self._revealed) or self._solved(expr, scope):
            self.solve(restated, scope, then)
            return
        match expr:
            case s.Builtin(op=Op.AND):
                self._conjoin([(each, scope) for each in expr.arguments], then, values)
            case s.Builtin(op=Op.OR):
                then = self._shared(then, values) if len(expr.arguments) > 1 else then
                for disjunct in expr.arguments:
                    with self.alternative():
                        self.solve(disjunct, scope, then)
            case s.Subscripted(must_change=True) if self._variables is None:
                self.solve(expr.action, scope, Then(partial(self._require_change, expr.subscript, scope, then)))
            case s.Subscripted():
                self.solve(expr.expanded(), scope, then)
            case s.Composed():
                onward = Then(lambda middle: self.solve(expr.second, scope._replace(now=middle), then))
                self.solve(expr.first, scope._replace(next=Values({}, values.frees)), onward)
            case s.Quantified(binder=Binder.EXISTS):
                with self._choosing(expr.bindings[::-1], scope) as inner, self.alternative():
                    self.solve(expr.body, inner, then)
            case s.Quantified(binder=Binder.FORALL) if (instances := self._instances(expr, scope)) is not None:
                self._conjoin([(expr.body, inner) for inner in instances], then, values)
            case s.Builtin(op=Op.IMPLIES, arguments=(condition, body)):
                self._arms([(condition, body)], replace(expr, op=Op.AND, arguments=()), scope, then)
            case s.Builtin(op=Op.IF) | s.Case():
                self._arms(*arms_of(expr), scope, then)
            case s.Builtin(op=Op.EQ | Op.IN | Op.SUBSET_EQ) if (
                slot := self._slot(expr.arguments[0], scope, self._assigns is Level.STATE)
            ) is not None and slot not in values.words:
                self._assign(expr, slot, scope, then)
            case s.Builtin(op=Op.UNCHANGED):
                self._keep(expr.arguments[0], scope, then)
            case _:
                self._test(expr, scope, then)

    def _test(self, expr: s.Expr, scope: Scope, then: Then) -> None:
        values = self._values(scope)
        if self._variables is None:
            is_plain = self._calls.level(expr, scope.names) < self._assigns
        else:
            is_plain = len(values.words) == self._variables
        if self._expressions.require(expr, scope, Mode.PLAIN if is_plain else Mode.GUARD, self._back):
            then.write(values)

    def _conjoin(self, conjuncts: Sequence[tuple[s.Expr, Scope]], then: Then, values: Values) -> None:
        if not conjuncts:
            then.write(values)
            return
        (first, scope), rest = conjuncts[0], conjuncts[1:]
        is_short = then.is_short and all(isinstance(x, s.Builtin) and x.op is Op.UNCHANGED for x, _ in rest)
        self.solve(first, self._with(scope, values), Then(partial(self._conjoin, rest, then), is_short))

    def _shared(self, then: Then, before: Values) -> Then:
        """What follows several solutions, as a routine for each set of variables that they assign."""
        if then.is_short:
            return then
        known, routines = dict(self._writer.known), dict[frozenset[Slot], tuple[Routine, list[Slot]]]()

        def call(values: Values) -> None:
            slots = [slot for slot in values.words if slot not in before.words]
            if (key := frozenset(slots)) not in routines:
                with self._writer.routine(len(slots), known) as routine, self.alternative():
                    then.write(before.given(dict(zip(slots, routine.parameters, strict=True))))
                routines[key] = routine, slots
            routine, slots = routines[key]
            is_over = self._out.enter(routine, *(values.words[slot] for slot in slots))
            if self._variables is None:
                self._out.jump_if(is_over, self._back, truth=False)
                self._out.leave(1)

        return Then(call, is_short=True)

    def _listing(self, domain: Code) -> binders.Listing:
        listing = binders.listing(
            self._expressions, domain, lazy.HUGE if self._assigns is Level.STATE else lazy.MOST_SCANNED
        )
        if self._variables is None:  # it ends at the first solution
            listing.doubt_order(self._expressions)
        return listing

    @contextmanager
    def _choosing(self, bindings: Sequence[s.Binding], scope: Scope) -> Iterator[Scope]:
        domains = [*map(self._listing, binders.domains_of(self._expressions, bindings, scope))]
        with binders.each(self._expressions, bindings, domains, scope) as inner:
            yield inner

    def _instances(self, expr: s.Quantified, scope: Scope) -> list[Scope] | None:
        """The scopes of a universal quantifier's body, if that may assign and the set is small and known."""
        expressions, pure, values = self._expressions, self._writer.pure, self._values(scope)
        mentions = (part for part in reachable(expr.body) if isinstance(part, s.VariableRef))
        if all(each.variable.index in values.words for each in mentions) and not expressions.facts.of(expr).free:
            return None
        scopes = [scope]
        for binding in expr.bindings[::-1]:
            known = binding.domain and expressions.value(binding.domain, scope)
            members = known and binders.listing(expressions, expressions.in_one_operand(known)).code.operand
            count = members and pure(lazy.count_of, members)
            if not isinstance(members, int) or not isinstance(count, int) or count * len(scopes) > _MOST_UNROLLED:
                return None
            binders.Listing(Code(members)).doubt_order(expressions)
            items = [pure(tables.item, members, index) for index in range(count)]
            scopes = [binders.bind(expressions, binding, item, inner) for inner in scopes for item in items]
        return scopes

    def _arms(self, arms: Sequence[tuple[s.Expr, s.Expr]], other: s.Expr | None, scope: Scope, then: Then) -> None:
        then = self._shared(then, self._values(scope))
        for condition, body in arms:
            truth = self._expressions.truth(condition, scope)
            if truth != 0:
                with self._writer.skippable() as onward:
                    self._out.jump_if(truth, onward, truth=False)
                    self.solve(body, scope, then)
                    self._out.jump(self._back)
            if truth == 1:
                return
        if other:
            self.solve(other, scope, then)
        else:
            self._writer.refusal()

    # Assignments

    def _revealed(self, expr: s.Expr, scope: Scope) -> tuple[s.Expr, Scope]:
        while True:
            if unfolded := self._calls.unfold(expr, scope):
                expr, scope = unfolded
            elif isinstance(expr, s.Mapped) and expr.variable not in self._frees:
                expr = expr.value
            else:
                return expr, scope

    def _slot(self, expr: s.Expr, scope: Scope, is_primed: bool) -> Slot | None:
        """The variable that this expression would assign, if it is one."""
        expr, scope = self._revealed(expr, scope)
        match expr:
            case s.Builtin(op=Op.PRIME) if not is_primed:
                return self._slot(expr.arguments[0], scope, True)
            case s.VariableRef() if is_primed:
                return expr.variable.index
            case s.Mapped() if is_primed:
                return expr.variable
        return None

    def _solved(self, expr: s.Expr, scope: Scope) -> s.Expr | None:
        is_initial, words = self._assigns is Level.STATE, self._values(scope).words
        solution = solved(expr, scope, self._revealed, is_initial)
        if solution and any(self._slot(target, scope, is_initial) not in words for target in solution.targets):
            return solution.restated
        return None

    def _parts(self, expr: s.Expr, scope: Scope) -> Iterator[tuple[s.Expr, Scope, Slot | None]]:
        """The leaves of nested tuples, each with its slot if it is a variable."""
        expr, scope = self._revealed(expr, scope)
        if isinstance(expr, s.Builtin) and expr.op is Op.TUPLE:
            for item in expr.arguments:
                yield from self._parts(item, scope)
        else:
            yield expr, scope, self._slot(expr, scope, True)

    def _assign(self, expr: s.Builtin, slot: Slot, scope: Scope, then: Then) -> None:
        expressions, source, values = self._expressions, expr.arguments[1], self._values(scope)
        if expr.op is Op.EQ:
            expressions.tallied = set(_tallies(source, slot))
            word = expressions.word(source, scope)
            expressions.tallied = set()
            then.write(values.given({slot: word}))
            return
        domain = expressions.value(source, scope)
        if expr.op is Op.SUBSET_EQ:
            domain = Code(self._writer.pure(lazy.powerset, expressions.convert(domain, Kind.LAZY)), Kind.LAZY)
        with binders.members(expressions, self._listing(domain)) as member, self.alternative():
            then.write(values.given({slot: member}))

    def _keep(self, expr: s.Expr, scope: Scope, then: Then) -> None:
        expressions, words = self._expressions, dict(scope.next.words)
        for part, inner, slot in self._parts(expr, scope):
            if slot is None or slot in words:
                inner = inner._replace(next=scope.next.given(words))
                self._out.jump_if(primitives.is_unchanged(expressions, part, inner), self._back, truth=False)
            else:
                expressions.tallied = {part}
                words[slot] = expressions.word(part, inner)
                expressions.tallied = set()
        then.write(scope.next.given(words))

    def _require_change(self, subscript: s.Expr, scope: Scope, then: Then, values: Values) -> None:
        """Under ENABLED, a variable that the action leaves unassigned can take a new value."""
        parts = list(self._parts(subscript, scope._replace(next=values)))
        if all(slot is None or slot in values.words for _, _, slot in parts):
            with self._writer.skippable() as changed:
                for part, inner, _ in parts:
                    self._out.jump_if(self._same(part, inner), changed, truth=False)
                self._out.jump(self._back)
        then.write(values)

    def _same(self, part: s.Expr, scope: Scope) -> Operand:
        return self._writer.same(self._expressions.word(part, scope.primed()), self._expressions.word(part, scope))
