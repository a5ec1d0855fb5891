"""Integers without bounds, in a bounded search, an induction and a refinement."""

import pytest

from verifier import api
from verifier.core.errors import InputError

# Tellers lend and take back coins. An auditor goes from one to the next, and adds up what they have lent.
BANK = r"""EXTENDS Integers, Functions
CONSTANTS N, Careless
VARIABLES lent, held, at, seen
Teller == 1..N
Sum(f, S) == FoldFunctionOnSet(+, 0, f, S)
Init == lent = [t \in Teller |-> 0] /\ held = 0 /\ at = 0 /\ seen = 0
Move(t, coins) ==
    /\ held + coins >= 0 /\ held' = held + coins
    /\ lent' = [lent EXCEPT ![t] = @ + coins]
    /\ seen' = IF t < at \/ (t = at /\ ~Careless) THEN seen + coins ELSE seen
    /\ UNCHANGED at
Audit == at < N /\ at' = at + 1 /\ seen' = seen + lent[at + 1] /\ UNCHANGED <<lent, held>>
Next == Audit \/ \E t \in Teller : Move(t, 1) \/ Move(t, -1)
Inv == /\ lent \in [Teller -> Int] /\ held \in Nat /\ at \in 0..N /\ seen \in Int
       /\ held = Sum(lent, Teller)
       /\ seen = Sum(lent, {t \in Teller : t <= at})
Balanced == at = N => seen = held
Total == Sum(lent, Teller)
ByOnes == Total = 0 /\ [][Total' \in {Total - 1, Total + 1} /\ Total' >= 0]_Total
Upwards == Total = 0 /\ [][Total' = Total + 1]_Total
Small == held <= 2 /\ \A t \in Teller : lent[t] \in -2..2
Still == at' = at"""
CONFIG = "INIT Init\nNEXT Next\n"


def bank(write_tla, n, config="", careless="FALSE", **options):
    return api.load(write_tla(BANK, CONFIG + config), n=n, defines={"Careless": careless}, **options)


def verdicts(report):
    return [result.verdict for result in report.results]


@pytest.mark.parametrize("n", [3, 20])
def test_an_invariant_about_sums_is_proved(write_tla, n):
    assert verdicts(api.induct(bank(write_tla, n), "Inv", ["Balanced"])) == ["holds", "holds"]


@pytest.mark.parametrize("n", [3, 20])
def test_a_wrong_sum_is_not_inductive(write_tla, n):
    invariant, balanced = api.induct(bank(write_tla, n, careless="TRUE"), "Inv", ["Balanced"]).results
    assert invariant.verdict == "not-inductive"
    assert {each.action for each in invariant.obligations if each.status == "failed"} == {"Move"}
    assert balanced.verdict != "holds"


@pytest.mark.parametrize(("target", "verdict"), [("ByOnes", "holds"), ("Upwards", "violated")])
def test_steps_are_refined(write_tla, target, verdict):
    assert verdicts(api.refine(bank(write_tla, 6), target, using="Inv")) == [verdict, "holds"]


def test_constraints_can_be_set_aside(write_tla):
    config = "CONSTRAINT Small\nACTION_CONSTRAINT Still\n"
    within = api.check(bank(write_tla, 2, config), ["held < 5", "at < 2"], engine="bdd")
    assert verdicts(within) == ["holds", "holds"]
    assert within.results[0].restricted_by == ("CONSTRAINT Small", "ACTION_CONSTRAINT Still")
    beyond = api.bmc(bank(write_tla, 2, config, constraints=False), ["held < 5", "at < 2"], depth=6)
    assert [(result.verdict, result.restricted_by) for result in beyond.results] == [("violated", ())] * 2
    assert "CONSTRAINT Small is not used" in beyond.notes


def test_promela_has_no_constraints_to_set_aside(write_pml):
    with pytest.raises(InputError, match="--no-constraint is for TLA"):
        api.load(write_pml("init { skip }"), constraints=False)
