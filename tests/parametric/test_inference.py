"""Invariants for every size are found without a hint, and what is printed is accepted as a user's would be."""

from pathlib import Path

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.limits import Limits
from verifier.core.results import Verdict
from verifier.parametric.inference.lemmas import Fact, _marks
from verifier.parametric.inference.search import ENGINE, infer

PROTOCOLS = Path(__file__).parent / "protocols"


def inferred(model, name):
    """By inference alone, which does not look at the invariants that the model states."""
    return list(infer(model, [name], Limits(AMPLE).budget()))[-1]


def assert_proved(model, result):
    assert (result.verdict, result.engine) == (Verdict.HOLDS, ENGINE), result.reason
    again = api.induct(model, result.invariant, [result.name]).results
    assert [each.verdict for each in again] == [Verdict.HOLDS, Verdict.HOLDS]


def altered(tmp_path, name, old, new):
    text = (PROTOCOLS / f"{name}.tla").read_text()
    assert old in text
    (tmp_path / f"{name}.tla").write_text(text.replace(old, new))
    (tmp_path / f"{name}.cfg").write_text((PROTOCOLS / f"{name}.cfg").read_text())
    return tmp_path / f"{name}.tla"


def test_a_lock_server_that_states_no_types():
    model = api.load(PROTOCOLS / "LockServer.tla", any=["Client"])
    assert_proved(model, *api.check(model, ["Exclusion"]).results)


def test_consensus_needs_a_lemma_about_quorums():
    model = api.load(PROTOCOLS / "Consensus.tla", any=["Node", "Value", "Quorum"])
    [result] = api.check(model, ["Agreement"]).results
    assert_proved(model, result)
    assert "\\in Quorum" in result.invariant


def test_a_quorum_may_be_the_argument_of_an_action(tmp_path):
    old = "Decide(n, v) == /\\ \\E q \\in Quorum : \\A a \\in q : <<a, v>> \\in votes"
    path = altered(
        tmp_path,
        "Consensus",
        old,
        "Decide(n, v) == \\E q \\in Quorum :\n" + " " * 16 + "/\\ q \\X {v} \\subseteq votes",
    )
    model = api.load(path, any=["Node", "Value", "Quorum"])
    assert_proved(model, inferred(model, "Agreement"))


def test_lemmas_are_ordered_along_a_ring():
    model = api.load("ewd840", n="all")
    result = inferred(model, "TerminationDetection")
    assert_proved(model, result)
    assert "0..tpos" in result.invariant
    assert "Inv" not in result.invariant


def test_a_variable_may_hold_a_member_or_none(write_tla):
    body = r"""
        CONSTANTS P, Boss, None
        ASSUME Boss \in P /\ None \notin P
        VARIABLES owner, busy, home
        Init == owner = None /\ busy = {} /\ home = Boss
        Take(p) == owner = None /\ owner' = p /\ busy' = busy \cup {p}
        Drop(p) == p \in busy /\ owner' = None /\ busy' = busy \ {p}
        Next == \E p \in P : (Take(p) \/ Drop(p)) /\ UNCHANGED home
        Alone == \A p, q \in busy : p = q
    """
    model = api.load(write_tla(body, "CONSTANTS P = {a, b} Boss = a None = None"), any=["P", "Boss"])
    assert_proved(model, inferred(model, "Alone"))


def test_a_step_property_is_proved_from_inferred_lemmas():
    model = api.load(PROTOCOLS / "LockServer.tla", any=["Client"])
    assert_proved(model, inferred(model, "[][\\A c \\in Client : holds[c] /\\ ~holds'[c] => ~free']_vars"))


def test_a_server_that_stays_free_is_refuted(tmp_path):
    model = api.load(altered(tmp_path, "LockServer", "free' = FALSE", "free' = TRUE"), any=["Client"])
    assert inferred(model, "Exclusion").suspects == ({"Client": 2},)
    assert api.check(model, ["Exclusion"]).results[0].verdict is Verdict.VIOLATED


def test_lemmas_of_the_small_instances_prove_nothing_that_fails_in_a_large_one(write_tla):
    body = r"""
        EXTENDS Naturals
        CONSTANT N
        ASSUME N \in Nat
        VARIABLE at
        Init == at = 0
        Next == at < N /\ at' = at + 1
        Low == at # 30
    """
    result = inferred(api.load(write_tla(body), n="all"), "Low")
    assert result.verdict is Verdict.UNKNOWN
    assert "it holds with N = 6" in result.reason


@pytest.mark.parametrize(
    ("file", "config", "name"),
    [
        ("TCommit.tla", "TCommit.cfg", "TCConsistent"),
        ("TwoPhaseChecks.tla", "TwoPhaseChecks_all_commit.cfg", "Consistent"),
    ],
)
def test_transaction_commit(corpus, file, config, name):
    folder = corpus / "tla" / "transaction_commit"
    model = api.load(folder / file, config=folder / config, any=["RM"])
    assert_proved(model, inferred(model, name))


def test_a_member_that_only_the_opposite_of_a_fact_names_is_quantified():
    assert _marks([Fact("queue = <<«1»>>", "queue \\in {<<>>, <<«0»>>}")]) == [1, 0]
