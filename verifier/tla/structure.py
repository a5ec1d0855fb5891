"""What the conjuncts, the goals and the actions of a formula are. Every evaluator reads a formula through this file.

Each evaluator has its own way to say what names mean inside an operator or a quantifier, and gives that as a `Reader`.
Soundness: every conjunct of a property is in exactly one of its goals.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from verifier.core.errors import EvaluationError, InputError, Unsupported
from verifier.core.properties import Connective, Fairness, Formula, GoalKind, atom, connect, implies
from verifier.core.results import Name, Part
from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.display import format_value
from verifier.tla.rewriting import Builder, change_parts
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import defined_at, parts
from verifier.tla.values import FALSE, TRUE, Value

NEEDS_CONSTANT_SET = "a quantifier around a temporal formula needs a constant set"
MAX_UNFOLDINGS = 100
_CONNECTIVES = {
    Op.NOT: Connective.NOT,
    Op.AND: Connective.AND,
    Op.OR: Connective.OR,
    Op.ALWAYS: Connective.ALWAYS,
    Op.EVENTUALLY: Connective.EVENTUALLY,
}


class Piece(Protocol):
    """An expression inside a formula, with what its free names stand for."""

    @property
    def expr(self) -> s.Expr: ...

    @property
    def values(self) -> Sequence[Value]:
        """The values that the quantifiers around the piece have chosen."""

    def at(self, expr: s.Expr) -> Self:
        """Another expression in the same scope."""


P = TypeVar("P", bound=Piece)
A = TypeVar("A")


class Clause(NamedTuple, Generic[P]):
    """What one conjunct asks. The piece of `[]P` is `P`, and that of `[][A]_v` is `[A]_v`."""

    kind: GoalKind
    name: str
    piece: P


def is_initial_only(specification: Specification, name: Name) -> bool:
    """Whether a state predicate of this name speaks of the initial state alone, as in a temporal formula."""
    return isinstance(name, Part) or (name in specification.properties and name not in specification.invariants)


class Reader(ABC, Generic[P]):
    """A subclass says how to look inside names and quantifiers. How a formula splits is decided here."""

    @abstractmethod
    def whole(self, expr: s.Expr) -> P:
        """The piece of a closed expression."""

    @abstractmethod
    def level(self, piece: P) -> Level:
        """The piece's level, once the arguments in scope have replaced its parameters."""

    @abstractmethod
    def opened(self, piece: P) -> P | None:
        """What a label, a LET, a parameter or a call without recursion stands for."""

    @abstractmethod
    def instances(self, piece: P, expr: s.Quantified) -> Sequence[P] | None:
        """The body, for all values of the bound names. None leaves the quantifier as it is."""

    def revealed(self, piece: P) -> P:
        while inner := self.opened(piece) or _only_operand(piece):
            piece = inner
        return piece

    def clauses(self, specification: Specification, name: Name) -> Iterator[Clause[P]]:
        """What each conjunct of a property asks. The property must not be one of the built-in ones."""
        whole = self.whole(specification.expression(name))
        if whole.expr.level <= Level.ACTION and not is_initial_only(specification, name):
            # As in Apalache, an invariant with primes is about every step of Next, also one that changes nothing.
            yield Clause(GoalKind.STEP if whole.expr.level is Level.ACTION else GoalKind.INVARIANT, str(name), whole)
        else:
            for title, piece in self.conjuncts(whole, str(name), Level.TEMPORAL):
                if split := self._with_total_cases(piece):
                    yield Clause(GoalKind.INITIAL, title, piece.at(split[0]))
                    piece = piece.at(split[1])
                yield self.clause(title, piece)

    def _with_total_cases(self, piece: P) -> tuple[s.Expr, s.Expr] | None:
        """A CASE that no temporal operator encloses needs a true arm in the initial state alone.

        Returns a predicate that is true, or undefined where such a CASE has none, and the formula with OTHER in each.
        """
        expr, true = piece.expr, Builder(piece.expr.location).literal(TRUE)
        match expr:
            case _ if self.level(piece) < Level.TEMPORAL:
                return None
            case s.Case():
                tests = [test for test, _ in expr.arms]
            case s.Builtin(op=Op.IF | Op.IMPLIES):
                tests = [expr.arguments[0]]
            case s.Builtin(op=Op.AND) | s.Labelled():
                tests = []
            case _:
                return None
        arms = {each: self._with_total_cases(piece.at(each)) for each in parts(expr) if each not in tests}
        is_partial = isinstance(expr, s.Case) and not expr.other
        if not (is_partial or any(arms.values())) or any(self.level(piece.at(x)) > Level.STATE for x in tests):
            return None
        splits = {each: split or (true, each) for each, split in arms.items()} | {each: (each, each) for each in tests}
        applies = change_parts(replace(expr, level=Level.STATE), lambda each: splits[each][0])
        total = change_parts(replace(expr), lambda each: splits[each][1])
        return applies, replace(total, other=total.other or true) if isinstance(total, s.Case) else total

    def clause(self, name: str, piece: P) -> Clause[P]:
        """Classifies one of the `conjuncts` of a temporal formula."""
        expr, level = piece.expr, self.level(piece)
        if level is Level.ACTION:
            hint = f"to say that every step is one, write [][{name}]_vars"
            raise InputError(f"{name} is an action, not a property: {hint}", defined_at(expr))
        if level <= Level.STATE:
            return Clause(GoalKind.INITIAL, name, piece)
        if isinstance(expr, s.Builtin) and expr.op is Op.ALWAYS:
            if self.level(body := piece.at(expr.arguments[0])) <= Level.STATE:
                return Clause(GoalKind.INVARIANT, name, body)
            if isinstance((step := self.revealed(body)).expr, s.Subscripted) and not step.expr.must_change:
                return Clause(GoalKind.STEP, name, step)
        return Clause(GoalKind.TEMPORAL, name, piece)

    def conjuncts(
        self, piece: P, name: str, least: Level = Level.CONSTANT, parent: str = "", is_labelled: bool = False
    ) -> Iterator[tuple[str, P]]:
        """Yields the conjuncts, each named by its label or definition, by its place in `parent`, or by its text.

        Nothing below the level `least` is split. A predicate is split only through labels and plain names.
        """
        expr, level = piece.expr, self.level(piece)
        is_named = isinstance(expr, s.Labelled) or (isinstance(expr, s.Call) and not expr.arguments)
        is_temporal = level is Level.TEMPORAL
        if level < least:
            yield name, piece
        elif (is_temporal or is_named) and (inner := self.opened(piece)):
            if isinstance(expr, s.Labelled):
                name = parent = expr.label
            elif isinstance(expr, s.Call) and not is_labelled:
                name = parent = expr.definition.name
            yield from self.conjuncts(inner, name, least, parent, isinstance(expr, s.Labelled))
        elif isinstance(expr, s.Builtin) and (expr.op is Op.AND or (is_temporal and _only_operand(piece))):
            for number, each in enumerate(expr.arguments, 1):
                yield from self.conjuncts(piece.at(each), f"{parent}!{number}" if parent else each.text, least)
        elif is_temporal and (instances := self._universal_instances(piece)) is not None:
            for instance in instances:
                yield from self.conjuncts(instance, name, least)
        else:
            yield name, piece

    def _universal_instances(self, piece: P) -> Sequence[P] | None:
        expr = piece.expr
        return self.instances(piece, expr) if isinstance(expr, s.Quantified) and expr.binder is Binder.FORALL else None

    def temporal_conjuncts(self, formulas: Iterable[s.Expr]) -> list[P]:
        return [piece for expr in formulas for _, piece in self.conjuncts(self.whole(expr), "", Level.TEMPORAL)]

    def assumed(self, formulas: Iterable[s.Expr], test: Callable[[P], A]) -> tuple[list[Fairness[A]], list[Formula[A]]]:
        """The fairness conditions among a specification's temporal conjuncts, and the others."""
        pieces = self.temporal_conjuncts(formulas)
        fairness = [self._fairness(piece, piece.expr, test) for piece in pieces if isinstance(piece.expr, s.Fair)]
        return fairness, [self.formula(piece, test) for piece in pieces if not isinstance(piece.expr, s.Fair)]

    def formula(self, piece: P, test: Callable[[P], A], depth: int = 0) -> Formula[A]:
        """The piece as a temporal formula. `test` makes an atom of a predicate or an action.

        `depth` counts the recursive calls around the piece.
        """
        if self.level(piece) < Level.TEMPORAL:
            return atom(test(self._as_atom(piece)), piece.expr.text)
        piece = self.revealed(piece)
        if rest := self._past_constant_guard(piece):
            return self.formula(piece.at(rest), test, depth)
        match expr := piece.expr:
            case s.Call():
                return self.formula(self._unfolded_once(piece, expr, depth), test, depth + 1)
            case s.Case() if all(self.level(piece.at(condition)) < Level.TEMPORAL for condition, _ in expr.arms):
                arms = [[self.formula(piece.at(each), test, depth) for each in arm] for arm in _guarded_arms(expr)]
                return connect(Connective.AND, *(implies(*arm) for arm in arms))
            case s.Fair():
                return self._fairness(piece, expr, test).formula()
            case s.Quantified(binder=Binder.FORALL | Binder.EXISTS) if (
                each := self.instances(piece, expr)
            ) is not None:
                connective = Connective.AND if expr.binder is Binder.FORALL else Connective.OR
                return connect(connective, *(self.formula(instance, test, depth) for instance in each))
            case s.Builtin():
                operands = [self.formula(piece.at(argument), test, depth) for argument in expr.arguments]
                if expr.op in _CONNECTIVES:
                    return connect(_CONNECTIVES[expr.op], *operands)
                if expr.op is Op.IMPLIES:
                    return implies(*operands)
                if expr.op is Op.LEADS_TO:
                    return connect(Connective.ALWAYS, implies(operands[0], connect(Connective.EVENTUALLY, operands[1])))
                if expr.op is Op.IFF:
                    return connect(Connective.AND, implies(*operands), implies(*reversed(operands)))
                if expr.op is Op.IF:
                    return connect(Connective.AND, implies(*operands[:2]), connect(Connective.OR, *operands[::2]))
        construct = expr.construct if isinstance(expr, s.Refused) else "this form of temporal formula"
        raise Unsupported(f"{construct} is not supported", expr.location)

    def _unfolded_once(self, piece: P, call: s.Call, depth: int) -> P:
        """A recursive call as one that can be opened, with the values of its constant arguments worked out."""
        if depth >= MAX_UNFOLDINGS:
            message = f"the recursion in this temporal formula does not end on constants within {MAX_UNFOLDINGS} calls"
            raise Unsupported(message, call.location)
        build, copy = Builder(call.location), replace(call.definition, is_recursive=False, is_let=True)
        arguments = list(call.arguments)
        for place, argument in enumerate(arguments):
            if not isinstance(argument, s.Lambda) and self.level(piece.at(argument)) is Level.CONSTANT:
                piece = self._with_value(piece, name := s.Parameter("argument"), argument)
                arguments[place] = build.name(name)
        return piece.at(build.let(copy, replace(call, definition=copy, arguments=tuple(arguments))))

    def _with_value(self, piece: P, name: s.Parameter, constant: s.Expr) -> P:
        [instance] = self.instances(piece, Builder(constant.location).given(name, constant, piece.expr)) or ()
        return instance

    def _past_constant_guard(self, piece: P) -> s.Expr | None:
        """What is left of a formula whose first test is constant. As in TLC, the rest is never evaluated."""
        expr, build = piece.expr, Builder(piece.expr.location)
        outcomes: Sequence[s.Expr | None]  # if the guard is true, and if it is false
        match expr:
            case s.Builtin(op=Op.IF, arguments=(guard, *outcomes)):
                pass
            case s.Builtin(op=Op.IMPLIES, arguments=(guard, conclusion)):
                outcomes = conclusion, build.literal(TRUE)
            case s.Builtin(op=Op.AND | Op.OR, arguments=(guard, *others)):
                rest = build.op(expr.op, *others)
                outcomes = (rest, guard) if expr.op is Op.AND else (guard, rest)
            case s.Case(arms=((guard, value), *arms)):
                outcomes = value, replace(expr, arms=tuple(arms)) if arms else expr.other
            case _:
                return None
        if self.level(piece.at(guard)) > Level.CONSTANT:
            return None
        try:
            truth = self._with_value(piece, s.Parameter("guard"), guard).values[-1]
        except (EvaluationError, Unsupported):
            return None  # it stays an atom, which reports the problem
        return outcomes[0] if truth is TRUE else outcomes[1] if truth is FALSE else None

    def _fairness(self, piece: P, expr: s.Fair, test: Callable[[P], A]) -> Fairness[A]:
        name = f"{expr.text} for {', '.join(map(format_value, piece.values))}" if piece.values else expr.text
        return Fairness(name, expr.strong, test(piece.at(expr.enabled)), test(self._as_atom(piece.at(expr.taken))))

    def _as_atom(self, piece: P) -> P:
        if self.level(piece) is Level.ACTION and isinstance((step := self.revealed(piece)).expr, s.Subscripted):
            return step.at(self._expanded(step.expr))
        return piece

    @cached_property
    def _expanded(self) -> Callable[[s.Subscripted], s.Expr]:
        """The instances of a quantified formula share their atoms' syntax, so that each atom is translated once."""
        return cache(partial(s.Subscripted.expanded, in_formula=True))


