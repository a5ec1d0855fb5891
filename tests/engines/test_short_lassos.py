"""Depths and shortest counterexamples count the model's steps. The reference tries every short run and lasso."""

from collections import Counter

import pytest

from tests.engines.jobs import LocalJob
from tests.engines.random_models import NAME, any_model, least_counterexample, ring_model
from verifier.engines import bmc
from verifier.engines.bdd import engine as bdd
from verifier.engines.explicit import engine as explicit
from verifier.engines.runs import Method
from verifier.passes import claims
from verifier.solvers.solver import Budget


def size_of(result):
    return len(result.trace.states) - 1 if result.verdict == "violated" else None


def bounded(model, depth, method):
    [result] = bmc.search(model, model.machine(), [NAME], depth, method, Budget())
    assert result.verdict in ("violated", "bounded")
    return result


def exhaustive(engine, model, shortest):
    job = LocalJob(model, [NAME], shortest, Budget())
    engine.run(job)
    return job.results[NAME]


def check(model, most):
    least = least_counterexample(model.machine(), most)
    assert size_of(bounded(model, most, Method(shortest=True))) == least
    explicit_size = size_of(exhaustive(explicit, model, shortest=True))
    assert explicit_size == least or (least is None and explicit_size > most)
    if (found := exhaustive(bdd, model, shortest=False)).verdict == "violated":
        found = bmc.shortest(model, model.machine(), found, Budget())
    assert size_of(found) == explicit_size
    for result in (exhaustive(explicit, model, shortest=False), bounded(model, explicit_size or 0, Method())):
        assert (result.verdict == "violated") == (explicit_size is not None)
    return least


@pytest.mark.parametrize(("make", "most", "cases"), [(ring_model, 5, 120), (any_model, 2, 40)])
def test_every_engine_finds_the_least_lasso(make, most, cases):
    sizes = Counter(check(make(seed), most) for seed in range(cases))
    assert set(sizes) == {None, *range(most + 1)}


def test_a_large_claim_is_followed_lap_by_lap(monkeypatch):
    monkeypatch.setattr(claims, "MAX_TIGHT_SIZE", 0)
    found = 0
    for model in map(ring_model, range(0, 150, 3)):
        if (least := size_of(exhaustive(explicit, model, shortest=True))) is not None:
            found += 1
            assert bounded(model, least, Method()).verdict == "violated"
    assert found > 10
    [result] = bmc.search(model, model.machine(), [NAME], 3, Method(shortest=True), Budget())
    assert (result.verdict, "too large" in result.reason) == ("unknown", True)
