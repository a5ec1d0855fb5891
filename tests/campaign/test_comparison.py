"""The reference on models whose answers are plain, and the comparison on engines that are made to answer wrongly."""

from dataclasses import replace
from math import inf

import pytest

from campaign import engines
from campaign.comparison import INDUCT_TURN, SHORTEST_TURN
from campaign.reference import Reference
from campaign.suites import suite_named
from campaign.tla.modules import behaviour, sample
from campaign.trials import trial
from verifier import api
from verifier.core.results import Result, Verdict

# Inv1 fails after two steps and Inv2 never. The only fair run goes round all four states.
RING = behaviour(["x = 0"], {"A1": "x' = (x + 1) % 4"}, ["WF_x(A1)"]) | {
    "Inv1": "x # 2",
    "Inv2": "x < 9",
    "Prop": "x = 3 ~> x = 9",
}
RISKY = behaviour(["x = 0"], {"A1": "x' = (x + 1) % 4", "A2": r"x' = 0 \div (x - 1)"}) | {
    "Inv1": "x # 2",
    "Inv2": "x < 9",
}


def reference(definitions, folder):
    return Reference(api.load(sample(["x"], definitions).write(folder)).machine())


def problems(definitions, number):
    return [each.splitlines()[-1] for each in trial(suite_named("tla"), number, sample(["x"], definitions)).problems]


def test_the_reference_counts_steps_of_the_model(tmp_path):
    ring = reference(RING, tmp_path)
    assert (ring.states, ring.nearest("Inv1"), ring.nearest("Inv2")) == (4, (2, inf), (inf, inf))
    assert (ring.shortest_lasso("Prop", below=9), ring.shortest_lasso("Prop", below=3)) == (3, inf)


def test_the_reference_goes_past_an_undefined_step(tmp_path):
    risky = reference(RISKY, tmp_path)
    assert risky.states is None
    assert (risky.nearest("Inv1").violation, risky.nearest("Inv2").violation) == (2, inf)
    assert risky.nearest("Inv2").error <= 1


@pytest.mark.parametrize("definitions", [RING, RISKY])
@pytest.mark.parametrize("number", range(4))
def test_right_answers_pass(definitions, number):
    assert problems(definitions, number) == []


def answering(monkeypatch, engine, name, change):
    honest = engines.verdicts

    def verdicts(asked, *arguments):
        results = honest(asked, *arguments)
        return results | {name: change(results[name])} if asked == engine else results

    monkeypatch.setattr(engines, "verdicts", verdicts)


@pytest.mark.parametrize("engine", ["explicit", "bdd", "enumeration", "ic3"])
def test_error_does_not_stand_for_violated(monkeypatch, engine):
    answering(monkeypatch, engine, "Inv1", lambda result: replace(result, verdict=Verdict.ERROR))
    assert problems(RISKY, 1) == [f"{engine} says error of Inv1, and it is violated after 2 steps"]


def test_a_trace_that_is_not_the_shortest_is_noticed(monkeypatch):
    def longer(result):
        return replace(result, trace=replace(result.trace, states=result.trace.states * 2))

    answering(monkeypatch, "bdd", "Prop", longer)
    assert problems(RING, SHORTEST_TURN) == ["bdd breaks Prop in 7 steps, and the shortest way has 3"]


def test_a_bound_that_is_one_short_is_noticed(monkeypatch):
    honest = engines.bounded

    def bounded(model, depths, *method):
        return ((depth + 1, result) for depth, result in honest(model, [each - 1 for each in depths], *method))

    monkeypatch.setattr(engines, "bounded", bounded)
    assert problems(RING, SHORTEST_TURN) == [
        "bmc says bounded of Inv1 at depth 2, and it fails after 2 steps",
        "bmc says bounded of Prop at depth 3, and it fails after 3 steps",
    ]


def test_a_base_case_that_misses_a_failure_is_noticed(monkeypatch):
    monkeypatch.setattr(engines, "induct", lambda _, name, *__: Result(name, Verdict.NOT_INDUCTIVE, "induction"))
    assert problems(RING, INDUCT_TURN) == ["induct says not-inductive of Inv1 at depth 2, and it fails after 2 steps"]
