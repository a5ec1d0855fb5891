"""The open constants, a state and a step, as the symbols and hypotheses of one script."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from verifier.core.errors import Unsupported
from verifier.tla import syntax as s
from verifier.tla.quantified import sets
from verifier.tla.quantified.actions import ActionEvaluator
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.declarations import Stated, Use
from verifier.tla.quantified.evaluator import NO_STATE, Closure, Valuation, World, located
from verifier.tla.quantified.formulas import ANY, BOOL, INT, TRUE, and_, implies, or_
from verifier.tla.quantified.queries import Action, Meetings, Reading
from verifier.tla.quantified.symbols import Declared
from verifier.tla.quantified.values import Scalar, Sym
from verifier.tla.syntax import Level


class Situation:
    """Symbols are named in the order in which they are needed, so the same questions give the same text."""

    def __init__(self, constants: Mapping[str, Stated | Use], checks_kinds: bool = True) -> None:
        self._algebra = Algebra(checks_kinds)
        self._evaluator = ActionEvaluator(self._algebra, self._constant)
        self._types = constants
        self._constants: dict[str, Sym] = {}
        self.symbols, self.ignoring_kinds = self._algebra.symbols, self._algebra.ignoring_kinds
        self.readings: dict[str, Reading] = {}
        self.in_sorts: list[str] = []
        self._bad_types: list[str] = []  # that the set which a constant is taken from is undefined
        self._worlds = [(TRUE, NO_STATE)]  # one for each outcome of the action, with the flag that selects it
        for name in constants:
            self._constant(name)
        self.symbols.shown |= {reading.symbol for reading in self.readings.values()}

    def flag(self, name: str, number: int) -> str:
        flag = Declared(self.symbols, (name, str(number), "flag")).scalar(BOOL).term
        self.symbols.shown.add(flag)
        return flag

    def _constant(self, name: str) -> Sym:
        if name not in self._types:
            raise Unsupported(f"the type of `{name}` is not clear; add an `ASSUME {name} \\in ...` that gives it")
        if name not in self._constants:
            self._constants[name] = value = self._of_type(name, self._types[name])
            if isinstance(value, Scalar) and value.sort == INT and value.term.startswith("$"):
                self.readings[name] = Reading(value.term, None)
        return self._constants[name]

    def _of_type(self, name: str, kind: Stated | Use) -> Sym:
        unknowns = Declared(self.symbols, (name,))
        if isinstance(kind, Stated):
            (_, value), failure = self._member(kind.collection, unknowns)  # its assumption says that it is a member
            self._bad_types.append(failure)
            return value
        if kind is Use.NUMBER:
            return unknowns.scalar(INT)

        def is_member(element: Scalar) -> str:
            return unknowns.at(ANY, [element]).scalar(BOOL).term

        sort = unknowns.sort()
        self.readings[name] = Reading(is_member(Scalar(sort, "_"))[1:].split()[0], sort)
        return self._algebra.members.set_of(sort, is_member)

    def _member(self, collection: s.Expr, unknowns: Declared) -> tuple[tuple[str, Sym], str]:
        """Any member with its guard, and the condition under which the set is undefined."""
        with located(collection), self.ignoring_kinds():
            members, failure = self._algebra.isolated(
                partial(self._evaluator.set_of, Closure(collection, {}), NO_STATE)
            )
            return sets.picked(self._algebra, members, unknowns), failure

    def _state(self, types: Mapping[s.Variable, s.Expr], *suffix: str) -> Valuation:
        state = {}
        for variable, collection in types.items():
            unknowns = Declared(self.symbols, (variable.name, *suffix, 0))
            (is_member, state[variable]), _ = self._member(collection, unknowns)  # its conjunct is proved defined
            self.in_sorts.append(is_member)
        return state

    def enter(self, types: Mapping[s.Variable, s.Expr], has_next: bool) -> None:
        """Declares an arbitrary state of these types and, with `has_next`, an arbitrary next state."""
        self._worlds = [(TRUE, World(self._state(types), self._state(types, "next") if has_next else {}))]

    def take(self, action: Action, variables: Sequence[s.Variable]) -> tuple[list[str], str]:
        """What holds if the action is taken, and the condition under which it is undefined."""
        [(_, world)] = self._worlds
        start = World(world.current, {}, primed=action.is_initial)
        choices = Declared(self.symbols, ("some", None))
        outcomes, failure = self._algebra.isolated(
            partial(self._evaluator.outcomes, Closure(action.expr, {}), choices, start)
        )
        self._worlds, taken = [], []
        for number, (guard, assigned) in enumerate(outcomes, 1):
            for variable in variables:
                if variable not in assigned:
                    raise Unsupported(f"{action.name} may give `{variable.name}` no value", action.location)
            flag = self.flag("branch", number) if len(outcomes) > 1 else TRUE
            self._worlds.append((flag, World(assigned, {}) if action.is_initial else World(world.current, assigned)))
            taken.append(implies(flag, guard))
        return [*taken, or_(*(flag for flag, _ in self._worlds))], failure

    def truth(self, predicate: s.Expr) -> tuple[str, str]:
        """The formulas that the predicate holds in every selected outcome, and that it is undefined in some."""
        holds, failures = [], []
        for flag, world in self._worlds if predicate.level > Level.CONSTANT else [(TRUE, NO_STATE)]:
            formula, failure = self._algebra.isolated(partial(self._evaluator.truth, Closure(predicate, {}), world))
            holds.append(implies(flag, formula))
            failures.append(and_(flag, failure))
        return and_(*holds), or_(*failures)

    def assume(self, predicates: Iterable[s.Expr]) -> tuple[list[str], str]:
        """Evaluates each predicate only if those before it hold. Values for which one clashes make no instance."""
        holds: list[str] = []
        failures = []
        for predicate in predicates:
            with self.ignoring_kinds():
                formula, failure = self.truth(predicate)
            failures.append(and_(*holds, failure))
            holds.append(formula)
        return holds, or_(*failures, and_(*holds, or_(*self._bad_types)))

    @property
    def members_may_clash(self) -> bool:
        return self._algebra.members.may_clash

    def meetings(self) -> Meetings:
        """What open members were compared with, in all that was evaluated so far."""
        members, names = self._algebra.members, {sort: name for name, (_, sort) in self.readings.items()}
        pairs = (sorted(names[sort] for sort in set(pair) if sort in names) for pair in members.met_sorts)
        return Meetings(
            list(dict.fromkeys((pair[0], pair[1]) for pair in pairs if len(pair) == 2)),
            [(names[sort], value) for sort, value in members.met_values if sort in names],
        )
