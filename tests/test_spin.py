"""The oracle itself: what it reads from SPIN must be SPIN's verdict."""

import pytest

from benchmarks.peers.spin import SpinError


def test_a_failing_assertion_does_not_change_other_verdicts(spin, write_pml):
    model = write_pml("byte x; init { assert(false); x = 1 }\nltl rises { <> (x == 1) }\nltl { [] (x == 0) }")
    assert spin(model) == {"assertions": "violated", "deadlock": "holds", "rises": "holds", "ltl_0": "violated"}


def test_fairness(spin, write_pml):
    model = write_pml("""
        bit x, done;
        active proctype Busy() { do :: x = !x od }
        active proctype Late() { done = 1 }
        ltl finishes { <> done }
    """)
    assert [spin(model, ["finishes"], fair=fair)["finishes"] for fair in (False, True)] == ["violated", "holds"]


def test_a_bad_index_leaves_the_rest_undecided(spin, write_pml):
    assert spin(write_pml("byte a[2], i = 2; init { a[i] = 1 }"), reduce=False) == {"assertions": "violated"}


def test_a_rejected_model_has_no_verdict(spin, write_pml):
    with pytest.raises(SpinError, match="undeclared"):
        spin(write_pml("init { x = 1 }"))


def test_xr_and_xs_are_checked_without_the_reduction_and_apart_from_assertions(spin, write_pml):
    model = write_pml("chan c = [1] of { bit }; active proctype P() { xr c; c!1 } active proctype Q() { c?1 }")
    assert spin(model, ["assertions", "xr-xs"], reduce=False) == {"assertions": "holds", "xr-xs": "violated"}


def test_a_search_that_is_cut_short_proves_nothing(spin, write_pml):
    model = write_pml("init { atomic { do :: true -> skip od } }")
    assert spin(model, ["assertions"], depth=100) == {"assertions": "unknown"}
