"""Generated formulas about infinite functions and sets, against their meaning on a window of the integers."""

from random import Random

import pytest

from tests.tla.phrases import COUNTER, NUMBERS, phrase, plant, true_just_where, wrong_verdicts
from verifier import api
from verifier.tla.frontend import restating
from verifier.tla.syntax import Op

INT, NAT = range(-3, 6), range(6)  # each generated number is in 0..2, so nothing happens outside these
MODULE = rf"""EXTENDS Integers, Sequences
CONSTANT Chosen
{COUNTER}
Parity[k \in Nat] == IF k = 0 THEN 0 ELSE 1 - Parity[k - 1]
Above == [k \in 0..2 |-> {{m \in Nat : m >= k}}]
Kinds == [whole |-> Int, positive |-> Nat \ {{0}}]
Replaced == <<Nat, Nat>>
Replacement == <<Nat \ {{1}}, Int>>
Row(a, b, c) ==
    LET T[j \in 0..2] == [k \in 0..2 |-> IF j = 0 \/ k = 0 THEN a + k ELSE T[j - 1][k] + 2 * T[j][k - 1]] IN T[b][c]
"""


def updated(function, key, change):
    return {k: change(old) if k == key else old for k, old in function.items()}


def row(a, j, k):
    return a + k if j == 0 or k == 0 else row(a, j - 1, k) + 2 * row(a, j, k - 1)


GRAMMAR = {
    "K": NUMBERS,
    "N": {
        "$K": lambda x, a: a,
        "$F[$N]": lambda x, f, a: f[a],
        "[[n \\in Int |-> <<n, $N>>] EXCEPT ![$K][2] = 2 - @][$K][2]": lambda x, a, b, c: 2 - a if b == c else a,
        "[i \\in Nat |-> [n \\in Nat |-> (i + 2 * n) % 3]][$N][$N]": lambda x, a, b: (a + 2 * b) % 3,
        "Row($K, $K, $K) % 3": lambda x, a, b, c: row(a, b, c) % 3,
    },
    "F": {
        "Parity": lambda x: {k: k % 2 for k in NAT},
        "[n \\in Int |-> (n + $K) % 3]": lambda x, a: {k: (k + a) % 3 for k in INT},
        "[$F EXCEPT ![$K] = (@ + $N) % 3]": lambda x, f, a, b: updated(f, a, lambda old: (old + b) % 3),
        "[$F EXCEPT ![$K - 1] = $N]": lambda x, f, a, b: updated(f, a - 1, lambda old: b),
        "[$F EXCEPT ![$K] = 2, ![$K] = 2 - @]": lambda x, f, a, b: updated(f | {a: 2}, b, lambda old: 2 - old),
        "LET g == $F IN [g EXCEPT ![$K] = g[$K]]": lambda x, f, a, b: f | {a: f[b]},
    },
    "S": {
        "Kinds.positive": lambda x: set(NAT[1:]),
        "Replaced[1]": lambda x: set(NAT) - {1},
        "Chosen[1]": lambda x: {0},
        'Kinds[IF $K = 0 THEN "whole" ELSE "positive"]': lambda x, a: set(NAT[1:] if a else INT),
        "Above[$N]": lambda x, a: set(NAT[a:]),
        "<<Nat, $S, {$K}>>[$K + 1]": lambda x, s, a, b: [set(NAT), s, {a}][b],
        "DOMAIN $F": lambda x, f: set(f),
    },
    "B": {
        "$N = $N": lambda x, a, b: a == b,
        "$F[$K] < $K": lambda x, f, a, b: f[a] < b,
        "$N - $K \\in $S": lambda x, a, b, s: a - b in s,
        "Seq(0..$K) = Seq(0..$N)": lambda x, a, b: a == b,
        "[a : Nat, b : 1..$K] # [a : Nat, b : 1..$K]": lambda x, a, b: a != b,
        "SUBSET (1..$K) \\subseteq SUBSET {1, $N}": lambda x, a, b: set(range(1, a + 1)) <= {1, b},
    },
}


def mistakes(write_tla, seed, engine="explicit"):
    random, invariants = Random(seed), {}
    for _ in range(8):
        invariants |= true_just_where(*phrase(random, GRAMMAR, "B", 3))
    names = {f"P{number}": text for number, text in enumerate(invariants)}  # only definitions are restated
    module = MODULE + "".join(f"{name} == {text}\n" for name, text in names.items())
    path = write_tla(module, "INIT Init NEXT Next CONSTANTS Replaced <- Replacement Chosen <- Replaced")
    model = api.load(path, cinit="Chosen = <<{0}>>")
    wrong = wrong_verdicts(model, dict(zip(names, invariants.values(), strict=True)), engine)
    return {names[name]: verdict for name, verdict in wrong.items()}


@pytest.mark.parametrize("seed", range(6))
def test_a_restated_formula_keeps_its_meaning(write_tla, seed):
    assert not mistakes(write_tla, seed)


@pytest.mark.parametrize(
    ("op", "wrong"),
    [
        pytest.param(Op.AND, lambda build, one, other: one, id="one inclusion counts as an equality"),
        pytest.param(Op.EQ, lambda build, *keys: build.op(Op.GE, *keys), id="a key also matches those above it"),
    ],
)
def test_a_planted_fault_shows(write_tla, monkeypatch, op, wrong):
    plant(monkeypatch, restating, op, wrong)
    assert any("holds" in mistakes(write_tla, seed).values() for seed in range(20))


@pytest.mark.parametrize("invariant", ["x \\in Table[1]", "SUBSET {x} \\subseteq Sets"])
def test_the_configuration_s_value_is_not_taken_apart_if_cinit_gives_another(write_tla, invariant):
    body = f"EXTENDS Integers\nCONSTANTS Table, Sets\n{COUNTER}Wide == <<Nat>>\nAll == SUBSET Nat\nInv == {invariant}"
    path = write_tla(body, "INIT Init NEXT Next CONSTANTS Table <- Wide Sets <- All")
    assert not wrong_verdicts(api.load(path, cinit="Table = <<{0}>> /\\ Sets = {{}, {0}}"), {"Inv": False}, "explicit")
