"""Generated actions and properties with `Guess` and `Gen`. A text means the set of the values that it may have."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from tests.tla.phrases import STATES, phrase, true_just_where, wrong_verdicts
from verifier import api
from verifier.tla.frontend.guesses import Guesses
from verifier.tla.frontend.lifting import Lifting

HEAD = r"""EXTENDS Integers, FiniteSets, Apalache
VARIABLE x
\* @type: Set(Bool);
Flags == Gen(1)
Pick(k) == Guess({0, k})
Square(k) == k * k
Differs(k) == k # Pick(2)
Either(A, B) == A \/ B
Unless(k, A) == k * k # 0 /\ k # 1 /\ A
Can(A) == ENABLED A
IsNext(k) == k' = x'
Follows(k, A) == A /\ IsNext(Guess({k}))
RECURSIVE Last(_, _)
Last(j, k) == IF j < 1 THEN 0 ELSE IF j = 1 THEN k ELSE Last(j - 1, k)
Init == x = 0
"""


def each(function):
    """The meaning of a form whose holes are guessed independently, and once each."""
    return lambda x, *holes: {function(*values) for values in product(*holes)}


def either(tests, then, otherwise):
    return (then if True in tests else set()) | (otherwise if False in tests else set())


GRAMMAR = {
    # Only these stand under a binder, where a guess that depends on another would stay a CHOOSE.
    "L": {
        "x": lambda x: {x},
        "1": lambda x: {1},
        "Guess(0..x)": lambda x: set(range(x + 1)),
        "Pick(2)": lambda x: {0, 2},
        "Last(x, Guess({2 \\div x, 0}))": lambda x: {0, 2 // x} if x else {0},
        "Cardinality(Flags)": lambda x: {0, 1},
        "IF x = 0 THEN 2 ELSE Guess({2 \\div x})": lambda x: {2 // (x or 1)},
    },
    "N": {
        "$L": lambda x, a: a,
        "$N + $L": each(lambda a, b: a + b),
        "Guess({$N, 3})": lambda x, a: a | {3},
        "Square($N - 1)": each(lambda a: (a - 1) ** 2),
        "LET g == $N IN g + g": each(lambda a: 2 * a),
        "LET g == Guess({2 \\div x, 3}) + $L IN (IF x = 0 THEN 1 ELSE g) + (IF x > 0 THEN g ELSE 0)": lambda x, a: (
            {2 * (j + k) for j in (2 // x, 3) for k in a} if x else {1}
        ),
        "IF $B THEN $N ELSE $L": lambda x, *holes: either(*holes),
        "CASE x = 0 -> $N [] OTHER -> Guess(1..x)": lambda x, a: set(range(1, x + 1)) or a,
        "[[a |-> $L] EXCEPT !.a = @ + Pick(@)].a": lambda x, a: a | {2 * k for k in a},
        "Cardinality({$L : i \\in 1..2})": lambda x, a: {1, min(len(a), 2)},
        "LET g == [i \\in 1..2 |-> $L] IN g[1] - g[2]": lambda x, a: {j - k for j in a for k in a},
    },
    "B": {
        "$L < 2": each(lambda a: a < 2),
        "$N <= $N": each(lambda a, b: a <= b),
        "Differs($N)": lambda x, a: {j != k for j in a for k in (0, 2)},
        "~$B": each(lambda p: not p),
        "$B /\\ $B": each(lambda p, q: p and q),
        "Either($B, $B)": each(lambda p, q: p or q),
        "$B => $B": each(lambda p, q: q or not p),
        "$B <=> $B": each(lambda p, q: p == q),
        "IF $B THEN $B ELSE $B": lambda x, *holes: either(*holes),
        "LET g == $N IN g < 1 \\/ g > 1": each(lambda a: a != 1),
        "\\E i \\in 0..1 : i = $L": lambda x, a: {j == 0 or k == 1 for j in a for k in a},
        "ENABLED (x' = $L /\\ x' > 0)": lambda x, a: {max(a) > 0},
        "Can(x' = $L /\\ x' > 0)": lambda x, a: {max(a) > 0},
        "LET g == IF x = 1 THEN FALSE ELSE x' = $L /\\ x' > 0 IN Can(g)": lambda x, a: {x != 1 and max(a) > 0},
    },
    # An action means the set of the values that it may give to x'.
    "A": {
        "x' = $N": lambda x, a: a,
        "$B /\\ $A": lambda x, p, a: either(p, a, set()),
        "Either($A, $A)": lambda x, a, b: a | b,
        "IF $B THEN $A ELSE $A": lambda x, *holes: either(*holes),
        "Unless($N, $A)": lambda x, a, b: b if a - {0, 1} else set(),
        "Follows(x, $A)": lambda x, a: a,
        "$A /\\ LET g(n) == n' = x' IN g(Guess({x}))": lambda x, a: a,
        "LET g == $N IN x' = g \\/ x' = -g": lambda x, a: a | {-k for k in a},
        "LET g == Guess(1..(2 \\div x)) IN (x > 0 => g > 1) /\\ $A /\\ (x > 0 => x' >= g)": lambda x, a: (
            {k for k in a if x == 0 or (x == 1 and k >= 2)}
        ),
        "LET g == Guess({x', 0}) IN \\E i \\in {$L} : x' = i /\\ g > 0": lambda x, a: {k for k in a if k > 0},
        "\\E i \\in {$L, 1} : x' = i * $L": lambda x, a, b: {j * k for j in a | {1} for k in b},
        "$A /\\ \\A i \\in 0..1 : x' + i >= $L": lambda x, a, b: {k for k in a if k >= min(b)},
    },
}


def wrong_steps(write_tla, seed):
    text, successors = phrase(Random(seed), GRAMMAR, "A", 3)
    machine = api.load(write_tla(f"{HEAD}Next == {text}")).machine()
    found = {x: {move.state[0] for move in machine.moves((x,))} for x in STATES}
    return [(text, x, found[x] ^ successors(x)) for x in STATES if found[x] != successors(x)]


def mistakes(write_tla, seed, engine="explicit"):
    random, invariants = Random(seed), {}
    for text, values in (phrase(random, GRAMMAR, "B", 2) for _ in range(6)):
        invariants |= true_just_where(text, lambda x, values=values: all(values(x)))
    return wrong_verdicts(api.load(write_tla(f"{HEAD}Next == x' = (x + 1) % 3")), invariants, engine)


@pytest.mark.parametrize("seed", range(30))
def test_an_action_takes_the_steps_of_every_guess(write_tla, seed):
    assert not wrong_steps(write_tla, seed)


@pytest.mark.parametrize("seed", range(6))
def test_a_property_holds_only_if_it_does_for_every_guess(write_tla, seed):
    assert not mistakes(write_tla, seed, ["explicit", "bdd"][seed % 2])


def test_a_property_that_needs_only_one_good_guess_is_caught(write_tla, monkeypatch):
    monkeypatch.setattr(Guesses, "in_property", Guesses.in_behaviour)
    assert any("holds" in mistakes(write_tla, seed).values() for seed in range(20))


def test_one_guess_for_all_the_values_of_a_bound_name_is_caught(write_tla, monkeypatch):
    monkeypatch.setattr(Lifting, "_under", lambda self, expr, *_: replace(expr, body=self.value(expr.body)))
    assert any(wrong_steps(write_tla, seed) for seed in range(60))


def verdict_with_two_uses(write_tla, engine, value, used):
    uses = f"(x' = IF {used} THEN 1 + 0 * Cardinality({{g}}) ELSE 2) /\\ ({used} => {{g}} # {{}})"
    model = api.load(write_tla(f"{HEAD}Next == LET g == {value} IN {uses}"))
    return api.check(model, ["x < 3"], engine).results[0].verdict.value


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd", "ic3"])
@pytest.mark.parametrize(
    "value",
    [
        "Guess(1..(2 \\div x))",
        "Guess({2 \\div x})",
        "Guess(SUBSET <<{1}, {2}>>[x])",
        "Guess({k \\in 0..2 : 2 \\div (k + x) > 0})",
        "IF 2 \\div x > 1 THEN Guess({x}) ELSE 0",
        "[k \\in 1..2 |-> Guess({2 \\div x, 3})]",
        "LET h == Guess({2 \\div x}) IN Guess({h, h + 1})",
    ],
)
def test_a_name_whose_set_is_undefined_fails_just_where_it_is_used(write_tla, engine, value):
    assert verdict_with_two_uses(write_tla, engine, value, "x > 0") == "holds"
    assert verdict_with_two_uses(write_tla, engine, value, "x < 2") == "error"


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd"])
def test_a_set_that_reads_a_variable_too_early_gives_no_value(write_tla, engine):
    step = "LET g == Guess({x'}) IN (x > 5 => g > 0) /\\ x' = 1 /\\ {g} # {}"
    (result,) = api.check(api.load(write_tla(f"{HEAD}Next == {step}")), ["x < 3"], engine).results
    assert result.verdict.value == "error"
    assert "reads a variable that gets its value after" in result.reason


@pytest.mark.parametrize(
    ("step", "successors"),
    [
        ("Unless(Guess({0, 1}), x' = 1)", set()),  # an argument is one guess, even beside an action
        ("x' = 1 /\\ ~Can(x' = Pick(2) /\\ x' > 0)", set()),  # an ENABLED tries every guess of its action
        ("x' = 1 /\\ LET Same(k) == k' = x' IN Same(Guess({x}))", {1}),  # a LET's operator may prime its argument
        ("LET p == x = 0 \\/ Guess(0..x) < 2 IN p /\\ x' = 1", {1}),  # an action evaluates every disjunct
    ],
)
def test_an_argument_is_guessed_in_the_right_place(write_tla, step, successors):
    machine = api.load(write_tla(f"{HEAD}Next == {step}")).machine()
    assert {move.state[0] for move in machine.moves((0,))} == successors
