import shutil
from collections import Counter

import pytest

from campaign.promela import LANGUAGE
from campaign.trials import EVERY_ENGINE, trials


def failures(models, tally, rota):
    return [(trial.sample, trial.problems) for trial in trials(LANGUAGE, models, 0, tally, rota) if trial.problems]


def test_every_engine_agrees_with_explicit_search():
    tally = Counter()
    assert failures(25, tally, EVERY_ENGINE) == []
    assert min(tally["explicit holds"], tally["explicit violated"]) >= 10
    assert tally["bdd verdicts"] >= 50


@pytest.mark.skipif(not (shutil.which("spin") and shutil.which("gcc")), reason="needs SPIN and gcc")
def test_spin_agrees_with_explicit_search():
    tally = Counter()
    assert failures(5, tally, None) == []
    assert tally["spin models"] == 5
