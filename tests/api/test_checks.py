from dataclasses import replace

import pytest

from tests.engines.graphs import UNDEFINED, Graph, chain, invariant, visited
from verifier import api
from verifier.core.errors import InputError
from verifier.core.properties import GoalKind
from verifier.core.results import ObligationKind, Status, Verdict

# 0 and 1 are reachable; 4, 5 and 6 are not.
TWO_PARTS = Graph(
    frozenset({0}),
    chain(0, 1, 0) + chain(4, 5, 6),
    {
        "Low": invariant(0, 1),
        "NotSix": invariant(0, 1, 4, 5),
        "Zero": invariant(0),
        "Swaps": [(GoalKind.INITIAL, {0}), (GoalKind.STEP, {(0, 1), (1, 0)})],
        "Fair": [(GoalKind.STEP, {(0, 1), (1, 0)}), (GoalKind.TEMPORAL, set())],
        "UnfairAndWrong": [(GoalKind.STEP, {(0, 1)}), (GoalKind.TEMPORAL, set())],
        "StartsAtOne": [(GoalKind.INITIAL, {1})],
        "Hard": [(GoalKind.INVARIANT, None)],
    },
)


def verdicts(report):
    return [result.verdict for result in report.results]


def test_the_least_k_is_reported():
    [failed] = api.induct(TWO_PARTS, "NotSix", k=2).results
    assert (failed.verdict, visited(failed.trace), failed.trace.broken) == ("not-inductive", [4, 5, 6], "NotSix.0")
    [proved] = api.induct(TWO_PARTS, "NotSix", k=5).results
    assert (proved.verdict, proved.k) == (Verdict.HOLDS, 3)


def test_an_unreachable_loop_does_not_defeat_the_induction():
    [result] = api.induct(replace(TWO_PARTS, edges=chain(0, 1) + chain(4, 4, 6)), "NotSix", k=5).results
    assert (result.verdict, result.k) == (Verdict.HOLDS, 2)


def test_there_is_an_obligation_for_each_action_and_conjunct():
    graph = replace(TWO_PARTS, edges=[("Up", 0, 1), ("Down", 1, 0)], invariant_names=("Low", "NotSix"))
    [result] = api.induct(graph).results
    steps = [(action, conjunct) for action in ("Up", "Down") for conjunct in ("Low.0", "NotSix.0")]
    assert [(each.action, each.conjunct) for each in result.obligations] == [("", ""), *steps]


def test_nothing_holds_on_an_unproved_invariant():
    report = api.induct(TWO_PARTS, "NotSix & NotSix", ["NotSix"])
    assert verdicts(report) == [Verdict.NOT_INDUCTIVE, Verdict.UNKNOWN]


def test_a_property_that_is_not_implied_is_violated_only_by_a_real_run():
    report = api.induct(TWO_PARTS, "NotSix", ["Low", "Zero", "Hard"], k=3)
    assert verdicts(report) == [Verdict.HOLDS, Verdict.UNKNOWN, Verdict.VIOLATED, Verdict.UNKNOWN]
    assert visited(report.results[1].obligations[0].counterexample) in ([4], [5])
    assert visited(report.results[2].trace) == [0, 1]


@pytest.mark.parametrize(("candidate", "verdict"), [("NotSix", Verdict.UNKNOWN), ("Low", Verdict.NOT_INDUCTIVE)])
def test_leaving_the_guessed_range_is_never_a_proof(candidate, verdict):
    assert verdicts(api.induct(replace(TWO_PARTS, edges=chain(0, 1, 4), guess=1), candidate)) == [verdict]


def test_bmc_widens_the_ranges_until_it_finds_the_bug():
    [result] = api.bmc(replace(TWO_PARTS, edges=chain(0, 1, 4, 5, 6), guess=0), ["NotSix"]).results
    assert visited(result.trace) == [0, 1, 4, 5, 6]


def test_bmc_stops_when_every_run_has_ended():
    [result] = api.bmc(replace(TWO_PARTS, edges=chain(0, 1)), ["Low"], depth=10**6).results
    assert (result.verdict, result.depth) == (Verdict.BOUNDED, 10**6)


def test_an_undefined_step_fails_what_is_not_yet_refuted():
    graph = replace(TWO_PARTS, edges=chain(0, 1, UNDEFINED))
    assert verdicts(api.bmc(graph, ["Zero", "Low", "Fair"])) == [Verdict.VIOLATED, Verdict.ERROR, Verdict.ERROR]
    assert verdicts(api.bmc(replace(graph, errors_violate=True), ["Low"])) == [Verdict.VIOLATED]


def test_bmc_does_not_vouch_for_what_it_cannot_check():
    report = api.bmc(TWO_PARTS, ["Fair", "UnfairAndWrong", "Hard"], depth=3)
    assert verdicts(report) == [Verdict.UNKNOWN, Verdict.VIOLATED, Verdict.UNKNOWN]


def test_with_no_time_nothing_is_decided():
    limits = api.Limits(timeout=0)
    for report in api.bmc(TWO_PARTS, ["Low"], limits=limits), api.induct(TWO_PARTS, "Low", ["Swaps"], limits=limits):
        assert set(verdicts(report)) == {Verdict.UNKNOWN}
        assert "time limit" in report.results[0].reason


@pytest.mark.parametrize(
    ("to", "using", "verdict"),
    [
        ("Swaps", "Low", Verdict.HOLDS),
        ("Swaps", None, Verdict.HOLDS),
        ("Swaps", "Zero", Verdict.UNKNOWN),
        ("StartsAtOne", "Low", Verdict.VIOLATED),
        ("UnfairAndWrong", "Low", Verdict.VIOLATED),
    ],
)
def test_refinement(to, using, verdict):
    assert verdicts(api.refine(TWO_PARTS, to, using))[0] is verdict


def test_fairness_leaves_a_refinement_unknown():
    result = api.refine(TWO_PARTS, "Fair", "Low").results[0]
    assert result.verdict is Verdict.UNKNOWN
    assert [(each.kind, each.status) for each in result.obligations] == [
        (ObligationKind.STEP, Status.PROVED),
        (ObligationKind.FAIRNESS, Status.UNKNOWN),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "no invariants"), ({"invariant": "Swaps"}, "state predicate"), ({"invariant": "Low", "k": 0}, "at least 1")],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        api.induct(TWO_PARTS, **options)
