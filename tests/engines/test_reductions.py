"""What the search in machine code says of symmetry and VIEW, and what it leaves out of a Promela model."""

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.limits import Limits
from verifier.engines.enumeration.engine import run
from verifier.engines.job import Job

HOLDERS = r"""EXTENDS Integers, FiniteSets, TLC
    CONSTANTS P, Last
    VARIABLES held, count
    Init == held = {} /\ count = 0
    Next == \E p \in P \ held : held' = held \cup {p} /\ count' = count + 1
    Group == Permutations(P)
    Seen == held
    Small == Cardinality(held) <= 3
    Chosen == held = {} \/ (CHOOSE p \in held : TRUE) \in P
    Named == held # {Last} \/ Cardinality(held) = 1
    NotLast == held # {Last}
    NotChosen == held # P \ {CHOOSE p \in P : TRUE}
    Counted == count <= 3"""
CONFIG = "CONSTANTS P = {a, b, c} Last = c INIT Init NEXT Next "


def checked(path, name, **options):
    job = Job(api.load(path, **options), [name], Limits(AMPLE, 1).budget())
    run(job)
    return job


@pytest.mark.parametrize(
    ("config", "name", "note"),
    [
        ("", "Small", "searched 4 states with the symmetry of {a, b, c}, proved sound here"),
        ("", "Named", "searched 6 states with the symmetry of {a, b}, proved sound here"),
        ("SYMMETRY Group", "Small", "searched 4 states with SYMMETRY Group, proved sound here"),
        ("SYMMETRY Group", "Chosen", "searched 4 states with SYMMETRY Group, proved sound here"),
        ("SYMMETRY Group", "Named", "That is no proof, since SYMMETRY Group could not be proved sound"),
        ("SYMMETRY Group VIEW Seen", "Small", "searched 4 states with SYMMETRY Group and VIEW Seen, proved sound here"),
        ("VIEW Seen", "Counted", "That is no proof, since VIEW Seen could not be proved sound"),
    ],
)
def test_a_note_says_what_was_proved(write_tla, config, name, note):
    job = checked(write_tla(HOLDERS, CONFIG + config), name)
    assert (job.results[name].verdict.value, job.results[name].is_on_trust) == ("holds", False)
    assert note in job.notes[0]


@pytest.mark.parametrize("name", ["NotLast", "NotChosen"])
def test_an_unsound_symmetry_hides_a_violation_only_on_trust(write_tla, name):
    path = write_tla(HOLDERS, CONFIG + "SYMMETRY Group")
    assert checked(path, name).results[name].verdict.value == "violated"
    trusting = checked(path, name, trust_reductions=True)
    assert (trusting.results[name].verdict.value, trusting.results[name].is_on_trust) == ("holds", True)
    assert trusting.notes == ["enumeration searched 4 states with SYMMETRY Group, on trust"]


TALLY = r"""EXTENDS Integers
    VARIABLES x, laps
    Init == x = 0 /\ laps = 0
    Next == x' = 1 - x /\ laps' = laps + x
    Seen == x
    Bit == x \in 0..1
    Brief == laps < 2"""


def test_a_proved_view_makes_an_endless_model_finite(write_tla):
    job = checked(write_tla(TALLY, "INIT Init NEXT Next VIEW Seen"), "Bit")
    assert job.results["Bit"].verdict.value == "holds"
    assert job.notes == ["enumeration searched 2 states with VIEW Seen, proved sound here"]


def test_an_unsound_view_hides_a_violation_only_on_trust(write_tla):
    path = write_tla(TALLY, "INIT Init NEXT Next VIEW Seen")
    assert checked(path, "Brief").results["Brief"].verdict.value == "violated"
    result = checked(path, "Brief", trust_reductions=True).results["Brief"]
    assert (result.verdict.value, result.is_on_trust) == ("holds", True)


def test_a_view_is_not_proved_past_what_only_the_interpreter_evaluates(write_tla, monkeypatch):
    monkeypatch.setattr("verifier.tla.native.calls._MOST_COPIES", 0)
    text = r"""EXTENDS Integers
        VARIABLES x, steps
        RECURSIVE Later(_)
        Later(n) == IF n = 0 THEN steps ELSE Later(n - 1)
        Init == x = 0 /\ steps = 0
        Next == x' = (IF Later(1) = 3 THEN 1 ELSE 0) /\ steps' = steps + 1
        Zero == x = 0
        Seen == x"""
    path = write_tla(text, "INIT Init NEXT Next VIEW Seen")
    assert checked(path, "Zero").results["Zero"].verdict.value == "violated"


def test_states_are_counted_without_reductions(write_tla):
    model = api.load(write_tla(HOLDERS, CONFIG + "SYMMETRY Group VIEW Seen"))
    assert api.states(model, engine="enumeration").states == 8


@pytest.mark.parametrize(
    ("text", "most"),
    [
        (
            "byte g; active [4] proctype P() { byte t; do :: t < 200 -> t++ :: else -> break od; g++; assert(g) }",
            400,
        ),
        ("int log; bit b; active proctype P() { do :: b = 1 - b; log++; assert(b < 2) od }", 6),
        ("bit g; active [2] proctype P() { int t; do :: g = 1 - g; t = t + g; assert(g < 2) od }", 20),
    ],
    ids=["private steps", "a global that is never read", "a local that is never read"],
)
def test_promela_leaves_out_what_cannot_matter(write_pml, text, most):
    job = checked(write_pml(text), "assertions")
    assert job.results["assertions"].verdict.value == "holds"
    assert 0 < job.budget.statistics.own.counts["states"] <= most
