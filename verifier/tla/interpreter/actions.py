"""Initial predicates and actions into searches for the states that satisfy them, as TLC runs them.

`x' = e` assigns x if it has no value yet, and is a test otherwise. Statements written after an action run once for
each of its solutions. A disjunction or an existential quantifier evaluates every branch, even where it is only a test,
until every variable has its value. From there on it stops at the first that is true.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from verifier.core.records import dataclass
from verifier.tla import syntax as ast
from verifier.tla.assigning import Solution, applied_formula, solved
from verifier.tla.interpreter import binders, lazy, primitives, search
from verifier.tla.interpreter.scope import Code, Kind, Operator, Scope
from verifier.tla.syntax import Binder, Expr, Level, Op, Parameter, Variable

if TYPE_CHECKING:
    from verifier.tla.interpreter.sampling import Dice
    from verifier.tla.interpreter.translator import Translator
    from verifier.tla.interpreter.witnesses import Witnesses
    from verifier.tla.values import Value

Choices = list[tuple[Parameter, str]]  # bound names, with the Python names that hold their values


def arms_of(expr: Expr) -> tuple[list[tuple[Expr, Expr]], Expr | None]:
    """A CASE, or a chain of IFs, as its arms and its last resort."""
    if isinstance(expr, ast.Case):
        return list(expr.arms), expr.other
    arms = []
    while isinstance(expr, ast.Builtin) and expr.op is Op.IF:
        condition, then, expr = expr.arguments
        arms.append((condition, then))
    return arms, expr


def enabled(translator: Translator, expr: ast.Enabled, scope: Scope) -> Code:
    out = translator.out
    state = out.store(out.call(search.Freed, out.refer(expr.frees)))
    with out.function() as solutions:
        Actions(translator, Level.ACTION, frees=expr.frees).solutions(expr.action, replace(scope, next=state))
    return Code(out.store(f"next({solutions}(), False) is None"), Kind.BOOL)


def composed(translator: Translator, expr: ast.Composed, scope: Scope) -> Code:
    """`A \\cdot B` as a test of a step whose end is known."""
    out = translator.out
    with out.function() as solutions:
        middle = out.store(out.call(search.Freed.middle_of, scope.next))
        Actions(translator, Level.ACTION).solve(expr.first, replace(scope, next=middle))
        out.require(translator.expect(expr.second, replace(scope, now=middle), Kind.BOOL))
        out.write("yield")
    return Code(out.store(f"next({solutions}(), False) is None"), Kind.BOOL)


def choices_of(bindings: Sequence[ast.Binding], scope: Scope) -> Choices:
    meanings = ((name, scope.names[name]) for binding in bindings for name in binding.names)
    return [(name, meaning.text) for name, meaning in meanings if isinstance(meaning, Code)]


class _Trial(NamedTuple):
    """Python expressions about the alternatives of one disjunction or existential quantifier."""

    found: str  # one of them has succeeded
    is_test: str  # nothing is left to assign

    @property
    def is_over(self) -> str:
        return f"{self.found} and {self.is_test}"


@dataclass(frozen=True)
class Actions:
    translator: Translator
    assigns: Level  # STATE for an initial predicate, ACTION for an action
    is_given: bool = False  # the state to assign is complete from the start, so that everything is a test
    frees: frozenset[Variable] | None = None  # under ENABLED
    dice: Dice | None = None  # to try some of the alternatives at random, rather than all in order
    witnesses: Witnesses | None = None
    variables: int | None = None  # how many there are to assign; None under ENABLED

    @property
    def members(self) -> Callable[[lazy.Collection], Iterable[Value]] | None:
        """What an existential quantifier runs through, unless that is every member in order."""
        return self.witnesses.members if self.witnesses else None

    def solutions(self, expr: Expr, scope: Scope) -> None:
        """The body of a generator."""
        self.solve(expr, scope)
        self.translator.out.write("yield")

    def solve(self, expr: Expr, scope: Scope) -> Choices:
        out = self.translator.out
        saved, out.location = out.location, expr.location
        choices = self._solve(expr, scope)
        out.location = saved
        return choices

    def _state(self, scope: Scope) -> str:
        return scope.now if self.assigns is Level.STATE else scope.next

    def _may_assign(self, expr: Expr, scope: Scope) -> bool:
        return self.translator.calls.level(expr, scope) >= self.assigns

    def _test(self, expr: Expr, scope: Scope) -> None:
        self.translator.out.require(self.translator.expect(expr, scope, Kind.BOOL))

    def _solve(self, expr: Expr, scope: Scope) -> Choices:
        translator, out = self.translator, self.translator.out
        may_assign = self._may_assign(expr, scope)
        if self.frees is not None and not may_assign:
            self._test(expr, scope)
            return []
        if unfolded := translator.calls.unfold(expr, scope, self.assigns):
            return self.solve(*unfolded)
        if may_assign and (formula := applied_formula(expr, scope, self._reveal)):
            self.solve(formula, scope)
            return []
        is_initial = self.assigns is Level.STATE
        if may_assign and not self.is_given and (solution := solved(expr, scope, self._reveal, is_initial)):
            self._solved(expr, solution, scope)
            return []
        match expr:
            case ast.Builtin(op=Op.AND):
                return self._conjunction(expr.arguments, scope)
            case ast.Subscripted(must_change=True) if self.frees is not None:
                self.solve(expr.action, scope)
                self._require_change(expr.subscript, scope)
            case ast.Subscripted():
                return self.solve(expr.expanded(), scope)
            case ast.Composed():
                undo, middle = self._mark(scope, may_assign), out.store(out.call(search.Freed.middle_of, scope.next))
                replace(self, is_given=False).solve(expr.first, replace(scope, next=middle))
                undo()
                self.solve(expr.second, replace(scope, now=middle))
            case ast.Quantified(binder=Binder.EXISTS) if (
                may_assign and self.assigns is Level.ACTION and not out.is_deep
            ):
                trial = self._trial(scope, may_assign)
                inner = self._choose(expr, scope, may_assign, trial)
                choices = choices_of(expr.bindings, inner) + self.solve(expr.body, inner)
                out.write(f"{trial.found} = True")
                return choices
            case ast.Quantified(binder=Binder.EXISTS) | ast.Builtin(op=Op.OR | Op.IF | Op.IMPLIES) | ast.Case():
                self._alternatives(expr, scope, may_assign)
            case ast.Quantified(binder=Binder.FORALL):
                self._for_all(expr, scope, may_assign)
            case ast.Builtin(op=Op.EQ | Op.IN | Op.SUBSET_EQ) if may_assign and (
                slot := self._slot(expr.arguments[0], scope, is_initial)
            ):
                self._assignment(expr, slot, scope)
            case ast.Builtin(op=Op.UNCHANGED) if not self.is_given:
                for part, inner, slot in self._parts(expr.arguments[0], scope):
                    if slot:
                        self._assign(slot, translator.expect(part, inner, Kind.VALUE), scope)
                    else:
                        self._test(replace(expr, arguments=(part,)), inner)
            case ast.Call() if may_assign and isinstance(operator := translator.calls.meaning(expr, scope), Operator):
                self._recursion(expr, operator, scope)
            case _:
                self._test(expr, scope)
        return []

    def _solved(self, expr: Expr, solution: Solution, scope: Scope) -> None:
        out, state = self.translator.out, self._state(scope)
        slots = [self._slot(target, scope, self.assigns is Level.STATE) for target in solution.targets]
        with out.function() as name:
            with out.block(f"if {' and '.join(f'{slot} in {state}' for slot in slots)}:"):
                self._test(expr, scope)
                out.write("yield")
            with out.block("else:"):
                self.solutions(solution.restated, scope)
        out.loop("_", f"{name}()")

    def _recursion(self, call: ast.Call, operator: Operator, scope: Scope) -> None:
        calls = self.translator.calls
        if calls.is_written_in_place(operator, call.arguments, scope):
            self._test(call, scope)
            return
        with calls.by_name(operator, call.arguments, scope, self.assigns) as (special, arguments):
            self.translator.out.loop("_", calls.invoke(special, arguments, scope, (self, self.solutions)).text)

    def _generator(self, expr: Expr, scope: Scope) -> str:
        with self.translator.out.function() as name:
            self.solutions(expr, scope)
        return name

    def _conjunction(self, conjuncts: Sequence[Expr], scope: Scope) -> Choices:
        out = self.translator.out
        choices = []
        for index, conjunct in enumerate(conjuncts):
            if out.is_deep and self._may_assign(conjunct, scope):
                rest = ", ".join(self._generator(other, scope) for other in conjuncts[index:])
                out.loop("_", out.call(search.conjoin, self._state(scope), f"[{rest}]"))
                break
            choices += self.solve(conjunct, scope)
        return choices

    def _mark(self, scope: Scope, may_assign: bool) -> Callable[[], None]:
        """A choice point. Returns what writes the way back to it."""
        if self.is_given or not may_assign:
            return lambda: None
        out, state = self.translator.out, self._state(scope)
        size = out.store(f"len({state})")
        return lambda: out.write(f"while len({state}) > {size}: {state}.popitem()")

    def _trial(self, scope: Scope, may_assign: bool) -> _Trial:
        """A given state does not tell what was assigned before, so its tests stop early and its choices do not."""
        out = self.translator.out
        if self.is_given or self.variables is None:
            return _Trial(out.store("False"), str(self.is_given and not may_assign))
        return _Trial(out.store("False"), out.store(f"len({self._state(scope)}) == {self.variables}"))

    def _choose(self, expr: ast.Quantified, scope: Scope, may_assign: bool, trial: _Trial) -> Scope:
        translator, out, bindings = self.translator, self.translator.out, binders.in_turn(expr)
        undo, domain = self._mark(scope, may_assign), binders.domain_of(translator, bindings, scope)
        members = out.call(self.members, domain.text) if self.members else binders.in_order(translator, domain)
        if self.dice and may_assign:
            members = f"({members} if {trial.is_test} else {out.call(self.dice.some_members, domain.text)})"
        member = out.fresh()
        out.loop(member, members)
        out.write(f"if {trial.is_over}: break")
        undo()
        return binders.bind(translator, bindings, member, scope)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A block that a failed test leaves."""
        with self.translator.out.block():
            self.translator.out.loop("_", "(0,)")
            yield

    def _alternatives(self, expr: Expr, scope: Scope, may_assign: bool) -> None:
        out = self.translator.out
        if not may_assign and not out.is_deep:
            trial = self._trial(scope, may_assign)
            with out.block():
                self._branches(expr, scope, may_assign, trial, f"{trial.found} = True")
            out.require(trial.found)
            return
        with out.function() as name:
            trial = self._trial(scope, may_assign)
            self._branches(expr, scope, may_assign, trial, f"{trial.found} = True; yield")
        solutions = out.call(search.without_repeats, self._state(scope), f"{name}()")
        if may_assign:
            out.loop("_", solutions)
        else:
            out.require(f"list({solutions})")

    def _branches(self, expr: Expr, scope: Scope, may_assign: bool, trial: _Trial, success: str) -> None:
        translator, out = self.translator, self.translator.out

        def branch(body: Expr, inner: Scope = scope) -> None:
            with self.attempt():
                self.solve(body, inner)
                out.write(success)

        match expr:
            case ast.Quantified():
                self.solve(expr.body, self._choose(expr, scope, may_assign, trial))
                out.write(success)
            case ast.Builtin(op=Op.OR) if self.dice and may_assign:
                undo, chosen = self._mark(scope, may_assign), out.fresh()
                names = ", ".join(self._generator(disjunct, scope) for disjunct in expr.arguments)
                out.loop(chosen, f"([{names}] if {trial.is_test} else {out.call(self.dice.shuffled, f'[{names}]')})")
                out.write(f"if {trial.is_over}: break")
                undo()
                out.loop("_", f"{chosen}()")
                out.write(success)
            case ast.Builtin(op=Op.OR):
                undo = self._mark(scope, may_assign)
                for disjunct in expr.arguments:
                    with out.block(f"if not ({trial.is_over}):"):
                        undo()
                        branch(disjunct)
            case ast.Builtin(op=Op.IMPLIES):
                with out.block(f"if {translator.expect(expr.arguments[0], scope, Kind.BOOL)}:"):
                    branch(expr.arguments[1])
                out.write(f"else: {success}")
            case _:
                arms, other = arms_of(expr)
                taken = out.store("False")
                for condition, body in arms:
                    with out.block(f"if not {taken}:"):
                        out.write(f"{taken} = {translator.expect(condition, scope, Kind.BOOL)}")
                        with out.block(f"if {taken}:"):
                            branch(body)
                with out.block(f"if not {taken}:"):
                    branch(other) if other else translator.no_arm()

    def _for_all(self, expr: ast.Quantified, scope: Scope, may_assign: bool) -> None:
        translator, out = self.translator, self.translator.out
        if not may_assign and not out.is_deep:
            holds = out.store("True")
            with out.block():
                _, inner = binders.loop(translator, binders.in_turn(expr), scope)
                out.write(f"{holds} = False")
                with self.attempt():
                    self.solve(expr.body, inner)
                    out.write(f"{holds} = True")
                out.write(f"if not {holds}: break")
            out.require(holds)
            return
        bindings = binders.in_turn(expr)
        domain, member = binders.domain_of(translator, bindings, scope), out.fresh()
        with out.function(member) as body:
            self.solutions(expr.body, binders.bind(translator, bindings, member, scope))
        conjuncts = f"[{out.call(partial, body, member)} for {member} in {binders.in_order(translator, domain)}]"
        solutions = out.call(search.conjoin, self._state(scope), conjuncts)
        if may_assign:
            out.loop("_", solutions)
        else:
            out.require(f"list({solutions})")

    def _reveal(self, expr: Expr, scope: Scope) -> tuple[Expr, Scope]:
        while True:
            if unfolded := self.translator.calls.unfold(expr, scope, self.assigns):
                expr, scope = unfolded
            elif isinstance(expr, ast.Mapped) and expr.variable not in (self.frees or ()):
                expr = expr.value
            else:
                return expr, scope

    def _slot(self, expr: Expr, scope: Scope, is_primed: bool) -> str:
        """The key of the variable that this expression would assign, if it is one."""
        expr, scope = self._reveal(expr, scope)
        match expr:
            case ast.Builtin(op=Op.PRIME) if not is_primed:
                return self._slot(expr.arguments[0], scope, True)
            case ast.VariableRef() if is_primed:
                return str(expr.variable.index)
            case ast.Mapped() if is_primed:
                return self.translator.out.refer(expr.variable)
        return ""

    def _parts(self, expr: Expr, scope: Scope) -> Iterator[tuple[Expr, Scope, str]]:
        """The leaves of nested tuples, each with its slot if it is a variable."""
        expr, scope = self._reveal(expr, scope)
        if isinstance(expr, ast.Builtin) and expr.op is Op.TUPLE:
            for item in expr.arguments:
                yield from self._parts(item, scope)
        else:
            yield expr, scope, self._slot(expr, scope, True)

    def _assign(self, slot: str, value: str, scope: Scope, compares_kinds: bool = False) -> None:
        out, value = self.translator.out, self.translator.out.named(value)
        held = out.store(f"{self._state(scope)}.setdefault({slot}, {value})")
        same = primitives.equality(self.translator, held, value, scope) if compares_kinds else f"{held} == {value}"
        out.require(f"({held} is {value} or {same})")

    def _assignment(self, expr: ast.Builtin, slot: str, scope: Scope) -> None:
        translator, out, state = self.translator, self.translator.out, self._state(scope)
        source = expr.arguments[1]
        if self.is_given and expr.op is Op.EQ and isinstance(source, ast.Except):
            out.require(primitives.update(translator, source, scope, target=f"{state}[{slot}]").text)
        elif self.is_given and expr.op is Op.EQ:  # another branch may have given it a value of another kind
            out.require(f"{state}[{slot}] == {translator.expect(source, scope, Kind.VALUE)}")
        elif expr.op is Op.EQ:
            self._assign(slot, translator.expect(source, scope, Kind.VALUE), scope, compares_kinds=True)
        else:
            values = translator.expect(source, scope, Kind.COLLECTION)
            if expr.op is Op.SUBSET_EQ:
                values = out.call(lazy.Powerset, values)
            if self.is_given:
                out.require(out.store(f"{state}[{slot}] in {values}"))
            else:
                compare, choose = out.refer(translator.comparer(scope)), out.refer(self.dice and self.dice.some_members)
                out.loop("_", out.call(search.assign_each, compare, state, slot, values, choose))

    def _require_change(self, subscript: Expr, scope: Scope) -> None:
        """Under ENABLED, a variable that the action leaves unassigned can take a new value."""
        translator, out = self.translator, self.translator.out
        parts = list(self._parts(subscript, scope))
        changed = out.store(" or ".join(f"{slot} not in {scope.next}" for _, _, slot in parts if slot) or "False")
        for part, inner, _ in parts:
            with out.block(f"if not {changed}:"):
                new = translator.expect(part, inner.primed(), Kind.VALUE)
                out.write(f"{changed} = {new} != {translator.expect(part, inner, Kind.VALUE)}")
        out.require(changed)
