"""Conjuncts that give variables their values in other forms than `x' = e`, in each evaluator."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from verifier import api
from verifier.tla import assigning
from verifier.tla.rewriting import Builder
from verifier.tla.syntax import Binder, Op

HEAD = "EXTENDS Integers\nCONSTANTS N, nil\nASSUME N \\in Nat\nVARIABLES x, y\nboth == <<x, y>>\nSet(v, e) == v' = e\n"
CONFIG = "CONSTANTS N = 2 nil = nil INIT Init NEXT Next CHECK_DEADLOCK FALSE"
ZERO = "Init == x = 0 /\\ y = 0\n"
CLIMB = "{<<0, 0>>, <<1, 0>>, <<2, 1>>}"
ENGINES = ["explicit", "enumeration", "bdd"]

# Each of these reaches the values of <<x, y>> in CLIMB, from ZERO unless it has an Init.
FORMS = {
    "tuple": r"Next == x < 2 /\ both' = <<x + 1, x>>",
    "primed items": r"Next == x < 2 /\ <<x', y'>> = <<x + 1, x>>",
    "nested": r"Next == x < 2 /\ <<<<x>>, [b |-> y, c |-> 7]>>' = <<<<x + 1>>, [c |-> 7, b |-> x]>>",
    "other shapes": r"Next == x < 2 /\ both' \in {<<x + 1, x>>, <<9>>, <<9, 9, 9>>, nil}",
    "parameter": r"Next == x < 2 /\ Set(both, <<x + 1, x>>)",
    "one known": r"Next == x < 2 /\ x' = x + 1 /\ both' \in {<<1, 0>>, <<2, 1>>, <<5, 5>>}",
    "all known": r"Next == x < 2 /\ x' = x + 1 /\ y' = x /\ both' \in Nat \X Nat",
    "repeated": r"Next == x < 2 /\ <<x, y, x>>' \in {<<x + 1, x, x + 1>>, <<7, 7, 8>>}",
    "initial": "Init == both \\in All\nNext == UNCHANGED [a |-> x, b |-> y]",
    "subscript": r"Next == [x < 2 /\ both' = <<x + 1, x>>]_[a |-> x, b |-> y]",
    "sums": "Init == x + 1 = 1 /\\ 3 - y = 3\nNext == x < 2 /\\ (x - N)' = x + 1 - N /\\ -y' = -x",
    "product": r"Next == x < 2 /\ 2 * x' \in {2 * x + 2, 7} /\ y' = x",
    "function": "Go[d \\in 0..1] == x' = d + 1 /\\ y' = (d + 0)'\nNext == x < 2 /\\ Go[x]",
    "two keys": "Go[a \\in Nat, b \\in 0..1] == x' = a /\\ y' = b\nNext == x < 2 /\\ Go[x + 1, x]",
    "curried": "Go(c) == [a \\in Nat |-> [b \\in Nat |-> x' = a + c /\\ y' = b]]\nNext == x < 2 /\\ Go(1)[x][x]",
    "function passed": "Go[d \\in 0..1] == both' = <<d + 1, d>>\nDo(f) == f[x]\nNext == x < 2 /\\ Do(Go)",
    "local function": r"Next == \E c \in {1} : LET go[d \in Nat] == x' = d + c /\ y' = d IN x < 2 /\ go[x]",
    "initial function": "At[p \\in All] == x = p[1] /\\ y = p[2]\nInit == \\E p \\in All : At[p]\nNext == FALSE",
    "recursive function": "Go[n \\in 0..3] == IF n = 0 THEN y' = x ELSE x' = x + 1 /\\ Go[n - 1]\n"
    "Next == x < 2 /\\ Go[3]",
    "recursion that swaps": "RECURSIVE Go(_, _, _)\n"
    "Go(u, v, n) == IF n = 0 THEN u = x /\\ v = x + 1 ELSE Go(v, u, n - 1)\n"
    "Next == x < 2 /\\ Go(x', y', 3)",
    "composed": r"Next == (x < 2 /\ x' \in 0..5 /\ y' = x) \cdot (x = y + 3 /\ both' = <<x - 2, y>>)",
    "composed thrice": "Up(d) == x' = x + d /\\ y' = x\nNext == x < 2 /\\ Up(5) \\cdot Up(-5) \\cdot Up(1)",
    "composed arguments": "Then(A, B) == A \\cdot B\n"
    "Next == LET m == x + 1 IN m < 3 /\\ Then(x' = m + 3 /\\ y' = x, x' = m - 4 /\\ y' = y)",
    "composed test": r"Next == x' \in 0..2 /\ y' \in 0..2 /\ "
    r"~~((x' \in {x + 3, 9} /\ y' = x) \cdot (x' = x - 2 /\ y' = y))",
    "composed enabled": r"Next == ENABLED ((x' = x + 1) \cdot (x < 3 /\ x' = 0)) /\ both' = <<x + 1, x>>",
}
TICKER = r"""
---- MODULE Ticker ----
EXTENDS Integers
VARIABLE shown
Next == shown < 2 /\ shown' = shown + 1
====
"""


def results(path, *properties, engine):
    return api.check(api.load(path), properties, engine=engine, limits=api.Limits(timeout=60)).results


def verdicts(path, *properties, engine):
    return [result.verdict.value for result in results(path, *properties, engine=engine)]


def write_form(write_tla, form):
    return write_tla(f"{HEAD}All == {CLIMB}\n{'' if 'Init' in FORMS[form] else ZERO}{FORMS[form]}", CONFIG)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("form", FORMS)
def test_each_form_assigns(write_tla, form, engine):
    assert verdicts(write_form(write_tla, form), "both \\in All", "x < 2", engine=engine) == ["holds", "violated"]


@pytest.mark.parametrize("form", ["nested", "sums", "two keys", "composed", "composed test"])
def test_each_kind_of_form_assigns_for_every_size(write_tla, form):
    model = api.load(write_form(write_tla, form), any="N")
    for bound, is_proved in [(2, True), (1, False)]:
        report = api.induct(model, f"x \\in 0..{bound} /\\ y \\in 0..2", limits=api.Limits(timeout=60))
        assert all(result.verdict.value == "holds" for result in report.results) is is_proved


@pytest.mark.parametrize("engine", ENGINES)
def test_a_key_outside_a_function_of_actions_is_an_error(write_tla, engine):
    path = write_tla(HEAD + ZERO + "Go[d \\in 0..1] == x' = d + 1 /\\ y' = d\nNext == Go[x]", CONFIG)
    [result] = results(path, "x < 9", engine=engine)
    assert (result.verdict.value, result.reason) == ("error", "2 is outside the function's domain")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("mapping", "expected"), [("x - 5", "x < 7"), ("2 * x", "FALSE"), ("3 - x", "x > 1")])
def test_enabled_solves_for_a_mapped_variable(write_tla, mapping, expected, engine):
    body = f"{HEAD}{TICKER}T == INSTANCE Ticker WITH shown <- {mapping}\nInit == x \\in 0..9 /\\ y = 0\nNext == FALSE"
    assert verdicts(write_tla(body, CONFIG), f"(ENABLED <<T!Next>>_x) = ({expected})", engine=engine) == ["holds"]


@pytest.mark.parametrize("engine", ["explicit", "enumeration"])
@pytest.mark.parametrize("action", ["x' > x", "x' % 2 = 1", "1 = x'"])
def test_an_enabled_that_cannot_be_computed_is_unknown(write_tla, action, engine):
    [result] = results(write_tla(HEAD + ZERO + "Next == UNCHANGED both", CONFIG), f"ENABLED ({action})", engine=engine)
    assert result.verdict.value == "unknown"
    assert "no equation gives" in result.reason


def test_a_recursion_may_build_up_its_action(write_tla):
    go = "RECURSIVE Go(_, _)\nGo(A, n) == IF n = 0 THEN A ELSE Go(A \\/ both' = <<n, n - 1>>, n - 1)\n"
    path = write_tla(HEAD + ZERO + go + "Next == Go(x' = 0 /\\ y' = 0, 2)", CONFIG)
    assert verdicts(path, f"both \\in {CLIMB}", "x < 2", engine="explicit") == ["holds", "violated"]


VALUES = range(3)
STATES = list(product(VALUES, VALUES))
GENERATED = r"""
EXTENDS Integers
VARIABLES x, y, before
both == <<x, y>>
Sum == CHOOSE n \in 0..2 : n = (x + y) % 3
Then(A, B) == A \cdot B
Shift[d \in 0..2] == both' = <<(x + d) % 3, Sum>>
Init == x \in 0..2 /\ y \in 0..2 /\ before = <<>>
"""
ATOMS = {
    "both' = <<y, Sum>>": lambda x, y: {(y, (x + y) % 3)},
    "[a |-> x, b |-> y]' \\in [a : {y}, b : {0, x}]": lambda x, y: {(y, 0), (y, x)},
    "(x - 1)' \\in -1..(y - 1) /\\ UNCHANGED [k |-> y]": lambda x, y: {(new, y) for new in range(y + 1)},
    "Shift[y]": lambda x, y: {((x + y) % 3, (x + y) % 3)},
    "Sum > 0 /\\ x' = Sum /\\ y' = 2 - x": lambda x, y: {((x + y) % 3, 2 - x)} if (x + y) % 3 else set(),
}


def random_action(random, depth):
    """The text of an action, and a function from a state to its successors."""
    if not depth:
        return random.choice(list(ATOMS.items()))
    (a, first), (b, second) = (random_action(random, random.randrange(depth)) for _ in range(2))

    def composed(*state):
        return {end for middle in first(*state) for end in second(*middle)}

    return random.choice(
        [
            (f"({a}) \\cdot ({b})", composed),
            (f"Then({a}, {b})", composed),
            (f"both' \\in (0..2) \\X (0..2) /\\ ~~Then({a}, {b})", composed),
            (f"({a}) \\/ ({b})", lambda *state: first(*state) | second(*state)),
            (f"({a}) /\\ ({b})", lambda *state: first(*state) & second(*state)),
            (f"ENABLED Then({a}, {b}) /\\ ({b})", lambda *state: second(*state) if composed(*state) else set()),
        ]
    )


def takes_the_steps_meant(write_tla, seed, engine):
    text, successors = random_action(Random(seed), 3)
    steps = [f"<<<<{x}, {y}>>, <<{u}, {v}>>>>" for x, y in STATES for u, v in sorted(successors(x, y))]
    path = write_tla(f"{GENERATED}Next == ({text}) /\\ before' = both\nSteps == {{{', '.join(steps)}}}")
    asked = ["before = <<>> \\/ <<before, both>> \\in Steps", *(f"<<before, both>> # {step}" for step in steps[::3])]
    return verdicts(path, *asked, engine=engine) == ["holds", *["violated"] * len(steps[::3])]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", range(2))
def test_generated_actions_take_the_steps_that_they_mean(write_tla, seed, engine):
    assert takes_the_steps_meant(write_tla, seed, engine)


def test_a_planted_fault_in_solving_a_difference_shows(write_tla, monkeypatch):
    """The fault solves `x - c = e` as if it were `x + c = e`."""
    solve = assigning._Solver._by_arithmetic
    monkeypatch.setattr(
        assigning._Solver, "_by_arithmetic", lambda self, expr, *rest: solve(self, replace(expr, op=Op.ADD), *rest)
    )
    assert not all(takes_the_steps_meant(write_tla, seed, "explicit") for seed in range(2))


def test_a_planted_fault_in_a_function_of_actions_shows(write_tla, monkeypatch):
    """The fault takes every entry of the function, whatever the key."""

    def any_entry(function, key, body):
        return Builder(key.location).bind(Binder.EXISTS, function.bindings, body)

    monkeypatch.setattr(assigning, "_entry", any_entry)
    assert not all(takes_the_steps_meant(write_tla, seed, "explicit") for seed in range(2))
