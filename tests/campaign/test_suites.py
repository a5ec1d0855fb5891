"""A short seeded run of each suite."""

import shutil
from collections import Counter
from itertools import islice

import pytest

from campaign.planted import planted_text
from campaign.suites import LANGUAGES, PEERS, SUITES, faults_of, suite_named
from campaign.trials import samples, trials


def run(suite, models):
    ended = list(trials(suite, islice(samples(suite.generate, 0), models)))
    return [(each.number, each.problems) for each in ended if each.problems], sum((e.tally for e in ended), Counter())


@pytest.mark.parametrize("name", LANGUAGES)
def test_the_engines_agree(name):
    disagreements, tally = run(suite_named(name), 50)
    assert disagreements == []
    assert min(tally["explicit holds"], tally["explicit violated"]) >= 10


@pytest.mark.parametrize("name", PEERS)
def test_the_peers_agree(name):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    disagreements, tally = run(suite_named(name), 5)
    assert disagreements == []
    assert tally[f"{name} decided"] >= 4


@pytest.mark.parametrize("fault", [fault for name in SUITES for fault in faults_of(name)], ids=lambda fault: fault.name)
def test_each_fault_can_still_be_planted(fault):
    compile(planted_text(fault), fault.file, "exec")
