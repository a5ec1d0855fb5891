"""A short seeded run of each suite."""

import shutil
from collections import Counter
from itertools import islice

import pytest

from campaign.planted import planted_text
from campaign.suites import LANGUAGES, PEERS, SUITES, faults_of, suite_named
from campaign.trials import samples, trials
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


def test_a_wrong_compiler_is_noticed(monkeypatch):
    monkeypatch.setattr(Terms, "add", lambda self, a, b: a)
    suite = suite_named("tla")
    assert any(each.problems for each in trials(suite, islice(samples(suite.generate, 0), 50)))


@pytest.mark.parametrize("name", PEERS)
def test_the_peers_agree(name):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    disagreements, tally = run(suite_named(name), 5)
    assert disagreements == []
    assert tally[f"{name} decided"] >= 4


@pytest.mark.parametrize("fault", [fault for name in SUITES for fault in faults_of(name)], ids=lambda fault: fault.name)
def test_each_fault_can_still_be_planted(fault):
    text = planted_text(fault)  # it raises unless the right text occurs once
    assert fault.wrong != fault.right
    if fault.file.endswith(".py"):
        compile(text, fault.file, "exec")
