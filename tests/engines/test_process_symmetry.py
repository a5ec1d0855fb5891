"""Which Promela processes the search in machine code takes to be interchangeable, and what it then stores."""

import re

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.limits import Limits
from verifier.engines.enumeration.engine import run
from verifier.engines.enumeration.tuning import EnumerationTuning
from verifier.engines.job import Job

AT_ONCE = EnumerationTuning(seek_after=0, seek_seconds=0)
FLAGS = "bit a[4]; byte n; active [4] proctype P() { do :: a[_pid] = 1 - a[_pid] od }\n"
WATCHED = FLAGS + "active proctype Q() { byte i; do :: %s; assert(n < 5) od }"
LOCK = """byte owner = 255, inside;
    proctype P(byte me) {
      do :: atomic { owner == 255 -> owner = me };
         inside++; assert(inside == 1 && owner == me); inside--; owner = 255 od
    }
    init { atomic { run P(3); run P(4); run P(5) } }"""
COUNTING = "byte n; active proctype Q() { %s } active [3] proctype P() { n++; n++ }"


def checked(path, names=("assertions", "deadlock"), tuning=AT_ONCE, fair=False, **options):
    job = Job(api.load(path, fair=fair), list(names), Limits(AMPLE, 1, tunings=[tuning]).budget(), **options)
    run(job)
    return job


def groups(job):
    return re.findall(r"the processes \{(.*?)\}", " ".join(job.notes))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (LOCK, ["1, 2, 3"]),
        (WATCHED % "n = a[0] + a[1] + a[2] + a[3]", ["0, 1, 2, 3"]),
        (WATCHED % "n = a[0]", ["1, 2, 3"]),
        (WATCHED % "n = a[0] + a[2]", ["0, 2", "1, 3"]),
        (WATCHED % "atomic { n = 0; for (i : 0 .. 3) { if :: a[i] -> n++ :: else fi } }", ["0, 1, 2, 3"]),
        (WATCHED % "n = 0; for (i : 0 .. 3) { if :: a[i] -> n++ :: else fi }", []),
        (COUNTING % "_nr_pr == 1 -> assert(n == 6)", ["1, 2, 3"]),
        (COUNTING % "do :: _nr_pr <= 3 -> assert(n >= 2) od", []),
        ("bit a[2]; active proctype A() { a[0] = 1; a[1] } active proctype B() { a[1] = 1; a[0] }", ["0, 1"]),
    ],
    ids=["parameters", "a sum", "one apart", "two groups", "a sweep", "a loop", "all gone", "one gone", "copies"],
)
def test_the_groups_are_found(write_pml, text, wanted):
    job = checked(write_pml(text))
    assert [each.verdict.value for each in job.results.values()] == ["holds", "holds"]
    assert groups(job) == wanted


def test_one_state_of_each_orbit_is_stored(write_pml):
    path, names = write_pml(FLAGS), ["a[0] + a[1] + a[2] + a[3] < 5"]
    job = checked(path, names)
    assert "searched 5 states" in job.notes[0]
    assert job.budget.statistics.own.counts["permutations"] == 24  # so that the portfolio does not think it far behind
    assert groups(checked(path, names, EnumerationTuning())) == []  # a short search does not look
    assert groups(checked(path, names, shortest=True)) == []
    assert checked(path, []).states == 16


def test_a_property_that_names_a_process_is_refuted(write_pml):
    job = checked(write_pml(FLAGS), ["!a[3] || a[0] + a[1] + a[2]", "a[0] + a[1] + a[2] + a[3] < 5"])
    assert [each.verdict.value for each in job.results.values()] == ["violated", "holds"]


@pytest.mark.parametrize(
    ("formula", "fair", "verdict", "wanted"),
    [
        ("[] <> (inside == 0)", False, "holds", ["1, 2, 3"]),
        ("[] <> (inside == 0)", True, "holds", []),
        ("<> [] (inside == 0)", False, "violated", []),
    ],
)
def test_liveness_is_proved_under_symmetry_without_fairness(write_pml, formula, fair, verdict, wanted):
    job = checked(write_pml(LOCK), [formula], fair=fair)
    assert (job.results[formula].verdict.value, groups(job)) == (verdict, wanted)


def test_a_formula_that_counts_steps_can_see_a_removal(write_pml):
    path = write_pml("byte n; active [2] proctype P() { n++; n++ }")
    assert [groups(checked(path, [each])) for each in ("<> (n == 4)", "X <> (n == 4)")] == [["0, 1"], []]


def test_symmetry_is_sought_once_liveness_is_refuted(write_pml):
    text = "byte n[3]; active [3] proctype P() { do :: n[_pid] = (n[_pid] + 1) % 20 od } ltl soon { <> n[0] }"
    job = checked(write_pml(text), ["soon", "deadlock"], AT_ONCE._replace(first_look=1, look_growth=2, narrow_level=0))
    assert [each.verdict.value for each in job.results.values()] == ["violated", "holds"]
    assert groups(job) == ["0, 1, 2"]


def test_an_end_of_a_channel_is_shared_with_the_images_of_its_user(write_pml):
    """Every stored state gives the lock to process 0, so only its images show that another sends too."""
    text = """chan c = [1] of { bit }; bit lock, x;
        active [2] proctype P() { do :: atomic { !lock -> lock = 1 }; x = 1; x; c ! 1; c ? _; x = 0; lock = 0 od }"""
    job = checked(write_pml(text))
    assert (groups(job), job.budget.statistics.own.counts["restarts"]) == (["0, 1"], 1)
