"""Integers without bounds, in a bounded search, an induction and a refinement."""

import pytest

from verifier import api
from verifier.core.errors import InputError
from verifier.core.model import Purpose
from verifier.core.system import Run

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


def counters(write_tla, step, initial="x = 0", config=""):
    body = f"EXTENDS Integers\nVARIABLES x, y\nInit == {initial} /\\ y = 0\nNext == y' = y + 1 /\\ {step}\nLow == x < 9"
    return api.load(write_tla(body, CONFIG + config))


@pytest.mark.parametrize(
    ("initial", "step", "goal"),
    [
        (r"x \in Int", "x' = x - 1", -123456789),
        ("x = 0", r"x' \in Nat", 123456789),
        ("x = 0", r"\E n \in Nat : x' = x + 2 * n", 123456788),
        ("x = 0", r"\E n \in Int \ {0}, unused \in Nat, sign \in {-1, 1} : x' = x + sign * n", 123456789),
        ("x = 0", r"\E n \in 5..10^9 : x' = x + n", 2 * 10**9 - 7),
        ("x = 0", r"\E f \in [1..2 -> Nat], r \in [a : Int] : x' = f[1] - f[2] + r.a /\ r.a > 99", -123456789),
        ("x = 0", r"\E n \in {10^12, -7} : x' = x + n", 10**12 - 7),
        ("x = 10", "x' = x * x", 10**4),
    ],
)
def test_a_search_reaches_any_integer(write_tla, initial, step, goal):
    [result] = api.bmc(counters(write_tla, step, initial), [rf"~(y = 2 /\ x = {goal})"], depth=3).results
    assert result.verdict == "violated"
    assert result.trace.states[-1].values["x"].text == str(goal)


def test_a_choice_stays_within_its_infinite_set(write_tla):
    [result] = api.bmc(counters(write_tla, r"\E n \in Nat \ {0} : x' = x + n"), ["x >= y"], depth=5).results
    assert (result.verdict, result.depth) == ("bounded", 5)


def test_a_hint_is_not_believed(write_tla):
    machine = counters(write_tla, r"\E n \in Nat : x' = n").machine()
    assert list(machine.moves_between((0, 0), (7, 1), [7]))
    assert not list(machine.moves_between((0, 0), (-7, 1), [-7]))


def y_is_bounded_after(widenings, compiled):
    for _ in range(widenings):
        compiled = compiled.widened(Run([{each: each.hi for each in compiled.system.variables if each.is_bounded}], []))
    return compiled.system.variables[-1].is_bounded


@pytest.mark.parametrize("unbounded", [False, True])
def test_a_range_that_keeps_growing_is_opened_only_for_a_solver_of_integers(write_tla, unbounded):
    compiled = counters(write_tla, r"x' \in Nat").compile(Purpose(unbounded=unbounded))
    assert y_is_bounded_after(2, compiled)
    assert y_is_bounded_after(3, compiled) is not unbounded


def test_a_model_that_is_finite_under_its_constraint_is_searched_in_bits(write_tla):
    compiled = counters(write_tla, "x' = x + 1", config="CONSTRAINT Low").compile(Purpose(unbounded=True))
    assert all(variable.is_bounded for variable in compiled.system.variables)


def test_a_range_stays_bounded_if_a_property_lists_its_values(write_tla):
    claim = r"\A n \in 0..y : n * n # 2"
    compiled = counters(write_tla, r"x' \in Nat").compile(Purpose([claim], unbounded=True))
    assert y_is_bounded_after(4, compiled)
