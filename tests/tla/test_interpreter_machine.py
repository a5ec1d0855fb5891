"""Initial states, steps, claims and samples of small models."""

from itertools import product

import pytest

from verifier.core.errors import EvaluationError, InputError, Unsupported
from verifier.core.model import Move
from verifier.core.results import StepDescription
from verifier.tla.frontend import load_specification
from verifier.tla.interpreter import TlaMachine

PRELUDE = r"""
EXTENDS Integers
VARIABLES x, y
vars == <<x, y>>
Set(target, value) == target = value
Bump(v) == v' = v + 1
Both(A, B) == A /\ B
With(F(_), v) == F(v)
RECURSIVE Upto(_), Below(_, _), Positive(_)
Below(v, n) == v = n \/ (n > 0 /\ Below(v, n - 1))
Positive(v) == v = 1 \/ (v > 1 /\ Positive(v - 1))
Upto(n) == x' = n \/ (n > 0 /\ Upto(n - 1))
"""


@pytest.fixture
def machine_of(write_tla):
    def load(next="UNCHANGED vars", init=r"x = 0 /\ y = 0", more="", config="INIT Init NEXT Next"):
        return TlaMachine(load_specification(write_tla(f"{PRELUDE}Init == {init}\nNext == {next}\n{more}", config)))

    return load


@pytest.mark.parametrize(
    ("action", "successors"),
    [
        (r"x' \in 1..2 /\ y' = x'", {(1, 1), (2, 2)}),
        (r"x' \in 1..3 /\ x' = 2 /\ x' \in Nat /\ UNCHANGED y", {(2, 0)}),
        (r"Set(x', 2) /\ Bump(y)", {(2, 1)}),
        (r"Both(x' = 1 \/ x' = 2, With(Bump, y))", {(1, 1), (2, 1)}),
        (r"LET next == x' + 1 IN (x' = 1 \/ x' = 2) /\ y' = next", {(1, 2), (2, 3)}),
        (r"LET sum == x + y IN sum = 0 /\ x' \in 1..2 /\ y' = 1 /\ sum' = sum + 3", {(2, 1)}),
        (r"Below(x', 2) /\ Below(y', 0) /\ Positive(x')", {(1, 0), (2, 0)}),
        (r"Upto(2) /\ y' = 0", {(0, 0), (1, 0), (2, 0)}),
        (r"\A i \in 1..2 : IF i = 1 THEN x' \in 1..2 ELSE y' = x'", {(1, 1), (2, 2)}),
        (r"(x = 0 => x' = 3) /\ (x = 1 => x' = 2) /\ CASE y = 1 -> FALSE [] OTHER -> y' = 1", {(3, 1)}),
        (r"[x' = 1 /\ y' = 1]_vars", {(1, 1), (0, 0)}),
        (r"<<x' \in 0..1 /\ y' = 0>>_vars", {(1, 0)}),
        (r"x' = 1 /\ y' \in 0..1 /\ UNCHANGED (x - y)", {(1, 1)}),
        (r"x' = 1 /\ ENABLED (x' = 2) /\ ~ENABLED <<x' = x>>_x /\ ENABLED <<x' = x>>_vars /\ y' = 0", {(1, 0)}),
        (r"(\A i \in 1..3 : \E j \in 1..2 : i = j) /\ UNCHANGED vars", set()),
        (r" /\ ".join([r"x' \in 0..1", r"(y' = 1 \/ y' = 2)"] * 40), set(product((0, 1), (1, 2)))),
    ],
)
def test_enumerating_checking_and_sampling_agree(machine_of, action, successors):
    machine = machine_of(rf"x + y = 0 /\ ({action})")
    moves = set(machine.moves((0, 0)))
    assert {move.state for move in moves} == successors
    assert {move for state in product(range(4), repeat=2) for move in machine.moves_between((0, 0), state)} == moves
    assert set(machine.sample_states(500)) == successors | {(0, 0)}


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("x' = 1", "gives no value to y"),
        (r"x' = y' /\ y' = 1", "y is read before"),
        (r"(x = 0 \/ 1 \div x = 1) /\ UNCHANGED vars", "division by zero"),
        (r"(\E i \in 0..1 : 1 \div (1 - i) = 1) /\ UNCHANGED vars", "division by zero"),
    ],
)
def test_undefined_steps(machine_of, action, message):
    with pytest.raises(EvaluationError, match=message):
        list(machine_of(action).moves((0, 0)))


def test_initial_states(machine_of):
    machine = machine_of(init=r"LET twice == 2 * x IN x \in 1..2 /\ (Set(y, twice) \/ y = 2)")
    assert list(machine.initial_states()) == [(1, 2), (2, 4), (2, 2)]
    assert machine.is_initial((2, 4))
    assert not machine.is_initial((1, 4))


