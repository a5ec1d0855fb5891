"""On random systems, every temporal `holds` has a valid certificate, and no rank is accepted for what is false."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from tests.engines.random_models import NAME, RandomModel, any_model, ring_model
from tests.logic_helpers import is_satisfiable
from verifier import api
from verifier.core.limits import Budget
from verifier.core.properties import Connective, Fairness, connect
from verifier.core.results import Verdict
from verifier.core.system import Assumptions, Run
from verifier.engines.bdd import engine as bdd
from verifier.engines.bdd.prover import BddProver
from verifier.engines.bdd.witness.search import NO_RANK
from verifier.engines.bdd.witness.tuning import WitnessTuning
from verifier.engines.job import Job
from verifier.engines.prover import Target
from verifier.passes.product import Product
from verifier.proof import argument
from verifier.proof.ranking import Ranking, RankingArgument, Stage, conditions_of
from verifier.report.saving import save_report
from verifier.solvers.scripts import Checker

SEEDS = range(48)
LEMMAS_ONLY = WitnessTuning(small_nodes=0)


def compassionate_model(seed):
    """A ring with two more conditions of strong fairness, one of which nothing can meet but avoiding a state."""
    model, random = ring_model(seed), Random(seed)
    terms, variables = model.system.terms, model.system.variables

    def some_states(count):
        return terms.all(random.choice([each, terms.not_(each)]) for each in random.sample(variables, count))

    more = [Fairness("one", True, some_states(2), some_states(2)), Fairness("avoid", True, some_states(3), terms.false)]
    return RandomModel(model.system, Assumptions([*model.assumptions().fairness, *more]), model.machine().formula)


MAKERS = [ring_model, any_model, compassionate_model]


def are_valid(obligations):
    return not any(is_satisfiable(each.script, Checker.CVC5) for each in obligations)


def decided(model, *tunings):
    job = Job(model, [NAME], Budget(tunings=tunings), certify=True)
    bdd.run(job)
    return job.results[NAME]


def ranking_of(model):
    """The rank that proves the model's claim, or None if it is violated."""
    prover = BddProver(model, Job(model, [NAME], Budget(tunings=[LEMMAS_ONLY]), certify=True))
    list(prover.answers([Target([])], lambda _: True))
    answer = prover.fair_run(model.assumptions(), model.machine().formula)
    return None if isinstance(answer, Run) else answer.ranking


def is_accepted(model, ranking):
    [goal] = model.claim(NAME).goals
    return are_valid(RankingArgument(model, {}, goal, NAME, ranking, "nobody").obligations())


def neighbours(model):
    """The same system with less fairness, or with a stronger claim."""
    assumed, formula = model.assumptions(), model.machine().formula
    for at, fairness in enumerate(assumed.fairness):
        weaker = replace(fairness, strong=False) if fairness.strong else replace(fairness, taken=fairness.enabled)
        changed = [*assumed.fairness[:at], weaker, *assumed.fairness[at + 1 :]]
        yield RandomModel(model.system, Assumptions(changed, assumed.formulas), formula)
    if formula.connective is not Connective.NEVER:
        yield RandomModel(model.system, assumed, connect(Connective.ALWAYS, formula))


def shortcuts(model, random):
    """Ranks that would leave no step, if only one of the rules were not checked."""
    product, terms = Product(model.system, model.assumptions(), model.machine().formula), model.system.terms
    bits, variables = product.automaton.variables, product.fair.system.variables
    yield Ranking(bits, terms.false, ())
    for condition in range(len(conditions_of(product.fair))):
        yield Ranking(bits, terms.true, (Stage((terms.false,), condition),))
        walls = Stage((*variables, *map(terms.not_, variables)))
        trap = random.choice(walls.traps)
        yield Ranking(bits, terms.true, (walls, Stage((trap,), condition), Stage((terms.not_(trap),), condition)))


@cache
def false_claims():
    """Models whose claim is violated, each with a rank that pretends to prove it."""
    pairs = []
    for seed in SEEDS:
        model = MAKERS[seed % 3](seed // 3)
        if (ranking := ranking_of(model)) is None:
            pairs += [(model, each) for each in shortcuts(model, Random(seed))]
        else:
            for other in neighbours(model):
                count = len(conditions_of(Product(other.system, other.assumptions(), other.machine().formula).fair))
                if all((stage.condition or 0) < count for stage in ranking.stages) and ranking_of(other) is None:
                    pairs.append((other, ranking))
    return pairs


@pytest.mark.parametrize("make", MAKERS)
def test_every_temporal_proof_has_a_valid_certificate(make):
    results = [decided(make(seed), LEMMAS_ONLY) for seed in SEEDS]
    proofs = [result for result in results if result.verdict is Verdict.HOLDS]
    assert len(proofs) > 10
    for result in proofs:
        assert any(each.kind == "fairness" for each in result.certificate) and not result.uncertified
        assert are_valid(result.certificate)


def test_no_rank_is_accepted_for_a_violated_claim():
    assert len(false_claims()) > 50
    assert not any(is_accepted(*pair) for pair in false_claims())


def test_a_writer_that_takes_strong_fairness_for_granted_is_caught(monkeypatch):
    def always_enabled(fair):
        return [(fair.system.terms.true, taken) for _, taken in conditions_of(fair)]

    false_claims()
    monkeypatch.setattr("verifier.proof.ranking.conditions_of", always_enabled)
    assert any(is_accepted(*pair) for pair in false_claims())


def test_cvc5_refutes_a_broken_rank_in_a_consistent_folder(monkeypatch, tmp_path):
    def with_last_component_first(compiled, given, goal, title, ranking, solver):
        *earlier, last = ranking.stages
        return RankingArgument(compiled, given, goal, title, ranking._replace(stages=(last, *earlier)), solver)

    def rechecked():
        save_report(api.check(api.load("ewd840", n=3), ["Liveness"], "bdd", certify=True), tmp_path)
        return api.recheck(tmp_path)

    assert rechecked().exit_code == 0
    monkeypatch.setattr(argument, "RankingArgument", with_last_component_first)
    outcome = rechecked()
    failed = [each for each in outcome.obligations if each.status != "proved"]
    assert outcome.exit_code == 1 and failed and not outcome.problems
    assert all("respects the rank" in each.name and "satisfiable" in each.reason for each in failed)


@pytest.mark.parametrize("tuning", [WitnessTuning(most_stages=0), WitnessTuning(search_seconds=0)])
def test_past_a_limit_a_temporal_verdict_stands_without_a_certificate(tuning):
    job = Job(api.load("ewd840", n=2), ["Liveness"], Budget(tunings=[tuning]), certify=True)
    bdd.run(job)
    result = job.results["Liveness"]
    assert (result.verdict, result.certificate) == (Verdict.HOLDS, ()) and result.uncertified.startswith(NO_RANK)
