"""A short seeded run of each suite."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from campaign.engines import outcome
from campaign.language import Sample
from campaign.planted import planted_text
from campaign.suites import LANGUAGES, PEERS, SUITES, faults_of, language_named, suite_named
from campaign.trials import samples, trials
from verifier import api
from verifier.core.results import Verdict
from verifier.core.terms import Terms


def run(suite, models):
    ended = list(trials(suite, islice(samples(suite.generate, 0), models)))
    return [(each.number, each.problems) for each in ended if each.problems], sum((e.tally for e in ended), Counter())


@pytest.mark.parametrize("name", LANGUAGES)
def test_the_engines_agree(name):
    disagreements, tally = run(suite_named(name), 50)
    assert disagreements == []
    assert min(tally["reference holds"], tally["reference violated"], tally["shortest traces"]) >= 10
    for engine in ("explicit", "bdd", "enumeration", "ic3", "bmc", "induction"):
        assert tally[f"{engine} decided"] >= max(20, tally[f"{engine} unknown"] / 2), engine


@pytest.mark.parametrize(
    ("name", "models", "least"),
    [
        ("native.engine", 30, {"native decided": 20, "with dives": 1}),
        ("native.operators", 1, {"native decided": 100}),
        ("native.values", 20, {"native decided": 5}),
        ("native.fairness", 30, {"reference holds": 3, "reference violated": 3}),
        ("native.levels", 30, {"depths decided": 10, "reference violated": 10}),
        ("native.channels", 20, {"merging decided": 4}),
        ("native.symmetry", 30, {"symmetry decided": 10, "reference violated": 5}),
        ("native.processes", 30, {"symmetry decided": 10, "reference violated": 10}),
        ("native.views", 30, {"view decided": 5, "unproved": 5}),
        ("native.privacy", 20, {"clearing decided": 5, "merging decided": 5}),
    ],
)
def test_machine_code_and_its_reductions_agree(name, models, least):
    disagreements, tally = run(suite_named(name), models)
    assert disagreements == []
    assert tally["enumeration unknown"] == 0
    assert all(tally[what] >= count for what, count in least.items()), tally


def test_a_resumed_search_agrees_with_the_reference():
    disagreements, tally = run(suite_named("resuming"), 20)
    assert disagreements == []
    assert tally["enumeration resumed decided"] >= 10 and tally["bdd resumed decided"] >= 1


def test_a_wrong_compiler_is_noticed(monkeypatch):
    monkeypatch.setattr(Terms, "add", lambda self, a, b: a)
    suite = suite_named("tla")
    assert any(each.problems for each in trials(suite, islice(samples(suite.generate, 0), 50)))


@pytest.mark.parametrize("suite", ["open", "axioms"])
def test_no_instance_refutes_a_proof_for_every_size(suite):
    disagreements, tally = run(suite_named(suite), 4)
    assert disagreements == []
    assert min(tally["proof decided"], tally["refuted"]) >= 1


def test_listed_values_agree():
    disagreements, tally = run(suite_named("listing"), 12)
    assert disagreements == []
    assert min(tally["listed"], tally["reference holds"], tally["reference violated"]) >= 3


def test_explicit_search_agrees_with_what_is_inherited():
    disagreements, tally = run(suite_named("inheritance"), 8)
    assert disagreements == []
    assert min(tally["proof decided"], tally["refuted"]) >= 1


def test_no_instance_refutes_an_induction_over_sequences_counts_or_sums():
    disagreements, tally = run(suite_named("behaviours"), 8)
    assert disagreements == []
    assert tally["loading unknown"] == 0
    assert min(tally["proof decided"], tally["claim decided"], tally["refuted"], tally["counterexamples"]) >= 1


@pytest.mark.parametrize("name", PEERS)
def test_the_peers_agree(name, request):
    request.getfixturevalue(name)
    disagreements, tally = run(suite_named(name), 5)
    assert disagreements == []
    assert tally[f"{name} decided"] >= 4


def objections(name, path, falsified):
    """Those of the peer to explicit search, once `falsified` has changed its outcome."""
    sample = Sample(((path.name, path.read_text()),))
    ours = outcome("explicit", api.load(path), True)
    ask_peer = language_named(PEERS[name]).ask_peer
    assert ask_peer(path, sample, ours) == []
    return [problem.splitlines()[-1] for problem in ask_peer(path, sample, falsified(ours))]


def all_hold(ours):
    return replace(ours, results={name: replace(each, verdict=Verdict.HOLDS) for name, each in ours.results.items()})


@pytest.mark.parametrize(
    ("formula", "falsified", "objection"),
    [
        ("[]<>(x < 2)", lambda ours: replace(ours, states=3), "we count 3 states, and TLC counts 2"),
        ("<>(x = 2)", all_hold, "we say holds, and TLC says violated"),
        ("[]<>(<<TRUE>>[x + 1])", all_hold, "we say holds, and TLC says error"),
    ],
)
def test_tlc_objects_to_a_wrong_answer(tlc, write_tla, formula, falsified, objection):
    body = f"EXTENDS Naturals\nVARIABLE x\nSpec == x = 0 /\\ [][x' = 1 - x]_x\nProp == {formula}"
    [found] = objections("tlc", write_tla(body, "SPECIFICATION Spec\nPROPERTY Prop\n"), falsified)
    assert found.endswith(objection)


def test_spin_objects_to_a_wrong_answer(spin, write_pml):
    model = write_pml("bit x; active proctype P() { x = 1; assert(x == 0) }")
    assert objections("spin", model, all_hold) == ["assertions: spin says violated, and we say holds"]


@pytest.mark.parametrize("fault", [fault for name in SUITES for fault in faults_of(name)], ids=lambda fault: fault.name)
def test_each_fault_can_still_be_planted(fault):
    text = planted_text(fault)  # it raises unless the right text occurs once
    assert fault.wrong != fault.right
    if fault.file.endswith(".py"):
        compile(text, fault.file, "exec")
