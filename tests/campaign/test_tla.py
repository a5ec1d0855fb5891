import shutil
from collections import Counter
from dataclasses import replace

import pytest

from campaign.comparison import ENGINES, ORACLE, outcome
from campaign.language import samples
from campaign.planted import planted_text
from campaign.tla import FAULTS, LANGUAGE
from campaign.trials import EVERY_ENGINE, trials
from verifier import api
from verifier.core.results import Verdict
from verifier.core.terms import Terms


def test_every_engine_agrees_with_explicit_search():
    tally = Counter()
    assert [each for each in trials(LANGUAGE, 50, 0, tally, EVERY_ENGINE) if each.problems] == []
    assert all(tally[f"{ORACLE} {verdict}"] for verdict in ("holds", "violated", "error"))
    assert all(tally[f"{engine} verdicts"] >= 10 for engine in ENGINES)
    assert min(tally["bdd counts"], tally["enumeration counts"]) >= 25


def test_a_wrong_compiler_is_noticed(monkeypatch):
    monkeypatch.setattr(Terms, "add", lambda self, a, b: a)
    assert any(each.problems for each in trials(LANGUAGE, 50, 0, Counter(), [["bdd"]]))


@pytest.mark.skipif(not shutil.which("tlc"), reason="needs tlc")
def test_tlc_agrees_and_would_notice_a_wrong_count(tmp_path):
    for sample in samples(LANGUAGE.peer_models, 0):
        ours = outcome(ORACLE, api.load(sample.write(tmp_path)), counting=True)
        if all(result.verdict is Verdict.HOLDS for result in ours.results.values()):
            break
    assert LANGUAGE.ask_peer(sample.write(tmp_path), sample, ours) == []
    [problem] = LANGUAGE.ask_peer(sample.write(tmp_path), sample, replace(ours, states=ours.states + 1))
    assert problem.endswith(f"TLC counts {ours.states}")


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_each_fault_can_still_be_planted(fault):
    compile(planted_text(fault), fault.file, "exec")
