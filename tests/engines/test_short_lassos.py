"""Depths and shortest counterexamples count the model's steps. The reference tries every short run and lasso."""

from collections import Counter

import pytest

from tests.engines.random_models import NAME, any_model, least_counterexample, ring_model
from verifier import api
from verifier.core.limits import Budget
from verifier.engines.bdd import engine as bdd
from verifier.engines.bmc import search as bmc
from verifier.engines.bmc.runs import Method
from verifier.engines.explicit import engine as explicit
from verifier.engines.explicit import shortest as shortest_search
from verifier.engines.job import NOT_SHORTEST, Job
from verifier.passes.ltl import never_claims as claims

FORK = r"""EXTENDS Naturals
VARIABLE x
Next == x' = (IF x = 5 THEN 1 ELSE x + 1) \/ (x = 0 /\ x' = 20) \/ (x = 21 /\ x' = 20)
Spec == x = 0 /\ [][x < 30 /\ Next]_x /\ WF_x(x < 30 /\ Next)"""


def size_of(result):
    return len(result.trace.states) - 1 if result.verdict == "violated" else None


def bounded(model, depth, method):
    [result] = bmc.Search(model, model.machine(), [NAME], method, Budget()).results(depth)
    assert result.verdict in ("violated", "bounded")
    return result


def exhaustive(engine, model, shortest):
    job = Job(model, [NAME], shortest=shortest)
    engine.run(job)
    return job.results[NAME]


def check(model, most):
    least = least_counterexample(model.machine(), most)
    assert size_of(bounded(model, most, Method(shortest=True))) == least
    explicit_size = size_of(exhaustive(explicit, model, shortest=True))
    assert explicit_size == least or (least is None and explicit_size > most)
    assert size_of(exhaustive(bdd, model, shortest=True)) == explicit_size
    for result in (exhaustive(explicit, model, shortest=False), bounded(model, explicit_size or 0, Method())):
        assert (result.verdict == "violated") == (explicit_size is not None)
    return least


@pytest.mark.parametrize(("make", "most", "cases"), [(ring_model, 5, 90), (any_model, 2, 40)])
def test_every_engine_finds_the_least_lasso(make, most, cases):
    sizes = Counter(check(make(seed), most) for seed in range(cases))
    assert set(sizes) == {None, *range(most + 1)}


@pytest.mark.parametrize(("eventually", "enumerated", "least"), [("x = 9", None, 0), ("x = 0", 1, 1)])
def test_a_failed_conjunct_waits_for_a_shorter_lasso_of_another(write_tla, eventually, enumerated, least):
    model = api.load(write_tla("VARIABLE x\nSpec == x = 0 /\\ [][x' = 1]_x"))
    names = [f"[](x = 0) /\\ <>({eventually})"]
    found = (api.check(model, names, engine=engine, shortest=True) for engine in ("enumeration", "explicit"))
    assert [size_of(report.results[0]) for report in found] == [enumerated, least]


def test_a_large_claim_is_followed_lap_by_lap(monkeypatch):
    monkeypatch.setattr(claims, "MAX_TIGHT_SIZE", 0)
    found = 0
    for model in map(ring_model, range(0, 150, 3)):
        if (least := size_of(exhaustive(explicit, model, shortest=True))) is not None:
            found += 1
            assert bounded(model, least, Method()).verdict == "violated"
    assert found > 10
    [result] = bmc.Search(model, model.machine(), [NAME], Method(shortest=True), Budget()).results(3)
    assert (result.verdict, "too large" in result.reason) == ("unknown", True)


@pytest.mark.parametrize("engine", ["explicit", "bdd", "bmc"])
@pytest.mark.parametrize(
    ("formula", "size"),
    [("[](x # 4) /\\ <>(x = 99)", 2), ("[](x # 1) /\\ <>(x = 99)", 1), ("<>(x = 20) /\\ <>(x = 1)", 2)],
)
def test_the_shortest_is_among_all_of_a_property_s_conjuncts(write_tla, engine, formula, size):
    [result] = api.check(api.load(write_tla(FORK)), [formula], engine, shortest=True).results
    assert size_of(result) == size


def test_a_counterexample_is_not_called_shortest_without_proof():
    model = next(each for each in map(ring_model, range(50)) if size_of(exhaustive(explicit, each, shortest=False)))
    result = bmc.shortest(model, model.machine(), exhaustive(explicit, model, shortest=False), Budget(deadline=0))
    assert (result.verdict, result.reason.startswith(NOT_SHORTEST)) == ("unknown", True)


def test_a_long_ring_is_not_walked_from_each_of_its_states(write_tla, monkeypatch):
    ring = "EXTENDS Naturals\nVARIABLE x\nNext == x' = (x + 1) % 250\nSpec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)"
    ways, extended = [], shortest_search._Search._extended
    monkeypatch.setattr(shortest_search._Search, "_extended", lambda self, way: ways.append(way) or extended(self, way))
    job = Job(api.load(write_tla(ring)), ["x = 249 ~> x = 250"], shortest=True)
    explicit.run(job)
    assert [size_of(result) for result in job.results.values()] == [249]
    assert 0 < len(ways) < 10 * 250


def test_each_statement_of_a_d_step_counts_under_provided(write_pml):
    text = "bit f; active proctype P() provided (!f) { if :: d_step { f = 1; assert(false) } :: assert(f) fi }"
    [result] = api.bmc(api.load(write_pml(text)), ["assertions"], depth=3, shortest=True).results
    assert len(result.trace.states) == 2
