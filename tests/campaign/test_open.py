"""A short seeded run of the proofs for every size against their instances."""

from collections import Counter
from itertools import islice

from campaign import open as suite
from campaign.trials import samples, trials


def test_no_instance_refutes_a_proof(monkeypatch):
    monkeypatch.setattr(suite, "PROOF_SECONDS", 60)
    ended = list(trials(suite.SUITE, islice(samples(suite.SUITE.generate, 0), 4)))
    tally = sum((each.tally for each in ended), Counter())
    assert [(each.number, each.problems) for each in ended if each.problems] == []
    assert min(tally["proof decided"], tally["refuted"]) >= 1
