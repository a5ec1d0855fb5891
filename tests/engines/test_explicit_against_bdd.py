"""On random systems, formulas and fairness, the two complete engines agree. Each replays its own counterexamples."""

from collections import Counter

import pytest

from tests.engines.random_models import NAME, any_model
from verifier.engines.bdd import engine as bdd
from verifier.engines.explicit import engine as explicit
from verifier.engines.job import Job

CASES = 100


def outcome(engine, seed):
    deciding, counting = Job(any_model(seed), [NAME]), Job(any_model(seed), [])
    engine.run(deciding)
    engine.run(counting)
    return deciding.results[NAME].verdict.value, counting.states


@pytest.mark.parametrize("first", [0, CASES])
def test_verdicts_and_counts_agree(first):
    seen = Counter()
    for seed in range(first, first + CASES):
        verdict, count = outcome(explicit, seed)
        assert outcome(bdd, seed) == (verdict, count), f"seed {seed}"
        seen[verdict] += 1
    assert min(seen["holds"], seen["violated"]) > CASES // 10