@lru_cache(maxsize=1 << 10)
def _guarded_arms(case: s.Case) -> list[tuple[s.Expr, s.Expr]]:
    """Each value of a CASE, after the test that it is the one taken. The tests are undefined where no arm applies."""
    level = max(condition.level for condition, _ in case.arms)

    def is_taken(chosen: int, at: Location) -> s.Expr:
        answers = [s.Literal(at, Level.CONSTANT, TRUE if n == chosen else FALSE) for n in range(len(case.arms) + 1)]
        arms = tuple((condition, answer) for (condition, _), answer in zip(case.arms, answers, strict=False))
        return s.Case(at, level, arms, case.other and answers[-1])

    written = [*case.arms, *([(case, case.other)] if case.other else [])]
    return [(is_taken(place, condition.location), value) for place, (condition, value) in enumerate(written)]


def _only_operand(piece: P) -> P | None:
    """A list with one bullet means what that bullet does."""
    match piece.expr:
        case s.Builtin(op=Op.AND | Op.OR, arguments=(only,)):
            return piece.at(only)
    return None


class Disjunct(NamedTuple):
    """One way to take a step. Disjuncts are found by syntax alone, so that none is missed for being plainly false."""

    route: tuple[s.Definition, ...]  # the definitions that lead to it
    expr: s.Expr

    @property
    def action(self) -> str:
        return self.route[-1].name if self.route else "Next"


