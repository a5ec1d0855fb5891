"""Obligations for every value of the open constants, in first-order logic with integers.

An open set is a predicate on all values, so it may be empty or infinite, overlap another, and hold anything
(`members.py`). A variable is an arbitrary member of the set that its type conjunct names: functions become
uninterpreted functions, and sets become predicates. That loses no state that satisfies those conjuncts, and the caller
proves that Init gives and each step keeps them.

Every real state and step gives a model of a script, so `unsat` is a proof. The converse may fail: for CHOOSE, which
may pick any fitting value, for infinite open sets and the insides of their members, for what was set aside, and for
a quantifier's body, which must be defined on the whole set. A CONSTRAINT is ignored.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verifier.core.errors import InputError, Unsupported
from verifier.tla import syntax as s
from verifier.tla.excerpts import conjuncts
from verifier.tla.quantified.declarations import Stated, Use, constant_types, variable_types
from verifier.tla.quantified.formulas import FALSE, and_, implies, not_, or_
from verifier.tla.quantified.queries import Action, Batch, Meetings, Query, primed
from verifier.tla.quantified.situation import Situation
from verifier.tla.specification import Specification
from verifier.tla.structure import action_places, only_action
from verifier.tla.syntax import Level

CHECK = "\n(check-sat)\n"
COMPARABLE = "a member of an open set can be compared with any value"


class OpenEncoding:
    """A specification as SMT scripts. What it cannot encode, at first or in a query, raises a located `Unsupported`."""

    def __init__(self, specification: Specification, typing: Sequence[s.Expr], left_open: Sequence[str] = ()) -> None:
        """`typing` are state predicates. For each variable, their first `x \\in S` or `x \\subseteq S` is built in."""
        initial, relation = specification.initial, specification.next
        if initial is None or relation is None:
            raise InputError("the model has no behaviour, so there is nothing to prove for every value of a constant")
        self.initial = Action("Init", initial.location, initial, is_initial=True)
        self.next = Action("Next", relation.location, relation)
        self.actions = tuple(
            Action(name, location, action)
            for name, location in action_places(relation).items()
            if (action := only_action(relation, name))
        )
        typed = variable_types(specification.variables, typing)
        self._types = {variable: collection for variable, (_, collection) in typed.items()}
        # These conjuncts are assumed of every state but an initial one, so each must be proved of Init and every step.
        self.built_in = tuple(conjunct for conjunct, _ in typed.values())

        assumed = [conjunct for assumption in specification.assumptions for conjunct in conjuncts(assumption)]
        self._constants = constant_types(assumed, [initial, relation, *typing])
        if not self._constants.keys() >= set(left_open):
            defined = map(specification.expression, specification.defined_names)  # a property may be the only user
            self._constants = constant_types(assumed, [initial, relation, *typing, *defined]) | self._constants
        situation = Situation(self._constants)
        self.readings = situation.readings
        self._assumed = [each.expr for each in assumed if _can_encode(situation, each.expr)]
        self.typed_constants = tuple(self._constants)
        self.by_use = {name: kind for name, kind in self._constants.items() if isinstance(kind, Use)}
        self.set_aside = tuple(each.expr.text for each in assumed if each.expr not in self._assumed)
        # Even an ASSUME that is set aside may give a constant its type.
        used = {*self._assumed, *(kind.conjunct.expr for kind in self._constants.values() if isinstance(kind, Stated))}
        taken = [f"{name} {use.value}" for name, use in self.by_use.items()]
        self._assumptions = dict.fromkeys([*taken, *(each.expr.text for each in assumed if each.expr in used)])
        situation.enter(self._types, has_next=False)

    @property
    def assumptions(self) -> tuple[str, ...]:
        """The assumptions that the queries so far rest on."""
        return tuple(self._assumptions)

    def assumptions_script(self, given: Sequence[s.Expr] = ()) -> str:
        """A script that is unsatisfiable only if no constants satisfy the assumptions in force and `given`."""
        situation = Situation(self._constants)
        holds, failure = situation.assume([*self._assumed, *given])
        return situation.symbols.script([("ASSUME", [or_(and_(*holds), failure)])]) + CHECK

    def meetings(self, goals: Sequence[s.Expr]) -> Meetings:
        """What the ASSUMEs, types, Init, steps and goals compare open members with, as far as they can be encoded."""
        found = []
        for action, asked in (self.initial, []), (self.next, goals):
            situation = _Premises(self, [action], []).situation
            for goal in asked:
                with suppress(Unsupported):
                    situation.truth(goal)
            found.append(situation.meetings())
        return Meetings(*(list(dict.fromkeys([*first, *second])) for first, second in zip(*found, strict=True)))

    def possibility(self, given: Sequence[s.Expr | Action], outcome: s.Expr, heading: str = "The outcome") -> str:
        """A script that is satisfiable if `given` can have this outcome, which after Init is about the first state."""
        premises = _Premises(self, given, [outcome], checks_kinds=False)
        return premises.script([(heading, [premises.given(outcome)])]) + CHECK

    def query(self, given: Sequence[s.Expr | Action], goal: s.Expr, goal_primed: bool = False) -> Query:
        """Whether what is given implies the goal. At most one `Action` is given; without it, any next state will do.

        `Query.defined` covers the assumptions, the action and the goal. It leaves out the given predicates, as each of
        those has to be the goal of another query.
        """
        goal = primed(goal) if goal_primed else goal
        premises = _Premises(self, given, [goal])
        holds, failure = premises.situation.truth(goal)
        script = premises.script([("The goal, denied", [not_(holds)])]) + CHECK
        if premises.situation.members_may_clash:
            self._assumptions[COMPARABLE] = None
        undefined = premises.undefined(failure)
        if undefined == FALSE:
            return Query(script, None)
        return Query(script, premises.situation.symbols.script([("Something is undefined", [undefined])]) + CHECK)

    def denial(self, given: Sequence[s.Expr | Action], goal: s.Expr) -> str:
        """A query's `script` alone, which is quicker to write. Another query must show all of it defined."""
        return self.possibility(given, s.Builtin(goal.location, goal.level, s.Op.NOT, (goal,)), "The goal, denied")

    def batch(
        self,
        given: Sequence[s.Expr | Action],
        hypotheses: Sequence[s.Expr],
        goals: Sequence[s.Expr],
        goals_primed: bool = False,
    ) -> Batch:
        """Many queries in one script, for a search. The action may be undefined, so prove what is found by `query`."""
        goals = [primed(goal) if goals_primed else goal for goal in goals]
        premises = _Premises(self, given, [*hypotheses, *goals])
        situation = premises.situation
        assumed = {situation.flag("assumed", n): premises.given(each) for n, each in enumerate(hypotheses)}
        tested = {situation.flag("broken", n): situation.truth(each) for n, each in enumerate(goals)}
        broken = [implies(flag, or_(not_(holds), failure)) for flag, (holds, failure) in tested.items()]
        sections = [("Hypotheses", [implies(*each) for each in assumed.items()]), ("Goals, denied", broken)]
        return Batch(
            premises.script(sections),
            tuple(assumed),
            tuple(tested),
        )