def test_steps_are_named_and_constrained(machine_of):
    machine = machine_of(
        r"\E i \in {1} : LET Go(n) == \E j \in 1..2 : x' = n /\ y' = j IN Go(i + 1)",
        more="Slow == y' < 2",
        config="INIT Init NEXT Next ACTION_CONSTRAINT Slow",
    )
    first, second = machine.moves((0, 0))
    assert (first.allowed, second.allowed) == (True, False)
    step = machine.describe((0, 0), second)
    assert step == StepDescription("Go(2)", step.location, ("j = 2",))


def test_huge_choices_are_checked_and_sampled_without_enumeration(machine_of):
    machine = machine_of(
        r"\E i, j \in 1..2000 : x' = [x EXCEPT ![i] = 1 - @] /\ y' = j", r"x \in [1..2000 -> 0..1] /\ y = 0"
    )
    sample = list(machine.sample_states(2000))
    assert sample == list(machine.sample_states(2000))
    assert {machine.is_initial(state) for state in sample} == {True, False}
    before = ((0,) * 2000, 0)
    assert next(machine.moves_between(before, ((0, 1, *before[0][2:]), 7))).key[1:] == (2, 7)


@pytest.mark.parametrize(("keyword", "subject"), [("CONSTRAINT", "x"), ("ACTION_CONSTRAINT", "x'")])
def test_samples_stop_just_outside_the_constraint(machine_of, keyword, subject):
    machine = machine_of(
        r"Bump(x) /\ y' = y", more=f"Small == {subject} < 3", config=f"INIT Init NEXT Next {keyword} Small"
    )
    assert {x for x, _ in machine.sample_states(500)} == {0, 1, 2, 3}


def test_a_value_outside_a_changing_set_is_never_one_inside_it(machine_of):
    machine = machine_of(r"x' = x \cup {CHOOSE v : v \notin x} /\ y' = y")
    (move,) = machine.moves((frozenset(), 0))
    with pytest.raises(Unsupported):
        list(machine.moves(move.state))


def test_claims_are_split_and_named(machine_of):
    machine = machine_of(
        more="Low == x < 5\n"
        "Inv == Low /\\ y >= 0 /\\ (Top:: y < 9)\n"
        "Live(n) == x = n ~> y = n\n"
        "All == x = 0 /\\ []Low /\\ [][x' > x]_x /\\ \\A n \\in 1..2 : Live(n)"
    )
    assert [goal.name for goal in machine.claim("Inv").goals] == ["Low", "Inv!2", "Top"]
    goals = machine.claim("All").goals
    assert [goal.kind.value for goal in goals] == ["initial", "invariant", "step", "temporal", "temporal"]
    assert [goals[2].test((1, 0), Move((x, 0))) for x in range(3)] == [False, True, True]
    assert [[test((1, 2), None) for test in goal.formula.atoms()] for goal in goals[3:]] == [
        [True, False],
        [False, True],
    ]
    assert [goal.kind.name for goal in machine.claim("Next").goals] == ["STEP"]


def test_fairness_through_quantifiers(machine_of):
    machine = machine_of(
        more=r"Spec == Init /\ [][Next]_vars /\ []<>(x = 0) /\ \A n \in 1..2 : SF_x(x' = n)",
        config="SPECIFICATION Spec",
    )
    assert [(fair.strong, fair.enabled((1, 0), None)) for fair in machine.fairness()] == [(True, False), (True, True)]
    assert len(machine.assumed_formulas()) == 1


def test_enabled_is_taken_before_substitution(machine_of, write_tla):
    write_tla("VARIABLES a, b\nCan == ENABLED (a' = 1 /\\ b' = 2)", name="Inner")
    machine = machine_of(more="I == INSTANCE Inner WITH a <- x, b <- x")
    assert machine.claim("I!Can").goals[0].test((0, 0), None)


def test_ewd840_reaches_as_many_states_as_under_tlc(corpus):
    machine = TlaMachine(load_specification(corpus / "reference/ewd840/EWD840.tla", defines={"N": "3"}))
    reached, frontier = set(), set(machine.initial_states())
    while frontier:
        reached |= frontier
        frontier = {move.state for state in frontier for move in machine.moves(state)} - reached
    assert len(reached) == 302


def test_a_false_assumption_names_its_constants(machine_of):
    machine = machine_of(more="CONSTANT N\nASSUME N > 0", config="INIT Init NEXT Next CONSTANT N = 0")
    with pytest.raises(InputError, match=r"Model.tla:\d+: ASSUME N > 0 is false with N = 0"):
        machine.check_assumptions()


def test_an_except_outside_the_domain_is_a_warning_once_for_each_place(machine_of):
    machine = machine_of(
        next="x' = [x EXCEPT !.sum = @ + 1] /\\\n y' = [y EXCEPT ![x.sum].cuont = 1]",
        init="x = [sum |-> 1] /\\ y = <<[count |-> 0]>>",
    )
    (state,) = machine.initial_states()
    assert machine.warnings() == []
    for _ in range(3):
        ((state, _, _),) = machine.moves(state)
    assert machine.warnings() == ['Model.tla:15: an EXCEPT changes nothing, as "cuont" is outside the domain']