def with_disjuncts(relation: s.Expr, change: Callable[[Disjunct], s.Expr | None]) -> s.Expr | None:
    """A next-state relation with each disjunct replaced, or left out where `change` gives None. None if all are."""
    copies: dict[s.Definition, list[s.Definition]] = {}  # for the LET that has to declare them

    def cut(expr: s.Expr, route: tuple[s.Definition, ...]) -> s.Expr | None:
        match expr:
            case s.Builtin(op=Op.OR):
                kept = tuple(filter(None, [cut(argument, route) for argument in expr.arguments]))
                return replace(expr, arguments=kept) if kept else None
            case s.Labelled() | s.Quantified(binder=Binder.EXISTS):
                body = cut(expr.body, route)
                return body and replace(expr, body=body)
            case s.Let():
                body = cut(expr.body, route)
                added = [copy for definition in expr.definitions for copy in copies.pop(definition, ())]
                return body and replace(expr, definitions=(*expr.definitions, *added), body=body)
            case s.Call() if not expr.definition.is_recursive:
                if body := cut(expr.definition.body, (*route, expr.definition)):
                    copies.setdefault(expr.definition, []).append(replace(expr.definition, body=body))
                return body and replace(expr, definition=copies[expr.definition][-1])
        return change(Disjunct(route, expr))

    return cut(relation, ())


def disjuncts(relation: s.Expr) -> list[Disjunct]:
    found: list[Disjunct] = []
    with_disjuncts(relation, found.append)
    return found


def action_places(relation: s.Expr) -> dict[str, Location]:
    return {each.action: (each.route[-1] if each.route else relation).location for each in disjuncts(relation)}


def only_action(relation: s.Expr, name: str) -> s.Expr | None:
    return with_disjuncts(relation, lambda disjunct: disjunct.expr if disjunct.action == name else None)
