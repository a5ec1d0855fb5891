"""Who gets the cores, with no process and no clock."""

from collections import Counter
from dataclasses import dataclass, replace

import pytest

from verifier.portfolio.lineup import COMPILER, ENTRIES, Entry
from verifier.portfolio.weights import Standing, head_starts, weights
from verifier.workers.sharing import Sharing

ENTRY = {entry.name: entry for entry in (*ENTRIES, COMPILER)}
SEARCHING = {"seconds": 2.0, "states": 100_000, "depth": 20}


@dataclass(eq=False)
class Stub:
    weight: float
    wanted_cores: int = 1
    head_start: float = 0
    seconds: float = 0


def shares(workers, cores=2, turns=1000, sharing=None):
    sharing, had = sharing or Sharing(cores), Counter()
    for _ in range(turns):
        dealt = sharing.deal(workers, 1)
        assert dealt.total() == min(cores, sum(worker.wanted_cores for worker in workers))
        assert all(dealt[worker] <= worker.wanted_cores for worker in workers)
        sharing.settle(1)
        had += dealt
    return [had[worker] / turns for worker in workers]


@pytest.mark.parametrize(
    ("workers", "expected"),
    [
        ([Stub(18, 2), Stub(1), Stub(1)], [1.8, 0.1, 0.1]),
        ([Stub(18), Stub(3), Stub(1)], [1, 0.75, 0.25]),
        ([Stub(1), Stub(9, 0)], [1, 0]),
        ([Stub(9, 2), Stub(1, head_start=1)], [1, 1]),
    ],
)
def test_cores_follow_the_weights_as_far_as_they_can_be_used(workers, expected):
    assert shares(workers) == pytest.approx(expected, abs=0.01)


def test_a_change_of_weight_takes_effect_at_once():
    sharing, workers = Sharing(2), [Stub(1000), Stub(1), Stub(1)]
    shares(workers, sharing=sharing)
    workers[0].weight = 0.01
    assert shares(workers, turns=20, sharing=sharing)[0] <= 0.1


def cores(at=1.0, without=(), **changes):
    """Each engine's share of two cores at that time in a race."""
    entries = [entry for entry in ENTRIES if entry.name not in without]
    standings = [replace(Standing(each, 0.5 + 20 * each.trial, 0.1), **changes.get(each.name, {})) for each in entries]
    found = weights(standings, at)
    workers = [Stub(weight, 2 if each.has_threads else 1) for each, weight in zip(entries, found, strict=True)]
    return dict(zip((each.name for each in entries), shares(workers, turns=5000), strict=True))


def test_enumeration_gets_most_at_first_and_none_starves():
    early, late = cores(enumeration=SEARCHING), cores(60, enumeration=SEARCHING)
    assert early["enumeration"] > 1.7
    assert 1 < late["enumeration"] < early["enumeration"]
    assert all(early.values())


@pytest.mark.parametrize(("promise", "expected"), [(1000, [0.5, 0.3]), (0.1, [0, 0])])
def test_no_head_start_holds_up_a_search_that_is_about_to_end(promise, expected):
    assert head_starts([Standing(ENTRY["enumeration"], promise=promise), Standing(ENTRY["bdd"])]) == expected


def test_a_promise_to_finish_soon_earns_time():
    assert cores(60, enumeration=SEARCHING | {"promise": 1})["enumeration"] > 1.8
    assert cores(60, enumeration=SEARCHING | {"promise": 1000}) == cores(60, enumeration=SEARCHING)


@pytest.mark.parametrize(
    "changes",
    [
        {"enumeration": SEARCHING, "bdd": {"states": 10**6}},
        {"enumeration": SEARCHING | {"depth": 3}},
        {"enumeration": {"seconds": 2.0}},
        {"enumeration": {"seconds": 2.0, "compiling": 2.0}},
        {"without": ["enumeration"]},
    ],
    ids=[
        "it is ahead",
        "the states explode",
        "the initial states never end",
        "enumeration compiles",
        "it has given up",
    ],
)
def test_bdds_keep_a_core_while_they_are_the_best_bet(changes):
    assert cores(**changes)["bdd"] > 0.99


def test_compiling_loses_time_and_a_verdict_earns_it():
    def of_ic3(**changes):
        return cores(enumeration=SEARCHING, ic3=changes)["ic3"]

    assert 0 < of_ic3(compiling=100) < of_ic3(compiling=1) < of_ic3() < of_ic3(since_verdict=0)


def test_explicit_search_steps_in_when_enumeration_gives_up():
    assert cores(without=["enumeration"])["explicit"] > 10 * cores(enumeration=SEARCHING)["explicit"]


@pytest.mark.parametrize("name", ["ic3", "induction"])
def test_a_prover_has_a_trial_that_fades(name):
    def share(searching=SEARCHING, **changes):
        return cores(enumeration=searching, **{name: {"seconds": 0.1} | changes})[name]

    assert share() > 0.5 > share(seconds=1) > share(seconds=10)
    assert max(share(can_finish=False), share(SEARCHING | {"promise": 0.1})) < 0.1


def test_enumeration_waits_while_it_lists_initial_states_without_end():
    listing = Standing(ENTRY["enumeration"], 1.0)
    assert weights([listing, Standing(ENTRY["bdd"], 1.0, states=1e16)], 1)[0] == 0 < weights([listing], 1)[0]


def test_enumeration_waits_until_the_race_is_long_enough_for_it_to_catch_up():
    standings = [Standing(ENTRY["enumeration"], 2.0, states=2e6, depth=20), Standing(ENTRY["bdd"], 2.0, states=2e8)]
    assert weights(standings, 3)[0] == 0 < weights(standings, 30)[0]


def test_trials_leave_a_core_to_a_search_that_is_ahead_by_its_symmetry():
    fresh = {"seconds": 0.1}
    found = cores(
        enumeration=SEARCHING | {"permutations": 24}, bdd=fresh | {"states": 10**6}, ic3=fresh, induction=fresh
    )
    assert found["enumeration"] > 0.99


def test_enumeration_makes_way_once_it_is_far_behind():
    assert cores(enumeration=SEARCHING, bdd={"states": 10**9})["enumeration"] < 0.1


def attempts(engine, seconds, timeout=1000, had=0.0):
    """Whether each of two attempts may run beside the engine."""
    entry = Entry("attempt", delay=2, lasts=3)
    return [bool(each) for each in weights([Standing(entry, had), Standing(entry), engine], seconds, timeout)[:2]]


def test_an_attempt_waits_for_its_delay_and_for_the_one_before():
    bdd = Standing(ENTRY["bdd"], 1)
    assert attempts(bdd, 1.9) == [False, False]
    assert attempts(bdd, 2) == [True, False]


def test_an_attempt_waits_long_for_a_hopeful_enumeration_but_is_not_stopped_by_it():
    hopeful = Standing(ENTRY["enumeration"], **SEARCHING)
    assert attempts(hopeful, 10) == [False, False]
    assert attempts(hopeful, 30) == attempts(hopeful, 10, timeout=15) == attempts(hopeful, 10, had=1) == [True, False]
    assert attempts(replace(hopeful, promise=5), 30) == [False, False]
