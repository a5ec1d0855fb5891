"""The rule for liveness under `\\A`: what is true is proved, and no rank or region proves what is false."""

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.errors import InputError
from verifier.core.limits import Limits
from verifier.core.results import Status, Verdict
from verifier.parametric.induction import prove
from verifier.parametric.ranks import Ranking

JOBS = r"""
    EXTENDS Integers
    CONSTANTS P, Fast
    ASSUME Fast \subseteq P
    VARIABLES left, lamp
    vars == <<left, lamp>>
    TypeOK == left \in [P -> Nat] /\ lamp \in BOOLEAN
    Init == left = [p \in P |-> 2] /\ lamp = TRUE
    Work(p) == left[p] > 0 /\ left' = [left EXCEPT ![p] = @ - 1] /\ UNCHANGED lamp
    Refill(p) == left[p] = 0 /\ left' = [left EXCEPT ![p] = 2] /\ UNCHANGED lamp
    Reset(p) == left' = [left EXCEPT ![p] = 2] /\ UNCHANGED lamp
    Flip == lamp' = ~lamp /\ UNCHANGED left
    Next == Flip \/ \E p \in P : Work(p) \/ Refill(p)
    Steps == Init /\ [][Next]_vars

    FairTo(S) == \A p \in S : WF_vars(Work(p))
    Fair(p) == WF_vars(Work(p))
    Each == Steps /\ \A p \in P : WF_vars(Work(p))
    Strongly == Steps /\ \A p \in P : SF_vars(Work(p))
    ByCall == Steps /\ \A p \in P : Fair(p)
    ByLet == Steps /\ \A p \in P : LET Own == Work(p) IN WF_vars(Own)
    ToAll == Steps /\ FairTo(P)
    WithFlips == Steps /\ \A p \in P : WF_vars(Flip) /\ WF_left(Work(p))
    OnlyFast == Steps /\ FairTo(Fast)
    Someone == Steps /\ WF_vars(\E p \in P : Work(p))
    Others == Steps /\ \A p \in P : WF_vars(\E q \in P \ {p} : Work(q))
    EitherOfTwo == Steps /\ \A p, q \in P : WF_vars(p # q /\ (Work(p) \/ Work(q)))
    Tuples == Steps /\ \A <<p, q>> \in Fast \X P : WF_vars(Work(p))
    Nested == Steps /\ \A q \in Fast : \A p \in P : WF_vars(Work(p))
    IfFast == Steps /\ \A p \in P : p \in Fast => WF_vars(Work(p))
    WhileLit == Steps /\ \A p \in P : WF_vars(lamp /\ Work(p))
    StronglyWhileLit == Steps /\ \A p \in P : SF_vars(lamp /\ Work(p))
    OrFlip == Steps /\ \A p \in P : WF_vars(Work(p) \/ Flip)
    OfOwnEntry == Steps /\ \A p \in P : WF_(left[p])(\E q \in P : Work(q))
    InTurns == Steps /\ \A p \in P : WF_vars(lamp /\ Work(p)) /\ WF_vars(~lamp /\ Work(p))
    OfLamp == Steps /\ \A p \in P : WF_lamp(Work(p))
    Resetting == Init /\ [][\E p \in P : Work(p) \/ Reset(p)]_vars /\ FairTo(P)

    Ends(n) == left[n] > 0 ~> left[n] = 0
    AllEnd == \A n \in P : left[n] > 0 ~> left[n] = 0
    EndIn(S) == \A n \in S : Ends(n)
    Drains(f) == \A n \in P : f[n] > 0 ~> f[n] = 0
    EndsLit(f, on) == \A n \in P : (on /\ f[n] > 0) ~> (on /\ f[n] = 0)
    FromTwo == \A n \in P : left[n] = 2 ~> left[n] = 0
"""
CONFIG = "CONSTANTS P = {a, b, c} Fast = {}"

