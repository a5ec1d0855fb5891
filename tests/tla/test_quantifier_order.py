"""A quantifier in an action takes its members by value, so every engine meets the same undefined ones."""

from random import Random

import pytest

from verifier import api

SETS = ("{2, x}", "{x, x - 1}", "{y, 1, x}", "{x + y, y}", "0..1")
TESTS = (r"2 \div k > 1", r"2 \div (k - j) = 2", r"k # 1 /\ 2 \div (k + y) > 0", "<<TRUE, FALSE>>[k]", "k > j")
# Each quantifier comes while a variable still lacks its next value. After that it would be an ordinary test.
ACTIONS = (
    r"x' = x /\ (QUANTIFIER : TEST /\ x' < 9) /\ y' = y",
    r"(QUANTIFIER : x' \in {x, k} /\ TEST) /\ y' = y",
    r"QUANTIFIER : TEST /\ x' = x /\ y' = y",
)


def random_action(random):
    bindings = [rf"{name} \in {random.choice(SETS)}" for name in random.sample("jk", 2)]
    quantifier = random.choice((r"\A ", r"\E ")) + ", ".join(bindings)
    return random.choice(ACTIONS).replace("QUANTIFIER", quantifier).replace("TEST", random.choice(TESTS))


@pytest.mark.parametrize("seed", range(4))
def test_enabled_agrees_with_the_interpreter_in_each_state(write_tla, seed):
    random, seen = Random(seed), set()
    names = [f"x = {x} /\\ y = {y} => ENABLED A" for x in range(3) for y in range(3)]
    for _ in range(5):
        text = "EXTENDS Integers\nVARIABLES x, y\nInit == x \\in 0..2 /\\ y \\in 0..2\nNext == UNCHANGED <<x, y>>\n"
        model = api.load(write_tla(f"{text}A == {(action := random_action(random))}"))
        theirs, ours = (
            [result.verdict.value for result in api.check(model, names, engine=engine).results]
            for engine in ("explicit", "bdd")
        )
        assert ours == theirs, action
        seen.update(ours)
    assert {"error", "violated"} <= seen


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd", "ic3"])
@pytest.mark.parametrize(("first", "verdict"), [(5, "error"), (-1, "holds")])
def test_a_false_member_hides_an_undefined_one_only_if_it_is_less(write_tla, engine, first, verdict):
    text = rf"""EXTENDS Integers
VARIABLES x, y
Init == x = 3 /\ y = 0
Down == x > 0 /\ x' = x - 1 /\ y' = y
Next == Down \/ (x' = x /\ (\A k \in {{{first}, x}} : 2 \div k > x') /\ y' = 1)"""
    (result,) = api.check(api.load(write_tla(text)), ["y = 0"], engine=engine).results
    assert result.verdict.value == verdict
