"""The interpreter's calls, large sets and limits, and how values are displayed. Operators are in test_operators.py."""

import pytest

from verifier.core.errors import EvaluationError, Unsupported
from verifier.tla.display import differences, format_value, shown
from verifier.tla.frontend import load_specification
from verifier.tla.interpreter import TlaMachine

MODULE = r"""---- MODULE Sums ----
EXTENDS Integers, Sequences, FiniteSets, TLC
First(a, b) == a
Twice(F(_), a) == F(F(a))
Guarded(F(_, _), n) == F(n, 1 \div n)
Has(S, a) == a \in S
RECURSIVE Sum(_), Forever(_), Even(_), Odd(_), Total(_, _), Nested(_)
Sum(n) == LET rest == Sum(n - 1) IN IF n = 0 THEN 0 ELSE n + rest
Forever(n) == Forever(n + 1)
Even(n) == n = 0 \/ Odd(n - 1)
Odd(n) == n # 0 /\ Even(n - 1)
Total(n, sum) == IF n = 0 THEN sum ELSE Total(n - 1, sum + n)
Nested(n) == {k \in 1..1 : k \in Nested(n + 1)}
fib[n \in Nat] == IF n < 2 THEN n ELSE fib[n - 1] + fib[n - 2]
Nobody == CHOOSE v : v \notin 1..3
Broken == <<1, 2>>[3]
====
"""


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    path = tmp_path_factory.mktemp("interpreter") / "Sums.tla"
    path.write_text(MODULE)
    specification = load_specification(path)
    machine = TlaMachine(specification)
    return lambda text: machine.evaluate(specification.expression(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("First(1, Broken)", "1"),
        ("LET unused == Broken IN 2", "2"),
        ("Guarded(First, 0)", "0"),
        ("Twice(LAMBDA n : n * n, 3)", "81"),
        ("<<Sum(3000), Total(3000, 0), Even(101), fib[80]>>", "<<4501500, 4501500, FALSE, 23416728348467685>>"),
        ("Nobody", r"(CHOOSE v : v \notin 1..3)"),
        (r"CHOOSE s \in SUBSET (1..20) : Cardinality(s) = 2", "{1, 2}"),
        (r"[i \in 1..500 |-> i] \in UNION {[1..n -> Nat] : n \in 499..500}", "TRUE"),
        (r"<<[{} -> Nat], [Nat -> {}], Seq({}), {} \X Nat>>", "<<{<<>>}, {}, {<<>>}, {}>>"),
        (r"<<Cardinality([1..20 -> 1..3]), IsFiniteSet(Nat)>>", "<<3486784401, FALSE>>"),
        (" ".join(rf"\E v{n} \in {{{n}}} :" for n in range(30)) + " v0 + v29 = 29", "TRUE"),
    ],
)
def test_value(evaluate, text, expected):
    assert format_value(evaluate(text)) == expected


def test_an_error_has_the_place_of_the_innermost_expression(evaluate):
    with pytest.raises(EvaluationError, match=r"Sums.tla:16: 3 is outside the domain of <<1, 2>>"):
        evaluate("1 + First(Broken, 0)")


@pytest.mark.parametrize(
    "text", [r"\E n \in Nat : n = 1", "SUBSET (1..100)", r"\A n : n = n", "Forever(0)", "Nested(0)", "2^(2^40)"]
)
def test_refused(evaluate, text):
    with pytest.raises(Unsupported) as caught:
        evaluate(text)
    assert caught.value.location is not None


def test_an_expression_may_nest_deeper_than_pythons_text(evaluate):
    deep = r"\E n \in {1} : " + r"(n = 1 /\ (n = 2 \/ " * 100 + "Has({1}, n)" + "))" * 100
    assert format_value(evaluate(deep)) == "TRUE"


def test_itf(evaluate):
    value = evaluate("[a |-> {TRUE}, b |-> <<2^60>>, c |-> (0 :> 1)]")
    assert shown(value).json == {"a": {"#set": [True]}, "b": [{"#bigint": str(2**60)}], "c": {"#map": [[0, 1]]}}


def test_differences_name_the_parts_that_changed(evaluate):
    before, after = (
        evaluate("[a |-> <<1, 2>>, b |-> <<>>, c |-> 0]"),
        evaluate("[a |-> <<1, 3>>, b |-> <<1>>, c |-> 0]"),
    )
    changes = [(change.place, change.before, change.after) for change in differences("v", before, after)]
    assert changes == [("v.a[2]", "2", "3"), ("v.b", "<<>>", "<<1>>")]
