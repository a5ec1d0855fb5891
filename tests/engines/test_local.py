"""Local invariants: what the search proves is so, whatever its samples, and IC3 checks and words it like its own."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from tests.engines.test_ic3 import MODELS, assert_round_trip
from tests.passes import systems
from verifier import api
from verifier.core.errors import InternalFault
from verifier.core.limits import Budget
from verifier.core.regions import inside
from verifier.core.results import Verdict
from verifier.core.system import Command, Stuttering, System
from verifier.core.terms import Terms
from verifier.core.walk import Evaluation
from verifier.engines.ic3 import engine
from verifier.engines.ic3.invariant import Recheck
from verifier.engines.ic3.tuning import Ic3Tuning
from verifier.engines.job import Job
from verifier.engines.local import queries, search
from verifier.engines.local.search import LocalSearch
from verifier.engines.local.tuning import LocalTuning

CASES = 40
# After one turn, IC3 gets only what the local search gives up.
FIRST = Ic3Tuning(local_delay=0, local_start=0, turn_seconds=1e-4, local_share=10**9)
# With next to no samples, most guesses are false and have to be refuted.
RASH = LocalTuning(starts=1, first_rounds=1, later_rounds=1, restarts=0, kept_of_round=1, few_values=3)


def counting_system(rng):
    """Processes that walk around a few places, and count their comings and goings in shared variables."""
    t = Terms()
    places = [t.int_var(f"pc{each}", 0, 2) for each in range(3)]
    counters = [t.int_var("a", 0, 3), t.int_var("b", -1, 2)]
    steps = [(rng.choice(counters), rng.choice([-1, 1, 1]), rng.choice(counters), rng.randint(0, 3)) for _ in range(3)]
    commands = []
    for pc in places:
        for at, (changed, change, tested, bound) in enumerate(steps):
            value = t.add(changed, t.integer(change))
            guard = t.and_(t.eq(pc, t.integer(at)), t.le(tested, t.integer(bound)))
            overflow = t.and_(guard, t.not_(t.within(value, changed.lo, changed.hi)))
            updates = {pc: t.integer((at + 1) % 3), changed: value}
            commands.append(Command(f"s{at}", None, (), guard, updates, t.false, overflow, group=pc.name))
    variables = (*places, *counters)
    primed = {each: t.var_like(each, f"{each.name}'") for each in variables}
    initial = t.all(t.eq(each, t.integer(0)) for each in variables)
    return System(t, variables, primed, initial, tuple(commands), t.false, t.true, t.true, t.true, Stuttering.ALWAYS)


@cache
def case(seed):
    """A system, and some bad regions, each with whether it is reachable."""
    rng = Random(seed)
    system = counting_system(rng) if seed % 2 else systems.random_system(rng, size=6)
    t, reachable = system.terms, [dict(each) for each in systems.state_graph(system)]
    bad = [
        t.all(
            t.eq(each, t.constant_like(each, rng.randint(each.lo, each.hi))) for each in rng.sample(system.variables, 3)
        )
        for _ in range(3)
    ]
    return system, [(each, any(Evaluation(state)(each) for state in reachable)) for each in bad]


def outcome(searching, bad):
    while True:
        work = searching.advance([bad])
        try:
            while True:
                next(work)
        except StopIteration as end:
            if end.value is not True:
                return end.value


def proofs(seed):
    """The regions of each proof, after a test that it is one, and that only reachable states are given up."""
    system, targets = case(seed)
    tuning = RASH if seed % 4 < 2 else LocalTuning(first_rounds=6, restarts=0, later_rounds=2)
    searching, recheck = LocalSearch(system, True, Budget(tunings=[tuning])), Recheck(system, Budget())
    for bad, is_reachable in targets:
        if (regions := outcome(searching, bad)) is False:
            assert is_reachable or not systems.initial_states(system)
        else:
            recheck.invariant([system.terms.not_(inside(system.terms, each)) for each in regions], [bad])
            assert not is_reachable
            yield from regions


def test_exactly_the_unreachable_states_are_proved_so():
    regions = [region for seed in range(CASES) for region in proofs(seed)]
    assert len(regions) > CASES
    assert any(term.args for region in regions for term in region)


def skip_a_writer(monkeypatch):
    lemma = search._Lemma
    monkeypatch.setattr(search, "_Lemma", lambda *parts: replace(each := lemma(*parts), writers=each.writers[1:]))


def lose_a_reason(monkeypatch):
    core = queries.Solver.core
    monkeypatch.setattr(queries.Solver, "core", lambda self: core(self)[1:])


@pytest.mark.parametrize("plant", [skip_a_writer, lose_a_reason])
def test_a_planted_fault_is_caught_by_the_recheck(monkeypatch, plant):
    plant(monkeypatch)
    with pytest.raises(InternalFault, match="proof is wrong"):
        [region for seed in range(CASES) for region in proofs(seed)]


VOTING = """
byte missing = 5; bool voted[5]
active [5] proctype voter() { atomic { voted[_pid] = true; missing-- } }
active proctype chair() { missing == 0 -> assert(voted[0] && voted[1] && voted[2] && voted[3] && voted[4]) }
"""


def decide(model, name, *tunings, is_raced=False):
    job = Job(model, [name], Budget(tunings=[FIRST, *tunings]), certify=True)
    job.shared = job.compiled() if is_raced else None
    engine.run(job)
    return job.results[name], job.budget.statistics.own.counts


def test_a_count_takes_the_place_of_a_lemma_for_each_subset(write_pml):
    model = api.load(write_pml(VOTING))
    result, counts = decide(model, "assertions", is_raced=True)
    _, without = decide(model, "assertions", LocalTuning(fits_counts=False), is_raced=True)
    assert (result.verdict, result.invariant) == (Verdict.HOLDS, "")
    assert counts["guesses"] < without["guesses"] / 2


def test_a_count_that_is_too_hard_is_given_up(write_pml, monkeypatch):
    attempt, is_stalled = queries.Solver.attempt, iter([False, True, True] * 10**4)
    monkeypatch.setattr(queries.Solver, "attempt", lambda *given: None if next(is_stalled) else attempt(*given))
    result, counts = decide(api.load(write_pml(VOTING)), "assertions", LocalTuning(patience=1), is_raced=True)
    assert result.verdict is Verdict.HOLDS
    assert counts["counts given up"]


def test_alone_ic3_still_prints_an_invariant_where_the_first_proof_counted(write_pml):
    model = api.load(write_pml(VOTING))
    found, implied = api.induct(model, decide(model, "assertions")[0].invariant, ["assertions"]).results
    assert (found.verdict, found.k, implied.verdict) == (Verdict.HOLDS, 1, Verdict.HOLDS)


@pytest.mark.parametrize("name", ["sets and model values", "a queue of records", "counters under a constraint"])
def test_induction_accepts_the_printed_invariant(write_tla, name):
    body, settings = MODELS[name]
    model = api.load(write_tla(body, f"INIT Init NEXT Next {settings}"))
    result, counts = decide(model, "Safe")
    assert counts["guesses"]
    assert_round_trip(model, result)


def test_a_violation_is_left_to_ic3(write_pml):
    result, counts = decide(api.load(write_pml(VOTING.replace("missing == 0", "missing == 1"))), "assertions")
    assert (result.verdict, bool(counts["samples"])) == (Verdict.VIOLATED, True)
