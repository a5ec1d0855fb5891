"""Invariants for every size are found without a hint, and what is printed is accepted as a user's would be."""

import re
from pathlib import Path
from shutil import copytree

import pytest

from benchmarks import protocols as benchmark
from tests.clock import AMPLE
from verifier import api
from verifier.core.limits import Limits
from verifier.core.results import Verdict
from verifier.parametric import INFERENCE
from verifier.parametric.inference.refinement import Conjunct
from verifier.parametric.inference.round import Round
from verifier.parametric.inference.search import NO_LEMMA, infer

PROTOCOLS = Path(__file__).parent / "protocols"

FAR = r"""
EXTENDS Naturals
CONSTANT N
ASSUME N \in Nat
VARIABLE at
Init == at = 0
Next == at < N /\ at' = at + 1
Low == at # 30
"""


def inferred(model, name):
    """By inference alone."""
    return list(infer(model, [name], Limits(AMPLE).budget()))[-1]


def assert_proved(model, result):
    assert (result.verdict, result.engine) == (Verdict.HOLDS, INFERENCE), result.reason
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


def test_lemmas_are_ordered_along_a_ring(tmp_path):
    ring = copytree(Path(__file__).parents[2] / "encodings" / "ewd840", tmp_path / "ring") / "EWD840.tla"
    text, changes = re.subn(r"^Inv == .*?\n\n", "Inv == TRUE\n\n", ring.read_text(), flags=re.M | re.S)
    assert changes == 1
    ring.write_text(text)
    model = api.load(ring, n="all")
    result = inferred(model, "TerminationDetection")
    assert_proved(model, result)
    assert "tpos" in result.invariant


@pytest.mark.parametrize("name", ["Terms", "Rounds"])
def test_majorities_and_ballots(tmp_path, name):
    [protocol] = [each for each in benchmark.PROTOCOLS if each.name == name]
    model = api.load(protocol.written(tmp_path, is_faulty=False), any=protocol.open)
    assert_proved(model, inferred(model, "Safe"))
    twin = api.load(protocol.written(tmp_path, is_faulty=True), any=protocol.open)
    assert inferred(twin, "Safe").verdict is Verdict.VIOLATED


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
    assert inferred(model, "Exclusion").verdict is Verdict.VIOLATED
    assert api.check(model, ["Exclusion"]).results[0].verdict is Verdict.VIOLATED


def test_lemmas_of_the_small_instances_prove_nothing_that_fails_in_a_large_one(write_tla):
    result = inferred(api.load(write_tla(FAR), n="all"), "Low")
    assert result.verdict is Verdict.UNKNOWN
    assert result.reason == NO_LEMMA


@pytest.mark.parametrize("lemma", ["FALSE", "TRUE", "Low", "at <= 29", "at = 0"])
def test_no_verdict_rests_on_what_inference_claims(write_tla, monkeypatch, lemma):
    model = api.load(write_tla(FAR), n="all")
    claims = []

    def claim(*_):
        claims.append(lemma)
        yield [Conjunct(lemma, model.specification.expression(lemma))]

    monkeypatch.setattr(Round, "invariants", claim)
    assert inferred(model, "Low").verdict is Verdict.UNKNOWN
    assert claims


def test_a_search_that_fails_shows_its_lemmas_and_the_obligation_left(write_tla):
    body = r"""
        EXTENDS Naturals
        CONSTANTS N, P
        ASSUME N \in Nat
        VARIABLES at, asked, served
        Init == at = 0 /\ asked = {} /\ served = {}
        Count == at < N /\ at' = at + 1 /\ UNCHANGED <<asked, served>>
        Ask(p) == asked' = asked \cup {p} /\ UNCHANGED <<at, served>>
        Serve(p) == p \in asked /\ served' = served \cup {p} /\ UNCHANGED <<at, asked>>
        Next == Count \/ \E p \in P : Ask(p) \/ Serve(p)
        Safe == (at = 3 => served \subseteq asked) /\ at # 9
    """
    model = api.load(write_tla(body, "CONSTANTS N = 2 P = {a}"), any=["N", "P"])
    result = inferred(model, "Safe")
    assert result.verdict is Verdict.UNKNOWN
    assert any("served" in each and "asked" in each for each in result.lemmas)
    assert api.induct(model, model.conjunction(result.lemmas)).results[0].verdict is Verdict.HOLDS
    assert [each.name.split()[:2] for each in result.obligations] == [["Count", "preserves"]]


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


@pytest.mark.parametrize(("name", "length"), [("at # 0", 1), ("at # 2", 3), ("[][at' # 2]_at", 3)])
def test_the_samples_refute_a_property(write_tla, name, length):
    result = inferred(api.load(write_tla(FAR), n="all"), name)
    assert (result.verdict, len(result.trace.states)) == (Verdict.VIOLATED, length)
