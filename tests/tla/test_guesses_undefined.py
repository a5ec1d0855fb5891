"""A `Guess` from a set of one member is that member, so it is undefined just where the plain expression is."""

from random import Random

import pytest

from tests.tla.phrases import STATES, phrase, plant
from verifier import api
from verifier.core.errors import EvaluationError
from verifier.tla.frontend import lifting
from verifier.tla.syntax import Op
from verifier.tla.values import TRUE

HEAD = r"""EXTENDS Integers, FiniteSets, Apalache
VARIABLE x
Twice(k) == (IF x = 0 THEN 0 ELSE k) + (IF x = 1 THEN 0 ELSE k)
Second(j, k) == IF j > 1 THEN k + j ELSE j
Around(k, A) == (x > 1 => k > 0) /\ A /\ (x' > 1 => k > 1)
RECURSIVE Last(_, _)
Last(j, k) == IF j < 1 THEN 0 ELSE IF j = 1 THEN k ELSE Last(j - 1, k)
Init == x \in 0..2
"""
FORMS = {
    "L": ["x", "1", r"Guess({2 \div x})", "Guess({<<1, 0>>[x + 1]})", r"Guess({2 \div (x - 1)})"],
    "N": [
        "$L",
        "$N + $L",
        "Guess({$N})",
        "Twice($N)",
        "Second($N, $N)",
        "Last(x, $N)",
        "IF $B THEN $N ELSE $N",
        "CASE x = 0 -> $N [] $B -> $L [] OTHER -> 2",
        "LET g == $N IN (IF $B THEN g ELSE 0) + (IF $B THEN g ELSE 1)",
        "LET g == $N n == g + $L IN IF x = 0 THEN 1 ELSE (IF $B THEN n ELSE 1) + (IF $B THEN g ELSE 0)",
        r"LET g == [i \in 1..2 |-> $L] IN (IF x > 0 THEN g[1] ELSE 0) + (IF x > 1 THEN g[2] ELSE 0)",
        r"Cardinality({Last(x, $L) + i : i \in 1..x})",
    ],
    "B": [
        "x > 0",
        "$N < 2",
        r"$B /\ $B",
        r"~($B \/ $B)",
        "$B => $B",
        r"LET g == $N IN (x > 1 => g > 0) /\ (x > 0 => g < 3)",
        r"\E i \in 1..x : i = $L",
        r"ENABLED (LET g == $L IN (x > 1 => g > 0) /\ x' = (IF x > 0 THEN g ELSE 0))",
    ],
    "A": [
        "x' = $N % 3",
        r"$B /\ $A",
        r"$A \/ $A",
        "IF $B THEN $A ELSE $A",
        "Around($N, $A)",
        r"LET g == $N IN (x > 0 => g > 0) /\ $A /\ (x' > 0 => g > 0)",
        r"LET g == $N IN \E i \in 0..1 : x' = (IF i < x THEN g % 3 ELSE i)",
        r"$A /\ Twice(Guess({2 \div x'})) < 9",
    ],
}
GRAMMAR = {kind: dict.fromkeys(forms) for kind, forms in FORMS.items()}
SEEDS = range(40)


def twins(write_tla, seed):
    """A model with guesses, and the same with the only member in place of each."""
    text, _ = phrase(Random(seed), GRAMMAR, "A", 3)
    plain = "Only(members) == CHOOSE member \\in members : TRUE\nNext == " + text.replace("Guess", "Only")
    return text, write_tla(f"{HEAD}Next == {text}", name="Guessing"), write_tla(HEAD + plain, name="Plain")


def successors(machine, x):
    try:
        return {move.state for move in machine.moves((x,))}
    except EvaluationError:
        return "undefined"


def differs(write_tla, seed):
    text, *paths = twins(write_tla, seed)
    guessing, plain = (api.load(path).machine() for path in paths)
    return [(text, x) for x in STATES if successors(guessing, x) != successors(plain, x)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_step_is_undefined_just_where_the_plain_one_is(write_tla, seed):
    assert not differs(write_tla, seed)


@pytest.mark.parametrize("engine", ["enumeration", "bdd"])
@pytest.mark.parametrize("seed", range(8))
def test_each_engine_finds_the_verdicts_of_the_plain_step(write_tla, engine, seed):
    text, guessing, plain = twins(write_tla, seed)
    for x in STATES:
        ours, theirs = (
            [each.verdict for each in api.check(api.load(path, init=f"x = {x}"), ["x # 1", "x < 3"], how).results]
            for path, how in ((guessing, engine), (plain, "explicit"))
        )
        assert ours == theirs, (text, x)


def test_a_set_that_fails_where_its_name_is_not_used_is_caught(write_tla, monkeypatch):
    plant(monkeypatch, lifting, Op.IS_DEFINED, lambda build, members: build.literal(TRUE))
    assert any(differs(write_tla, seed) for seed in SEEDS)


def test_an_idle_guess_that_is_taken_for_a_value_is_caught(write_tla, monkeypatch):
    monkeypatch.setattr(lifting, "_choice", lambda build, members, test: build.literal(0))
    assert any(differs(write_tla, seed) for seed in SEEDS)