TRUTHS = [
    *((spec, "AllEnd", "left[n]") for spec in ("Each", "Strongly", "ByCall", "ByLet", "WithFlips", "OfOwnEntry")),
    ("Each", r"\A p \in P : Ends(p)", "left[p]"),
    ("Each", r"\A n \in P : <>(left[n] = 0)", "left[n]"),
    ("Each", r"\A n \in P : []<>(left[n] = 0)", "<<0, left[n]>>"),
    ("Each", r"\A k \in 1..2, n \in P : left[n] = k ~> left[n] = k - 1", "left[n]"),
    ("Each", r"\A n \in P : ENABLED Work(n) ~> ENABLED Refill(n)", "left[n]"),
    ("Each", "Drains(left)", "left[n]"),
    ("OnlyFast", "EndIn(Fast)", "left[n]"),
    ("OnlyFast", r"\A <<m, n>> \in Fast \X P : Ends(m)", "left[m]"),
    ("ToAll", "FairTo(Fast)", "left[p]"),
]
# Each is false with the configuration's values. The last item is a part of the reason why it is not proved.
FALSEHOODS = [
    ("Steps", "AllEnd", "left[n]", "without a fair action"),
    ("IfFast", "AllEnd", "left[n]", "without a fair action"),
    *((spec, "AllEnd", "left[n]", "lowers the rank if") for spec in ("Someone", "Others", "EitherOfTwo", "OrFlip")),
    *((spec, "AllEnd", "left[n]", "lowers the rank if") for spec in ("Tuples", "Nested")),
    *((spec, "AllEnd", "left[n]", "is enabled") for spec in ("OnlyFast", "WhileLit", "StronglyWhileLit", "OfLamp")),
    ("InTurns", "AllEnd", "left[n]", "or leaves"),
    ("Resetting", "AllEnd", "left[n]", "does not raise"),
    # The fairness and the property bind the same name, or even come from the same definition.
    ("OnlyFast", r"\A p \in P : Ends(p)", "left[p]", "is enabled"),
    ("OnlyFast", "FairTo(P)", "left[p]", "is enabled"),
    ("OnlyFast", r"EndIn(Fast) /\ EndIn(P)", "left[n]", "part 2"),
    ("Each", "EndsLit(left, lamp)", "left[n]", "keeps P"),
    ("Each", r"\A m, n \in P : left[n] > 0 ~> left[n] + left[m] = 0", "left[n] + left[m]", "does not raise"),
    ("Each", r"\A n \in P : left[n] = 0 ~> left[n] > 0", "2 - left[n]", "is enabled"),
    ("WhileLit", r"\A n \in P : WF_vars(Work(n))", "left[n]", "is enabled"),
    ("WhileLit", r"\A n \in P : SF_vars(lamp /\ Work(n))", "left[n]", "a rank proves only"),
    ("Each", r"\A n \in P : <>[](left[n] = 0)", "left[n]", "a rank proves only"),
]


@pytest.fixture
def jobs(write_tla):
    path = write_tla(JOBS, CONFIG)
    return lambda spec: api.load(path, any=["P", "Fast"], spec=spec)


def ranked(model, name, rank):
    """The proof alone, without the search of instances that would hide a wrong `holds`."""
    lemma, result = prove(model, "TypeOK", [name], Limits(AMPLE).budget(), rank=rank)
    assert lemma.verdict is Verdict.HOLDS
    return result


def failures(result):
    return "; ".join(each.name for each in result.obligations if each.status is Status.FAILED)


@pytest.mark.parametrize(("spec", "name", "rank"), TRUTHS)
def test_a_rank_may_mention_the_bound_names(jobs, spec, name, rank):
    result = ranked(jobs(spec), name, rank)
    assert (result.verdict, result.rank) == (Verdict.HOLDS, rank), result.reason


@pytest.mark.parametrize(("spec", "name", "rank", "why"), FALSEHOODS)
def test_what_a_run_breaks_is_not_proved(jobs, spec, name, rank, why):
    result = ranked(jobs(spec), name, rank)
    assert (result.verdict, result.rank) == (Verdict.UNKNOWN, "")
    assert why in result.reason


@pytest.mark.parametrize(
    ("rank", "failing"),
    [
        ("0", "lowers the rank if"),
        ("left[n] - 2", "well-founded"),
        ("<<left[n], -1>>", "well-founded"),
        ("<<IF lamp THEN 1 ELSE 0, left[n]>>", "Flip keeps P and does not raise"),
        ("IF left[n] = 1 THEN 1 ELSE 0", "Work keeps P and does not raise"),
        (r"left[n] \div 2", "lowers the rank if"),
    ],
)
def test_a_wrong_rank_does_not_prove_what_is_true(jobs, rank, failing):
    result = ranked(jobs("Each"), "AllEnd", rank)
    assert result.verdict is Verdict.UNKNOWN
    assert failing in failures(result)