def _can_encode(situation: Situation, assumption: s.Expr) -> bool:
    try:
        situation.assume([assumption])
    except Unsupported:
        return False
    return True


class _Premises:
    def __init__(
        self,
        encoding: OpenEncoding,
        given: Sequence[s.Expr | Action],
        asked: Sequence[s.Expr],
        checks_kinds: bool = True,
    ) -> None:
        self.situation = situation = Situation(encoding._constants, checks_kinds)
        actions = [each for each in given if isinstance(each, Action)]
        predicates = [each for each in given if isinstance(each, s.Expr)]
        if len(actions) > 1:
            raise ValueError("one action defines the next state; give the others as predicates")
        self._assumed, self._bad_assumption = situation.assume(encoding._assumed)
        is_initial = any(action.is_initial for action in actions)
        if not is_initial:
            has_next = not actions and any(each.level > Level.STATE for each in (*predicates, *asked))
            situation.enter(encoding._types, has_next)
        early = [each for each in predicates if each.level <= Level.STATE and not is_initial]
        self._before = [self.given(each) for each in early]
        self._taken, self._bad_action = situation.take(actions[0], list(encoding._types)) if actions else ([], FALSE)
        self._after = [self.given(each) for each in predicates if each not in early]

    def given(self, predicate: s.Expr) -> str:
        with self.situation.ignoring_kinds():
            return self.situation.truth(predicate)[0]

    def script(self, sections: Sequence[tuple[str, Sequence[str]]]) -> str:
        own = [
            ("ASSUME", self._assumed),
            ("The types that are built in", self.situation.in_sorts),
            ("Given", self._before),
            ("The action", self._taken),
            ("Given, after the action", self._after),
        ]
        return self.situation.symbols.script([*own, *sections])

    def undefined(self, bad_goal: str) -> str:
        later = or_(self._bad_action, and_(*self._taken, *self._after, bad_goal))
        return or_(self._bad_assumption, and_(*self._assumed, *self.situation.in_sorts, *self._before, later))
