"""An action takes its choices by value, so every engine meets the same undefined ones."""

from random import Random

import pytest

from verifier import api
from verifier.core.errors import InternalFault
from verifier.tla.compiler import actions, turns

SETS = ("{2, x}", "{x, x - 1}", "{y, 1, x}", "{x + y, y}", "0..1", "x..2", "{0, 2, 7}")
TESTS = (r"2 \div k > 1", r"2 \div (k - j) = 2", r"k # 1 /\ 2 \div (k + y) > 0", "<<TRUE, FALSE>>[k]", "k > j")
# Each quantifier comes while a variable still lacks its next value. After that it would be an ordinary test.
ACTIONS = (
    r"x' = x /\ (QUANTIFIER : TEST /\ x' < 9) /\ y' = y",
    r"(QUANTIFIER : x' \in {x, k} /\ TEST) /\ y' = y",
    r"QUANTIFIER : TEST /\ x' = x /\ y' = y",
    r"\E j, k \in SET : (TEST /\ x' = 0) \/ (TEST /\ y' = 1)",
    r"\A k \in SET : LET j == y IN (TEST /\ x' = 0) \/ (TEST /\ y' = 1)",
    r"""QUANTIFIER : k # 2 /\ y' = (IF k = j THEN "a" ELSE 1)""",
    r"(QUANTIFIER : x' = k /\ y' = j) /\ LET k == x' j == y' IN TEST",
    r"x' \in SET /\ y' \in SET /\ LET k == x' j == y' IN ((TEST) \/ (x' > 0 /\ TEST))",
    r"x' \subseteq SET /\ y' \in SET /\ LET k == Cardinality(x') j == y' IN TEST",
    r"\E f \in [1..2 -> SET] : x' = f[1] /\ LET k == x' j == f[2] IN TEST",
    r"x' \in [a : SET, b : SET] /\ LET k == x'.a j == x'.b IN TEST",
)
START = r"""EXTENDS Integers, FiniteSets
VARIABLES x, y
Init == x \in 0..2 /\ y \in 0..2
Next == UNCHANGED <<x, y>>
"""
SEEDS = range(4)
# Both signs, since replay corrects a `violated` that should be an `error`.
IN_EACH_STATE = [rf"x = {x} /\ y = {y} => {sign}ENABLED A" for x in range(3) for y in range(3) for sign in ("", "~")]


def random_action(random):
    bindings = [rf"{name} \in SET" for name in random.sample("jk", 2)]
    action = random.choice(ACTIONS).replace("QUANTIFIER", random.choice((r"\A ", r"\E ")) + ", ".join(bindings))
    for hole, choices in (("SET", SETS), ("TEST", TESTS)):
        while hole in action:
            action = action.replace(hole, random.choice(choices), 1)
    return action


def verdicts(model, names, engine):
    return [result.verdict.value for result in api.check(model, names, engine=engine).results]


def compare_random_actions(write_tla, seed):
    random, seen = Random(seed), set()
    for _ in range(12):
        model = api.load(write_tla(f"{START}A == {(action := random_action(random))}"))
        ours = verdicts(model, IN_EACH_STATE, "bdd")
        assert ours == verdicts(model, IN_EACH_STATE, "explicit"), action
        seen.update(ours)
    return seen


@pytest.mark.parametrize("seed", SEEDS)
def test_enabled_agrees_with_the_interpreter_in_each_state(write_tla, seed):
    assert {"error", "violated"} <= compare_random_actions(write_tla, seed)


@pytest.mark.parametrize(
    ("owner", "name", "wrong"),
    [
        (actions, "by_value", lambda algebra, domain: algebra.members(domain)),
        (turns, "by_value", lambda algebra, domain: algebra.members(domain)),
        (turns.TurnsByValue, "lists", lambda self, size: False),
    ],
)
def test_a_planted_fault_in_the_order_is_caught(write_tla, monkeypatch, owner, name, wrong):
    monkeypatch.setattr(owner, name, wrong)
    with pytest.raises((AssertionError, InternalFault)):
        for seed in SEEDS:
            compare_random_actions(write_tla, seed)


@pytest.mark.parametrize(
    "run",
    [
        lambda model, name: api.check(model, [name], engine="bdd"),
        lambda model, name: api.check(model, [name], engine="ic3"),
        lambda model, name: api.bmc(model, [name], 2),
        lambda model, name: api.induct(model, name),
    ],
    ids=["bdd", "ic3", "bmc", "induct"],
)
@pytest.mark.parametrize("place", ["property", "step"])
def test_an_error_that_too_many_choices_overstate_is_unknown(write_tla, run, place):
    text = rf"""{START}A == \E k \in 0..999 : 2 \div (k + x - 500) < 9 /\ x' = k
Inv == x \in 0..2 /\ y \in 0..2 /\ {"ENABLED A" if place == "property" else "TRUE"}
Step == {"ENABLED A" if place == "step" else "TRUE"} /\ Next"""
    model = api.load(write_tla(text), init="Init", next="Step")
    (result,) = run(model, "Inv").results
    assert result.verdict.value == "unknown"
    assert "too many choices" in result.reason
    assert verdicts(model, ["Inv"], "auto") == ["holds"]


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd", "ic3"])
@pytest.mark.parametrize(
    ("action", "verdict"),
    [
        (r"(\E k \in {2, x} : x' = k) /\ 2 \div x' > 0", "error"),
        (r"x' \in {x, 5} /\ ((x' = 5 /\ y' = 1) \/ (2 \div x' > 0 /\ y' = 2))", "error"),
        (r"\E k \in 0..999 : (k = 5 /\ x' = 1) \/ (2 \div (k + x) > 0 /\ x' = 2)", "error"),  # too many to list
        (r"""\A k \in {x, 1, 2} : k # 2 /\ y' = (IF k = 1 THEN "a" ELSE 1)""", "error"),
        (r"x' \in {x, 5} /\ 2 \div (5 - x') >= 0", "holds"),
        (r"x = 0 \/ \E k \in 0..999 : x' = k \div x", "holds"),
    ],
)
def test_under_enabled_only_an_earlier_solution_hides_an_undefined_branch(write_tla, engine, action, verdict):
    model = api.load(write_tla(f"{START}A == {action}"))
    assert verdicts(model, [r"(ENABLED A) \in BOOLEAN"], engine) == [verdict]


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd", "ic3"])
@pytest.mark.parametrize(("first", "verdict"), [(5, "error"), (-1, "holds")])
def test_a_false_member_hides_an_undefined_one_only_if_it_is_less(write_tla, engine, first, verdict):
    text = rf"""EXTENDS Integers
VARIABLES x, y
Init == x = 3 /\ y = 0
Down == x > 0 /\ x' = x - 1 /\ y' = y
Next == Down \/ (x' = x /\ (\A k \in {{{first}, x}} : 2 \div k > x') /\ y' = 1)"""
    assert verdicts(api.load(write_tla(text)), ["y = 0"], engine) == [verdict]
