"""A slice of the comparison with `pcal` and TLC, and of the fuzzing."""

import shutil

import pytest

from campaign import pluscal
from campaign.fuzz import FAULT
from verifier.tla.frontend.pluscal import actions, labels

needs_peers = pytest.mark.skipif(not (shutil.which("pcal") and shutil.which("tlc")), reason="needs pcal and tlc")


def kinds(outcomes):
    found = list(outcomes)
    assert [each for each in found if each.kind == FAULT] == []
    return {each.kind for each in found}


@needs_peers
def test_random_algorithms_are_translated_or_refused_as_pcal_does():
    assert kinds(pluscal.comparisons(range(8), searches=False)) == {pluscal.TRANSLATED, pluscal.REFUSED}


@needs_peers
@pytest.mark.parametrize("seed", [1254, 1762], ids=["procedures in the order of their calls", "a renamed strong label"])
def test_algorithms_that_once_differed(seed):
    assert kinds(pluscal.comparisons(range(seed, seed + 1), searches=False)) == {pluscal.TRANSLATED}


@needs_peers
def test_tlc_gives_the_same_states_and_verdicts():
    assert pluscal.CHECKED in kinds(pluscal.comparisons(range(1, 2), searches=True))


@needs_peers
@pytest.mark.parametrize(
    ("module", "name", "planted"), [(actions, "assigned_in", lambda _: set()), (labels, "JUMPS", ())]
)
def test_the_comparison_catches_a_planted_fault(monkeypatch, module, name, planted):
    monkeypatch.setattr(module, name, planted)
    assert any(each.kind == FAULT for each in pluscal.comparisons(range(12), searches=False))


def test_a_mutant_gets_a_verdict_or_a_located_message():
    assert kinds(pluscal.mutants(range(30))) == {"verdict", "message"}
