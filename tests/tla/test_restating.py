"""Expressions whose parts are too large, or too circular, to be worked out as they are written."""

from textwrap import dedent

import pytest

from verifier import api
from verifier.core.errors import InputError

MODULE = r"""
EXTENDS Integers, Sequences
VARIABLE x
Init == x = 0
Next == x < 3 /\ x' = x + 1
Tens == [n \in Nat |-> 10 * n]
Cheaper == [Tens EXCEPT ![2] = @ - 5, ![x] = @ + 1]
Rows == [[n \in Int |-> <<n, [a |-> n]>>] EXCEPT ![1][2].a = @ + 6]
Shifted == [[n \in Nat |-> n + x] EXCEPT ![0] = 7]
Fact[n \in Nat] == IF n = 0 THEN 1 ELSE n * Fact[n - 1]
Patched == [Fact EXCEPT ![2] = 0, ![-1] = 7]
Paths[i \in 0..3] == [j \in 0..3 |-> IF i = 0 \/ j = 0 THEN 1 ELSE Paths[i - 1][j] + Paths[i][j - 1]]
Sums[i \in 0..3] == IF i = 0 THEN <<>>
                    ELSE [j \in 1..i |-> LET before == Sums[i][j - 1] IN IF j = 1 THEN i ELSE before + j]
Cube[i \in 0..3] == [j \in 0..1 |-> [k \in 0..2 |-> IF k = 0 THEN i + j ELSE 2 * Cube[i][j][k - 1]]]
Types == [count |-> Nat, log |-> Seq(Int), inner |-> [flag |-> BOOLEAN, name |-> STRING]]
Above == [i \in 0..3 |-> {n \in Nat : n >= i}]
Plus == [i \in Nat |-> [j \in Nat |-> i + j]]
RECURSIVE Nested(_)
Nested(n) == IF n = 0 THEN Nat ELSE Seq(Nested(n - 1))
Large == SUBSET (1..40)
Within(S, T) == S \subseteq T
"""
EVERYWHERE = {
    "Cheaper[2] = IF x = 2 THEN 16 ELSE 15": "holds",
    "Cheaper[x + 3] = 10 * x + 30 /\\ -1 \\notin DOMAIN Cheaper": "holds",
    "Shifted[1] = 1": "violated",
    "Cheaper[x] = Tens[x]": "violated",
    "Rows[x] = <<x, [a |-> IF x = 1 THEN 7 ELSE x]>>": "holds",
    "Patched[x] = <<1, 1, 0, 6>>[x + 1]": "holds",
    "Cheaper[x - 1] > -99": "error",
    "Paths[x][x] = <<1, 2, 6, 20>>[x + 1]": "holds",
    "Sums[x] = <<<<>>, <<1>>, <<2, 4>>, <<3, 5, 8>>>>[x + 1]": "holds",
    "Cube[x][1][2] = 4 * x + 4": "holds",
    r'x \in Types.count /\ \A k \in {"count", "log"} : [count |-> x, log |-> <<x>>][k] \in Types[k]': "holds",
    r"TRUE \in Types.inner.flag /\ x - 1 \in Types.count": "violated",
    r"x \in Types.other": "error",
    r"x \in Above[x] /\ x - 1 \notin Above[x] /\ Plus[x][2] = x + 2": "holds",
    r"SUBSET (1..37 + x) \subseteq Large": "holds",
    r"SUBSET (1..38 + x) \subseteq Large": "violated",
}
INCLUSIONS = {
    r"Nat # Int /\ Seq(0..x) = Seq(0..x) /\ [a : Nat] = [a : Nat]": "holds",
    r"<<<<x>>>> \in Nested(2)": "holds",
    r"Within(SUBSET (1..37 + x), Large)": "holds",
    r"Within(SUBSET (1..38 + x), Large)": "violated",
    r"Within(Seq(0..x), Seq(Nat)) /\ Within(Nat, Int) /\ ~Within(Int, Nat)": "holds",
    r"Within([1..30 -> 0..x + 1], [1..30 -> 0..3])": "violated",
    r"Within([a : Nat, b : 0..x], [a : Int, b : Nat]) /\ Within(x..99999999, Nat)": "holds",
    r"Within(Nat \X {-x}, Nat \X Nat)": "violated",
}


def assert_verdicts(write_tla, module, expected, engine):
    named = {f"P{number}": text for number, text in enumerate(expected)}
    path = write_tla(dedent(module) + "".join(f"\n{name} == {text}" for name, text in named.items()))
    report = api.check(api.load(path), list(named), engine=engine, limits=api.Limits(timeout=60))
    assert {named[each.name]: each.verdict.value for each in report.results} == expected


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd"])
def test_only_the_part_that_is_needed_is_worked_out(write_tla, engine):
    assert_verdicts(write_tla, MODULE, EVERYWHERE, engine)


@pytest.mark.parametrize("engine", ["explicit", "enumeration"])
def test_an_inclusion_of_large_sets_is_decided_by_their_parts(write_tla, engine):
    assert_verdicts(write_tla, MODULE, INCLUSIONS, engine)


@pytest.mark.parametrize(("mapping", "is_taken"), [("u <- y, v <- x", True), ("u <- x, v <- x", False)])
def test_a_composition_in_an_instance_needs_distinct_variables(write_tla, mapping, is_taken):
    body = rf"""
        EXTENDS Integers
        VARIABLES x, y
        ---- MODULE Inner ----
        VARIABLES u, v
        Swap == (u' = v /\ v' = 7) \cdot (u' = u + 1 /\ v' = u)
        ====
        I == INSTANCE Inner WITH {mapping}
        Init == x = 0 /\ y = 0
        Next == I!Swap
    """
    if is_taken:
        assert_verdicts(write_tla, body, {"x = 0": "holds", "y = 0": "violated"}, "explicit")
    else:
        with pytest.raises(InputError, match="distinct variables"):
            assert_verdicts(write_tla, body, {"x = 0": "holds"}, "explicit")
