"""The fixpoint of Emerson and Lei, run forwards, as the stages of a rank with exact sets.

Each stage discards steps that a fair run takes only finitely often; `proof/ranking.py` has the rules. If there is no
fair cycle then no step is left in the end, since a first component of those left would be a fair cycle.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from verifier.core.errors import InternalFault
from verifier.core.system import FairSystem
from verifier.core.terms import Term
from verifier.engines.bdd.pruning import Changes, one_way_changes
from verifier.engines.bdd.reach import closure
from verifier.engines.bdd.relations import Relation, Transitions
from verifier.proof.ranking import conditions_of
from verifier.solvers.bdd import Bdd


class Following(NamedTuple):
    """The states that follow a step which meets a fairness condition, by the steps that are left."""

    condition: int
    states: Bdd


OneWay = Mapping[Term, Changes]  # the changes by the steps that are left, of variables that cannot undo them all


def stages_of(transitions: Transitions, fair: FairSystem, reached: Bdd) -> Iterator[Following | OneWay]:
    """`reached` must be closed under the steps, and have no fair cycle."""
    space, terms, conditions = transitions.space, fair.system.terms, conditions_of(fair)
    steps = {event: transitions.of_event(event) for pair in [(terms.true,), *conditions] for event in pair}
    for relations in steps.values():
        for relation in relations:
            relation.cover(reached)

    def after(relations: Sequence[Relation], states: Bdd) -> Bdd:
        return space.manager.any([relation.after(states) for relation in relations])

    states, idle = reached, 0  # the steps that are left start in `states`
    for turn in cycle([*range(len(conditions)), None]):
        if not states.satisfiable():
            return
        if (idle := idle + 1) > len(conditions) + 1:
            raise InternalFault("the search for a rank has found a fair cycle that the first search missed")
        space.pause()
        if turn is not None:
            enabled, taken = conditions[turn]
            following = after(steps[taken], states)
            inner = closure(steps[terms.true], following & states, states, forward=True)
            discarded = states & ~inner
            if enabled is not terms.true:
                discarded &= space.manager.any([relation.before(reached) for relation in steps[enabled]])
            if discarded.satisfiable():
                yield Following(turn, following | inner | after(steps[terms.true], inner))
                states, idle = states & ~discarded, 0
        elif changes := one_way_changes(space, steps[terms.true], states):
            yield changes
            returning, idle = {variable: each.returning for variable, each in changes.items()}, 0
            steps = {event: [each.restricted(returning) for each in relations] for event, relations in steps.items()}
