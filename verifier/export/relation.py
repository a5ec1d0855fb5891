"""A system and its safety properties as one transition relation, with nothing but state invariants to check.

What is about a step, or about the start, gets a flag in the state. An undefined step and one that leaves the guessed
ranges are steps too: they raise a flag, and the run ends. So no run is dropped silently.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from verifier.core.choice import Choice
from verifier.core.properties import GoalKind, Property
from verifier.core.records import dataclass
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.core.walk import Substitution, postorder, support
from verifier.engines.bad_states import lower

DEFINED = "steps are defined"
IN_RANGE = "steps stay in range"


@dataclass(frozen=True)
class Relation:
    """The terms are right only where every variable and input is within its range, so an export must state ranges."""

    nodes: Sequence[Term]  # every term, arguments first; as the first field, this keeps pickling from recursing deeply
    variables: Sequence[Term]
    inputs: Sequence[Term]  # free in every step
    initial: Term  # over the variables, like `wellformed` and the invariants
    wellformed: Term
    moves: Term  # where there is a step
    updates: Mapping[Term, Term]  # for every variable
    following: Mapping[Term, Term]  # each variable in the next state
    step: Term  # `moves` and `updates` as one condition on two states
    invariants: Mapping[str, Term]  # the properties, and then DEFINED and IN_RANGE


class _Builder:
    def __init__(self, system: System) -> None:
        self._system, self._terms = system, system.terms
        self._steps = steps = Choice(system, system.commands)
        self._updates = {v: self._terms.ite(steps.fires, steps.updates.get(v, v), v) for v in system.variables}
        self._starts: list[Term] = []

    def relation(self, claims: Sequence[Property[Term]]) -> Relation:
        system, terms, steps = self._system, self._terms, self._steps
        undefined_start = self._of_state(system.initial_error)
        undefined = terms.false
        if terms.or_(undefined_start, steps.error) is not terms.false:
            undefined = terms.bool_var("undefined")
            self._updates[undefined] = steps.error
        overflowed = self._flag("out of range", terms.false, steps.overflow)
        ended = terms.or_(undefined, overflowed)
        invariants = {}
        for claim in claims:
            broken = terms.and_(terms.not_(ended), self._broken(claim))
            invariants[str(claim.name)] = terms.not_(terms.or_(broken, undefined) if claim.errors_violate else broken)
        invariants |= {DEFINED: terms.not_(undefined), IN_RANGE: terms.not_(overflowed)}
        initial = terms.and_(terms.ite(undefined, undefined_start, self._of_state(system.initial)), *self._starts)
        moves = terms.and_(terms.not_(ended), terms.or_(steps.fires, steps.error, steps.overflow))
        wellformed = terms.or_(undefined, system.wellformed)
        updates = self._updates
        inputs = [variable for variable in support([moves, *updates.values()]) if variable not in updates]
        following = {variable: terms.var_like(variable, f"{variable.name}'") for variable in updates}
        step = terms.and_(moves, *(terms.eq(following[variable], value) for variable, value in updates.items()))
        nodes = postorder([step, initial, wellformed, moves, *updates, *updates.values(), *invariants.values()])
        return Relation(nodes, list(updates), inputs, initial, wellformed, moves, updates, following, step, invariants)

    def _broken(self, claim: Property[Term]) -> Term:
        terms = self._terms
        initial, invariant, step, deadlock = (
            lower(self._system, goals, self._steps).bad if (goals := claim.of_kind(kind)) else terms.false
            for kind in (GoalKind.INITIAL, GoalKind.INVARIANT, GoalKind.STEP, GoalKind.DEADLOCK)
        )
        flag = self._flag(f"{claim.name!s} broken", self._of_state(initial), step)
        return terms.or_(flag, self._of_state(terms.or_(invariant, deadlock), in_every_state=True))

    def _flag(self, name: str, first: Term, later: Term) -> Term:
        terms = self._terms
        if first is terms.false and later is terms.false:
            return terms.false
        flag = terms.bool_var(name)
        self._starts.append(terms.eq(flag, first))
        self._updates[flag] = later
        return flag

    def _of_state(self, term: Term, in_every_state: bool = False) -> Term:
        """Makes each input a state variable that starts with any value, and gets a new one if `in_every_state`."""
        terms = self._terms
        copies = {each: terms.var_like(each, each.name) for each in support([term]) if each not in self._updates}
        self._updates |= {copy: terms.var_like(copy, copy.name) if in_every_state else copy for copy in copies.values()}
        return Substitution(terms, copies)(term)


def relation_of(system: System, claims: Sequence[Property[Term]]) -> Relation:
    """The relation for claims that have no temporal goal. Raises Unsupported if deadlock cannot be expressed."""
    return _Builder(system).relation(claims)
