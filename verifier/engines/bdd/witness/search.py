"""The invariant or the rank for a certificate, within a share of the time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from verifier.core.limits import OUT_OF_MEMORY, Budget, Exhausted, Undecided
from verifier.core.properties import GoalKind
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.bdd.formula import as_term
from verifier.engines.bdd.relations import Transitions
from verifier.engines.bdd.space import Space
from verifier.engines.bdd.witness.lemmas import Lemmas, Level
from verifier.engines.bdd.witness.stages import Following, stages_of
from verifier.engines.bdd.witness.tuning import WitnessTuning
from verifier.engines.prover import Target
from verifier.passes.product import Product
from verifier.passes.slicing import conjuncts
from verifier.proof.ranking import Ranking, Stage, conditions_of
from verifier.solvers.bdd import Bdd, DDMemoryError

NO_INVARIANT = "no invariant that is small enough for a certificate was found"
RANKED = "a SAT solver, which checked a rank against the fair runs"
NO_RANK = "no rank for a certificate was found"


def invariant_for(system: System, space: Space, reached: Bdd, targets: Sequence[Target]) -> Term:
    """An inductive invariant that excludes the targets, none of which is in `reached`. Raises Undecided."""
    tuning, terms = space.budget.tuning(WitnessTuning), system.terms
    if reached.node_count() <= tuning.small_nodes and (exact := as_term(system, space, reached)):
        return exact
    cases = {case: target.kind for target in targets for case in target.cases if case is not terms.false}
    stated = [case for case, kind in cases.items() if kind is GoalKind.INVARIANT and not system.inputs_of(case)]
    bad = [case for case, kind in cases.items() if kind is not GoalKind.INITIAL and case not in stated]
    level = Level(reached, terms.true, terms.false)
    try:
        with _share_of(space.budget, NO_INVARIANT) as budget:
            Lemmas(system, space, [level], budget).exclude(_parts(map(terms.not_, stated)), bad)
    except Undecided:
        if reached.node_count() <= tuning.most_nodes and (exact := as_term(system, space, reached)):
            return exact
        raise
    return terms.all(level.lemmas)


def ranking_for(product: Product, transitions: Transitions, reached: Bdd) -> Ranking:
    """A rank for a product that has no fair cycle in `reached`, which it never leaves. Raises Undecided."""
    fair, space = product.fair, transitions.space
    terms, conditions, most = fair.system.terms, conditions_of(fair), space.budget.tuning(WitnessTuning).most_stages
    with _share_of(space.budget, NO_RANK) as budget:
        exact = list(islice(stages_of(transitions, fair, reached, budget), most + 1))
        if len(exact) > most:
            raise Undecided(f"{NO_RANK} with at most {most} components")
        first, levels = Level(reached, terms.true, terms.false), []
        for stage in exact:
            if isinstance(stage, Following):
                levels.append(Level(stage.states, *conditions[stage.condition]))
            else:
                levels.append(Level(None, terms.true, terms.false, stage))
        Lemmas(fair.system, space, [first, *levels], budget).leave_no_step()
    stages = [
        Stage((terms.all(level.lemmas),), stage.condition)
        if isinstance(stage, Following)
        else Stage(tuple(level.lemmas))
        for stage, level in zip(exact, levels, strict=True)
        if level.lemmas
    ]
    return Ranking(product.automaton.variables, terms.all(first.lemmas), tuple(stages))


def _parts(formulas: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(part for formula in formulas for part in conjuncts(formula)))


@contextmanager
def _share_of(budget: Budget, failure: str) -> Iterator[Budget]:
    """Running out of this budget loses only the certificate, and never the verdict."""
    tuning = budget.tuning(WitnessTuning)
    try:
        with budget.statistics.phase("witnesses"):
            yield budget.at_most(min(tuning.seconds, tuning.share * budget.seconds_left()))
    except Exhausted:
        raise Undecided(f"{failure} in time") from None
    except DDMemoryError:
        raise Undecided(f"{failure}: {OUT_OF_MEMORY}") from None
