"""Init and Next as pySMT formulas."""

from pysmt.environment import get_env
from pysmt.shortcuts import And, Equals, Implies, Int, Not, is_sat, is_valid

from verifier import api

COUNTER = """
    EXTENDS Integers
    VARIABLE x
    Init == x = -7
    Next == x' = IF x < 5 THEN x + 2 ELSE x \\div 2 - 9
    Odd == x % 2 = 1
    Negative == x < 0
"""


def test_an_invariant_is_proved_and_a_weaker_one_is_not():
    model = api.load("ewd840", n=3)
    for name, is_inductive in [("TypeOK /\\ Inv", True), ("TerminationDetection", False)]:
        system = api.formulas(model, [name])
        with system.environment:
            step = Implies(And(system.wellformed, system.safe, system.next), system.safe.substitute(system.primed))
            assert is_valid(Implies(system.init, system.safe), "cvc5")
            assert is_valid(step, "cvc5") == is_inductive


def test_division_rounds_down_and_a_property_is_refuted(write_tla):
    system = api.formulas(api.load(write_tla(COUNTER, "INIT Init NEXT Next")), ["Odd", "Negative"])
    with system.environment:
        x, odd, negative = system.variables["x"], system.properties["Odd"], system.properties["Negative"]
        assert is_valid(Implies(system.init, And(odd, negative, Equals(x, Int(-7)))), "z3")
        assert is_valid(Implies(And(system.next, Equals(x, Int(5))), Equals(system.primed[x], Int(-7))), "z3")
        assert is_sat(And(negative, system.next, Not(negative.substitute(system.primed))), "z3")


def test_the_global_environment_is_left_alone():
    before = get_env()
    known = len(before.formula_manager.formulae)
    first, second = (api.formulas(api.load("ewd840", n=2)) for _ in range(2))
    assert first.environment is not second.environment
    assert get_env() is before and len(before.formula_manager.formulae) == known