def test_a_rank_has_to_be_a_number(jobs):
    result = ranked(jobs("Each"), "AllEnd", "left[n] > 0")
    assert result.verdict is Verdict.UNKNOWN
    assert "is defined" in result.reason


def test_fairness_for_one_name_does_not_serve_another(jobs):
    result = ranked(jobs("OnlyFast"), r"\A m \in Fast, n \in P : Ends(n)", "left[n]")
    assert result.verdict is Verdict.UNKNOWN
    assert "with p = n is enabled" in failures(result)


def test_a_set_that_changes_is_not_taken_for_a_constant(jobs):
    result = ranked(jobs("Each"), r"EndIn({p \in P : lamp})", "left[n]")
    assert result.verdict is Verdict.UNKNOWN
    assert "a rank proves only" in result.reason


@pytest.mark.parametrize(
    ("region", "failing"),
    [
        ("left[n] > 0", ""),
        ("TRUE", ""),
        ("", "Work keeps P"),
        ("FALSE", "P implies the region"),
        ("left[n] = 1", "P implies the region"),
        ("left[n] = 2", "Work keeps the region"),
        (r"lamp \/ left[n] = 2", "Flip keeps the region"),
    ],
)
def test_a_region_follows_from_p_and_is_kept(jobs, region, failing):
    result = ranked(jobs("Each"), "FromTwo", [Ranking("left[n]", region)])
    assert result.verdict is (Verdict.UNKNOWN if failing else Verdict.HOLDS), result.reason
    assert failing in failures(result)


@pytest.mark.parametrize(
    ("spec", "helpful", "failing"),
    [
        ("Each", (1,), ""),
        ("Each", (0,), "lowers the rank if"),
        ("InTurns", (1,), "is enabled"),
        ("InTurns", (1, 3), "or leaves"),
    ],
)
def test_actions_that_are_said_to_help_are_checked(jobs, spec, helpful, failing):
    """Each condition under `\\A` is followed by its instance for n."""
    result = ranked(jobs(spec), "AllEnd", [Ranking("left[n]", helpful=helpful)])
    assert result.verdict is (Verdict.UNKNOWN if failing else Verdict.HOLDS), result.reason
    assert failing in failures(result)


@pytest.mark.parametrize(("second", "verdict"), [("left[m]", Verdict.HOLDS), ("0", Verdict.UNKNOWN)])
def test_each_promise_has_its_own_ranking(jobs, second, verdict):
    name = r"AllEnd /\ \A m \in Fast : Ends(m)"
    assert ranked(jobs("Each"), name, [Ranking("left[n]"), Ranking(second)]).verdict is verdict


def test_an_inner_name_hides_an_outer_one(jobs):
    assert ranked(jobs("Each"), r"\A n \in P : AllEnd", "left[n]").verdict is Verdict.HOLDS


@pytest.mark.parametrize(
    ("rank", "message"),
    [("left[m]", "unknown name `m`"), ("left'[n]", "a rank must be"), ("left[n]][1", "brackets of the rank")],
)
def test_a_rank_is_about_one_state_and_the_names_in_scope(jobs, rank, message):
    with pytest.raises(InputError, match=message):
        ranked(jobs("Each"), "AllEnd", rank)


def test_a_rank_and_a_region_are_found_when_none_is_given(jobs):
    [result] = api.check(jobs("Each"), ["FromTwo"]).results
    assert result.verdict is Verdict.HOLDS, result.reason
    assert "left[n]" in result.rank


@pytest.mark.parametrize(("spec", "rank"), [("OnlyFast", None), ("Resetting", "left[n]")])
def test_a_false_promise_is_refuted_with_or_without_a_rank(jobs, spec, rank):
    [result] = api.check(jobs(spec), ["AllEnd"], rank=rank).results
    assert (result.verdict, result.rank) == (Verdict.VIOLATED, "")
