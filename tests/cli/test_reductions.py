"""A VIEW that cannot be proved sound, with and without `--trust-reductions`."""

import pytest

# The view hides `y`, so a search with it takes every step that changes only `y` for one that it has seen.
HIDING = """
EXTENDS Naturals
VARIABLES x, y
Init == x = 0 /\\ y = 0
Count == y < 3 /\\ y' = y + 1 /\\ x' = x
Fire == y = 3 /\\ x' = 1 /\\ y' = y
Next == Count \\/ Fire
Calm == x = 0
Bit == x < 2
View == x
"""


@pytest.fixture
def hiding(write_tla):
    return write_tla(HIDING, "INIT Init NEXT Next INVARIANT Calm Bit VIEW View CHECK_DEADLOCK FALSE")


def test_a_clean_search_is_told_at_once_and_the_exact_one_follows(verify, hiding):
    run = verify("check", hiding, "--engine", "enumeration", "--json")
    assert run.verdicts == {"Calm": "violated", "Bit": "holds"}
    assert run.err.count("--trust-reductions") == 1
    assert "--trust-reductions" not in run.out
    assert "restricted_by" not in run.json


def test_a_verdict_on_trust_names_the_view(verify, hiding):
    run = verify("check", hiding, "--engine", "enumeration", "--trust-reductions", "--json")
    assert (run.code, run.verdicts) == (0, {"Calm": "holds", "Bit": "holds"})
    assert all("VIEW" in " ".join(each["restricted_by"]) for each in [run.json, *run.results])
    assert any("on trust" in note for note in run.json["notes"])


def test_an_unsound_view_is_no_fault_of_the_portfolio(verify, hiding):
    run = verify("check", hiding, "--trust-reductions", "--json")
    assert (run.code, run.verdicts["Calm"]) in [(0, "holds"), (1, "violated")]
