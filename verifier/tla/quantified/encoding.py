"""A TLA+ specification as a first-order transition system, for every value of its open constants.

An open set is a predicate on all values, so it may be empty or infinite, overlap another, and hold anything
(`members.py`). A variable is an arbitrary member of the set that its type names: functions become uninterpreted
functions, and sets become predicates. That loses no state that satisfies the conjuncts which are `built_in`, and the
caller proves that Init gives and each step keeps them.

Every real state and step gives a model of a problem, so `unsat` is a proof. The converse may fail: for CHOOSE, which
may pick any fitting value, for whatever has axioms, for the insides of open members, for what was set aside, and for
a quantifier's body, which must be defined on the whole set. A CONSTRAINT is ignored.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import NamedTuple

from verifier.core.errors import InputError, Unsupported
from verifier.logic import system
from verifier.logic.system import Step, System, Truth
from verifier.logic.terms import BOOL, TRUE, Term, and_, implies, not_, or_
from verifier.tla import syntax as s
from verifier.tla.excerpts import Conjunct, conjuncts
from verifier.tla.quantified import spelt
from verifier.tla.quantified.closures import Closure, Valuation, World
from verifier.tla.quantified.constants import Constants, Meetings
from verifier.tla.quantified.failures import Checks
from verifier.tla.quantified.shapes import Shape
from verifier.tla.quantified.supplies import Declared
from verifier.tla.quantified.values import Sym
from verifier.tla.quantified.variable_types import Typed, stated_types, variables_in
from verifier.tla.specification import Specification
from verifier.tla.structure import action_places, only_action
from verifier.tla.syntax import Level
from verifier.tla.values import Value

Action = system.Action[s.Expr]
MOST_GUESSES = 8  # rounds in which inferred types may grow
_ANYTHING = spelt.anything()


def primed(expr: s.Expr) -> s.Expr:
    return s.Builtin(expr.location, Level.ACTION, s.Op.PRIME, (expr,))


def actions_of(relation: s.Expr) -> list[Action]:
    parts = ((name, location, only_action(relation, name)) for name, location in action_places(relation).items())
    return [Action(name, location, action) for name, location, action in parts if action]


class Taken(NamedTuple):
    step: Step
    worlds: list[tuple[Term, World]]  # one for each branch, with the flag that selects it


class Encoding(System[s.Expr]):
    """What it cannot encode, at first or in a question, raises a located `Unsupported`.

    A variable with no type may have any value, and so may one to which an action gives none.
    """

    def __init__(
        self, constants: Constants, variables: Sequence[s.Variable], types: Mapping[s.Variable, Typed]
    ) -> None:
        self.constants, self.variables, self.types = constants, variables, types
        self._evaluator, self._algebra = constants.evaluator, constants.algebra
        self.store = self._algebra.store
        # These conjuncts are assumed of every state but an initial one, so each must be proved of Init and every step.
        self.built_in = tuple({x.expr: x for typed in types.values() for x in typed.conjuncts}.values())
        self._said = {each.expr for typed in types.values() if typed.is_exact for each in typed.conjuncts}
        self._truths: dict[Hashable, Truth] = {}
        self._variables_in, self.taken = cache(variables_in), cache(self._take)

    @property
    def assumed(self) -> Sequence[tuple[str, Truth]]:
        return self.constants.assumed

    @cached_property
    def state(self) -> tuple[Valuation, Term]:
        """An arbitrary state, and what its unknowns have to satisfy."""
        return self._arbitrary(self.types)[:2]

    @property
    def types_defined(self) -> system.Claim:
        """That the sets of the types are defined. An induction need not ask, since it proves the types."""
        hypotheses = self._premises([], [])[1]
        return system.Claim([], hypotheses, not_(self._arbitrary(self.types)[2]))

    @cached_property
    def next_state(self) -> tuple[Valuation, Term]:
        return self._arbitrary(self.types, "next")[:2]

    def _arbitrary(self, types: Mapping[s.Variable, Typed], *suffix: str) -> tuple[Valuation, Term, Term]:
        """A state, its guard, and where one of the sets is undefined."""
        state: dict[s.Variable, Sym] = {}
        guards: list[Term] = []
        failures = []
        for variable in dict.fromkeys([*types, *self.variables]):
            collection = types[variable].collection if variable in types else _ANYTHING
            unknowns = Declared(self.store, (variable.name, *suffix, collection))
            (guard, state[variable]), failure = self.constants.member(collection, unknowns, World(dict(state), {}))
            failures.append(and_(*guards, failure.possible))
            guards.append(guard)
        return state, and_(*guards), or_(*failures)

    def typed(self, has_next: bool) -> Term:
        return and_(self.state[1], self.next_state[1] if has_next else TRUE)

    def conjuncts(self, predicate: s.Expr) -> Sequence[tuple[str, s.Expr]]:
        if isinstance(predicate, s.Builtin) and predicate.op is s.Op.PRIME:
            return [(name, primed(each)) for name, each in self.conjuncts(predicate.arguments[0])]
        return [(each.name, each.expr) for each in conjuncts(predicate)]

    def is_of_step(self, predicate: s.Expr) -> bool:
        return predicate.level > Level.STATE

    def step(self, action: Action) -> Step:
        return self.taken(action).step

    def _take(self, action: Action) -> Taken:
        current = {} if action.is_initial else self.state[0]
        start, choices = World(current, {}, primed=action.is_initial), Declared(self.store, ("some", None))
        work = partial(self._evaluator.outcomes, Closure(action.expr, {}), choices, start)
        outcomes, failure = self._algebra.isolated(work)
        branches, worlds = [], []
        for number, (guard, assigned) in enumerate(outcomes, 1):
            assigned = self._completed(action, assigned)
            flag = self.store.symbol(("branch", number), f"branch.{number}", BOOL)()
            branches.append((flag, guard))
            worlds.append((flag, World(assigned, {}) if action.is_initial else World(current, assigned)))
        return Taken(Step(branches, failure.possible, not_(failure.certain)), worlds)

    def _completed(self, action: Action, assigned: Valuation) -> Valuation:
        return {**self._arbitrary({}, "next")[0], **assigned}

    def truth(self, predicate: s.Expr, action: Action | None, is_goal: bool) -> Truth:
        if action and (action.is_initial or predicate.level > Level.STATE):
            worlds = self.taken(action).worlds
        elif predicate in self._said and not is_goal:
            return Truth(TRUE)
        else:
            worlds = [(TRUE, World(self.state[0], self.next_state[0] if predicate.level > Level.STATE else {}))]
        if action and is_goal and len(worlds) == 1 and worlds[0][0] is TRUE:
            worlds = [(or_(*(flag for flag, _ in self.taken(action).worlds)), worlds[0][1])]
        truths = [(flag, self.truth_in(predicate, world, is_goal)) for flag, world in worlds]
        return Truth(
            and_(*(implies(flag, each.holds) for flag, each in truths)),
            or_(*(and_(flag, each.undefined) for flag, each in truths)),
            and_(*(implies(flag, each.implied) for flag, each in truths)),
        )

    def can_assume(self, predicate: s.Expr) -> bool:
        with suppress(Unsupported):
            return bool(self.truth(predicate, None, is_goal=False))
        return False

    def truth_in(self, predicate: s.Expr, world: World, is_goal: bool) -> Truth:
        if (
            isinstance(predicate, s.Builtin)
            and predicate.op is s.Op.PRIME
            and predicate.arguments[0].level <= Level.STATE
        ):
            predicate, world = predicate.arguments[0], World(world.next, {})
        read = self._variables_in(predicate)
        key = (
            predicate,
            is_goal,
            *((world.current.get(each), world.next.get(each)) for each in self.variables if each in read),
        )
        if key not in self._truths:
            with self._algebra.checking(Checks.ALL if is_goal else Checks.CERTAIN):
                holds, failure = self._algebra.isolated(partial(self._evaluator.truth, Closure(predicate, {}), world))
            self._truths[key] = Truth(holds, failure.possible, not_(failure.certain))
        return self._truths[key]


class OpenEncoding(Encoding):
    """That of a behaviour, in which every action has to give every variable a value."""

    def __init__(
        self,
        specification: Specification,
        typing: Sequence[s.Expr],
        left_open: Sequence[str] = (),
        computed: Callable[[s.Expr], Value | None] = lambda _: None,
    ) -> None:
        """`typing` are state predicates, whose conjuncts may give types. The others are inferred."""
        initial, relation = specification.initial, specification.next
        if initial is None or relation is None:
            raise InputError("the model has no behaviour, so there is nothing to prove for every value of a constant")
        self.initial = Action("Init", initial.location, initial, is_initial=True)
        self.next, self.actions = Action("Next", relation.location, relation), actions_of(relation)
        constants = partial(constants_of, specification, typing, left_open, computed)
        types = stated_types(typing)
        if len(types) < len(specification.variables):
            types = _with_inferred(constants(), specification.variables, typing, [self.initial, *self.actions])
        super().__init__(constants(), specification.variables, types)
        self.typed(has_next=False)

    def _completed(self, action: Action, assigned: Valuation) -> Valuation:
        for variable in self.variables:
            if variable not in assigned:
                raise Unsupported(f"{action.name} may give `{variable.name}` no value", action.location)
        return assigned

    def meetings(self, goals: Sequence[s.Expr]) -> Meetings:
        """What the ASSUMEs, types, Init, steps and goals compare open members with, as far as they can be encoded."""
        for action in self.initial, *self.actions:
            self.taken(action)
        for goal in goals:
            with suppress(Unsupported):
                self.truth(goal, self.next, is_goal=False)
        return self.constants.meetings()


def constants_of(
    specification: Specification,
    typing: Sequence[s.Expr],
    left_open: Sequence[str],
    computed: Callable[[s.Expr], Value | None],
) -> Constants:
    """The constants, as the behaviour and these state predicates use them."""
    return Constants(
        specification, [*filter(None, [specification.initial, specification.next]), *typing], left_open, computed
    )


def _with_inferred(
    constants: Constants, variables: Sequence[s.Variable], typing: Sequence[s.Expr], actions: Sequence[Action]
) -> dict[s.Variable, Typed]:
    """Lets the shapes grow from the initial states until no action leaves them."""
    stated = stated_types(typing)
    shapes = {variable: Shape() for variable in variables if variable not in stated}
    types: dict[s.Variable, Typed] = {}
    for round_ in range(MOST_GUESSES):
        encoding = Encoding(constants, variables, types)
        with constants.algebra.checking(Checks.NONE):
            for action in actions[1:] if round_ else actions[:1]:
                for _, world in encoding.taken(action).worlds:
                    for variable, shape in shapes.items():
                        shape.add((world.next or world.current)[variable], constants.vocabulary(), variable.name)
        guesses = {variable: _guessed(variable, shape.collection) for variable, shape in shapes.items()}
        if round_ and all(
            each.collection.text == types[variable].collection.text for variable, each in guesses.items()
        ):
            break
        types = stated | guesses
    return types


def _guessed(variable: s.Variable, collection: s.Expr) -> Typed:
    formula = spelt.applying(s.Op.IN, spelt.variable(variable), collection)
    return Typed((Conjunct(f"the type of {variable.name}", variable.location, formula),), collection, is_exact=True)
