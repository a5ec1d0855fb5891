"""Generated invariants that quantify over all integers, against their meaning on a window of the integers."""

from random import Random

import pytest

from tests.tla.phrases import COUNTER, NUMBERS, phrase, plant, true_just_where, wrong_verdicts
from verifier import api
from verifier.tla import universals
from verifier.tla.syntax import Op

INT, NAT = range(-6, 9), range(9)  # each generated number is in 0..2, so nothing happens outside these
MODULE = f"EXTENDS Integers\n{COUNTER}Least(k) == \\A m \\in Nat : m >= k\nHas(k) == \\E m \\in Nat : m + k = 1"
# A formula of kind A has only quantifiers that mean "for all", and one of kind E only those that mean "there is".
GRAMMAR = {
    "K": NUMBERS,
    "D": {
        "Nat": lambda x: NAT,
        "Int": lambda x: INT,
        "Nat \\ {x}": lambda x: [n for n in NAT if n != x],
        "{n \\in Int : n > x}": lambda x: [n for n in INT if n > x],
        "{n \\in Nat : n < x}": lambda x: range(x),
    },
    "A": {
        "Least($K)": lambda x, a: a == 0,
        "\\A n \\in $D : n # $K - 1": lambda x, d, a: a - 1 not in d,
        "\\A i, n \\in $D : i + n # $K \\/ i = n": lambda x, d, a: all(i + n != a or i == n for i in d for n in d),
        "\\A i \\in 1..$K, n \\in $D : n > i \\/ $A": lambda x, a, d, p: p or a == 0 or all(n > a for n in d),
        "\\A n \\in Nat \\X (1..2) : n[1] + n[2] > $K": lambda x, a: a == 0,
        "(\\A n \\in Nat \\X {} : n[1] < 0) /\\ $A": lambda x, p: p,
        "(\\A n \\in $D : n # 1) \\/ (\\A n \\in $D : n # 2)": lambda x, d, e: 1 not in d or 2 not in e,
        "~$E": lambda x, p: not p,
        "$A /\\ $A": lambda x, p, q: p and q,
        "$A \\/ $A": lambda x, p, q: p or q,
        "$E => $A": lambda x, p, q: q or not p,
        "LET g == $K IN IF g = 1 THEN $A ELSE Least(g)": lambda x, a, p: p if a == 1 else a == 0,
    },
    "E": {
        "Has($K)": lambda x, a: a < 2,
        "\\E n \\in $D : n < $K": lambda x, d, a: any(n < a for n in d),
        "\\E n \\in $D : n = $K /\\ $E": lambda x, d, a, p: a in d and p,
        "~$A": lambda x, p: not p,
        "$E /\\ $E": lambda x, p, q: p and q,
        "$A => $E": lambda x, p, q: q or not p,
    },
}


def mistakes(write_tla, seed):
    invariants = true_just_where(*phrase(Random(seed), GRAMMAR, "A", 2))
    return wrong_verdicts(api.load(write_tla(MODULE)), invariants, "bmc")


@pytest.mark.parametrize("seed", [*range(9), 16])
def test_an_invariant_is_violated_just_where_some_integer_refutes_it(write_tla, seed):
    assert not mistakes(write_tla, seed)


@pytest.mark.parametrize(
    ("op", "wrong", "seed"),
    [
        pytest.param(Op.INT, lambda build: build.op(Op.NAT), 8, id="a witness is never negative"),
        pytest.param(Op.OR, lambda build, member, idle: member, 16, id="an empty set leaves no initial state"),
    ],
)
def test_a_planted_fault_shows(write_tla, monkeypatch, op, wrong, seed):
    plant(monkeypatch, universals, op, wrong)
    assert "bounded" in mistakes(write_tla, seed).values()


def test_an_enabled_in_an_operator_that_is_passed_cannot_change_a_witness(write_tla):
    model = api.load(write_tla(f"{MODULE}\nAll(P(_)) == \\A n \\in Nat : P(n)"))
    [result] = api.bmc(model, ["All(LAMBDA n : ENABLED (x' = 0 /\\ n' = 3))"], 1).results
    assert result.verdict.value == "unknown"
