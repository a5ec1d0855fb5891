"""No option drops an earlier value in silence."""

import pytest

PAIR = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = 1 - x\nSpec == Init /\\ [][Next]_x"


def test_invariants_are_conjoined(verify, write_tla):
    model = write_tla(PAIR)
    run = verify("induct", model, "--inv", "x = 0 \\* false", "--inv", "x \\in 0..1", "--json")
    assert (run.code, run.results[0]["verdict"]) == (3, "not-inductive")
    run = verify("refine", model, "--to", "Spec", "--using", "x = 0", "--using", "x \\in 0..1", "--json")
    assert run.verdicts["(x = 0) /\\ (x \\in 0..1)"] == "unknown"


@pytest.mark.parametrize(
    ("command", "option"), [("check", "--spec"), ("check", "--config"), ("bmc", "--depth"), ("refine", "--to")]
)
def test_two_values_for_what_is_asked_are_refused(verify, command, option):
    run = verify(command, "ewd840", option, 1, f"{option}=2")
    assert run.code == 2 and f"{option} is given more than once, as 1 and as 2" in run.err


def test_the_last_limit_wins_and_says_so(verify, write_tla):
    run = verify("states", write_tla(PAIR), "--timeout", 1e-9, "--timeout", 99, "--spec", "Spec", "--spec", "Spec")
    assert run.code == 0 and "99 is used" in run.err
