"""The bundled two-phase commit and the model that it follows, in SPIN and in `verify bmc`."""

import json

import pytest

from tests.clock import AMPLE
from verifier.api.bundled import find_bundled

CAROUSEL = find_bundled("carousel")
PROPERTIES = [
    "assertions",
    "deadlock",
    "client_Committed_Co",
    "client_Committed_P0_involved",
    "client_Committed_P0_not_involved",
    "client_Aborted_P0_involved",
    "P0_committed",
]
# Besides `deadlock`, which a lost request breaks in all of them.
BROKEN = {
    None: set(),
    "two-crashes": {"client_Committed_P0_involved", "client_Aborted_P0_involved"},
    "amnesia": {"client_Committed_P0_involved", "client_Aborted_P0_involved"},
    "ignore-no-vote": {"assertions", "client_Committed_P0_involved"},
    "eager-client": {"client_Committed_Co", "client_Committed_P0_involved"},
    "unilateral-commit": {"client_Aborted_P0_involved", "P0_committed"},
    "lost-roster": {"client_Committed_P0_involved", "client_Committed_P0_not_involved", "client_Aborted_P0_involved"},
}
each_variant = pytest.mark.parametrize("variant", BROKEN)


def expected(variant):
    return {name: "violated" if name in {"deadlock", *BROKEN[variant]} else "holds" for name in PROPERTIES}


def only(names):
    return [f"-p{name}" for name in sorted(names)]


def test_every_variant_is_listed(verify):
    assert set(CAROUSEL.variants) == set(BROKEN) - {None}
    assert all(name in verify("models").out for name in ["carousel", "lost-roster"])


@each_variant
def test_spin_breaks_what_each_fault_should(spin, variant):
    chosen = CAROUSEL.variants.get(variant, CAROUSEL.original)
    assert spin(chosen.file, defines={**chosen.defines, "N": 2}) == expected(variant)


@each_variant
def test_bmc_breaks_the_same_and_nothing_else(verify, variant):
    command = ["bmc", "carousel", "--n", 2, "--json", *(["--variant", variant] if variant else [])]
    broken = {"deadlock", *BROKEN[variant]}
    run = verify(*command, *only(broken), "--timeout", AMPLE)
    assert (run.code, run.verdicts) == (1, dict.fromkeys(broken, "violated"))
    assert all(result["checked_by"] for result in run.results)
    intact = set(PROPERTIES) - broken
    run = verify(*command, *only(intact), "--depth", 3)
    assert (run.code, run.verdicts) == (0, dict.fromkeys(intact, "bounded"))


@each_variant
def test_bmc_finds_the_recorded_violations_in_the_original(verify, corpus, variant):
    cases = json.loads((corpus / "reference" / "cases.json").read_text())
    case = next(case for case in cases if case["id"] == f"reference/carousel/{variant or 'original'}")
    assert case["expect"] == expected(variant)
    # Showing that the others have no counterexample to any useful depth would take far longer.
    broken = BROKEN[variant] or {"deadlock"}
    run = verify(
        "bmc", corpus / "reference" / case["model"], "-DPARTICIPANT_NUM=1", *only(broken), "--timeout", AMPLE, "--json"
    )
    assert run.verdicts == dict.fromkeys(broken, "violated")


def test_a_trace_shows_the_decision_being_lost(verify):
    run = verify("bmc", "carousel", "--variant", "two-crashes", "--n", 1, "-p", "client_Aborted_P0_involved")
    assert run.code == 1
    for word in ["Coordinator", "Crash", "carousel.pml", "decision[0]", "Down", "Aborted"]:
        assert word in run.out
