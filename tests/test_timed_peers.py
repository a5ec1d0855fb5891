"""The jobs that the benchmarks time give the right verdicts, and count no needless work."""

from math import inf

import pytest

from benchmarks.peers.spin import Pan
from benchmarks.peers.timed import TlcError, spin_verdicts, tlc_verdicts
from benchmarks.peers.tlc import check_timed
from benchmarks.runner import stopwatch

COUNTER = """
    EXTENDS Naturals
    VARIABLE x
    Spec == x = 0 /\\ [][x < 2 /\\ x' = x + 1]_x
    Small == x < 3
    Zero == x = 0
    Rises == <>(x = 2)
    Undefined == <<TRUE>>[x + 1]
"""


@pytest.fixture
def watch():
    with stopwatch(cap=inf) as watch:
        yield watch


def test_spin_finds_each_failure(spin, watch, write_pml):
    model = write_pml("byte x; init { assert(false); x = 1; false }\nltl rises { <> (x == 1) }\nltl zero { [] !x }")
    expected = {"assertions": "violated", "deadlock": "violated", "rises": "holds", "zero": "violated"}
    assert spin_verdicts(Pan(watch.folder, model, watch=watch), list(expected)) == expected


def test_a_safe_model_costs_one_build_and_its_last_search(spin, watch, write_pml):
    model = write_pml("byte x; init { do :: x < 100 -> x++ :: else -> break od }")
    pan = Pan(watch.folder, model, depths=(10, 1000), watch=watch)
    assert spin_verdicts(pan, ["assertions", "deadlock"]) == {"assertions": "holds", "deadlock": "holds"}
    assert len(watch.costs) == len(["spin", "gcc", "pan"])


def test_tlc_runs_again_after_each_failure(tlc, watch, write_tla):
    config = "SPECIFICATION Spec\nINVARIANTS Small Zero\nPROPERTY Rises\n"
    expected = {"Small": "holds", "Zero": "violated", "Rises": "violated", "deadlock": "violated"}
    assert tlc_verdicts(watch, write_tla(COUNTER), config, list(expected)) == expected
    assert len(watch.costs) == 4


def test_an_error_in_tlc_is_no_verdict(tlc, watch, write_tla):
    with pytest.raises(TlcError, match="no verdict"):
        tlc_verdicts(watch, write_tla(COUNTER), "SPECIFICATION Spec\nINVARIANT Undefined\n", ["Undefined"])


def test_a_timed_tlc_has_a_home_that_forbids_statistics(tlc, watch, write_tla, monkeypatch):
    monkeypatch.setenv("JDK_JAVA_OPTIONS", "-XshowSettings:properties")
    model = write_tla(COUNTER, "SPECIFICATION Spec\n")
    assert f"user.home = {watch.folder}\n" in check_timed(watch, model, model.with_suffix(".cfg")).output
    assert (watch.folder / ".tlaplus/esc.txt").read_text() == "NO_STATISTICS\n"
