"""Specifications and temporal formulas in their less usual forms."""

import pytest

from verifier import api
from verifier.core.errors import InputError

COUNTER = r"""
EXTENDS Integers, Sequences
VARIABLE x
Init == x = 0
Next == x < 3 /\ x' = x + 1
Safe == Init /\ [][Next]_x
"""
FAIR = COUNTER + "Spec == Safe /\\ WF_x(Next)\n"
RING = r"""
EXTENDS Integers
VARIABLES x, y
Init == x \in {0, 4} /\ y = 0
Up == x' = (x + 1) % 5 /\ y' = y
Reset == x' = 0 /\ y' = y
Next == Up \/ Reset
Box == [][Next]_<<x, y>>
"""
CONFIG = "SPECIFICATION Spec CHECK_DEADLOCK FALSE"
engines = pytest.mark.parametrize("engine", ["explicit", "bdd"])  # one for each reader of formulas


def check(path, *properties, engine="explicit"):
    return api.check(api.load(path), properties, engine=engine, limits=api.Limits(timeout=60))


def assert_verdicts(path, expected, engine):
    assert {each.name: each.verdict.value for each in check(path, *expected, engine=engine).results} == expected


@engines
def test_a_case_takes_the_formula_of_its_first_true_arm(write_tla, engine):
    expected = {
        "CASE x = 0 -> <>(x = 3) [] x < 2 -> [](x = 9) [] OTHER -> [](x = 9)": "holds",
        "CASE x = 1 -> <>(x = 3) [] OTHER -> [](x = 0)": "violated",
        "[](CASE x < 2 -> <>(x = 1) [] x >= 0 -> [](x > 1))": "holds",
        "[](CASE x < 2 -> <>(x = 1) [] x = 2 -> [](x > 1))": "error",
    }
    assert_verdicts(write_tla(FAIR, CONFIG), expected, engine)


@engines
def test_a_case_at_the_top_needs_an_arm_only_in_the_initial_state(write_tla, engine):
    expected = {
        "CASE x = 0 -> <>(x = 3) [] x = 1 -> [](x = 9)": "holds",
        "CASE x = 0 -> [](x < 3)": "violated",
        "CASE x = 1 -> <>(x = 3)": "error",
        "x = 1 => CASE x = 1 -> [](x = 9)": "holds",
        "CASE x < 2 -> (CASE x = 0 -> <>(x = 3)) [] OTHER -> [](x = 9)": "holds",
        "IF x = 0 THEN (CASE x = 1 -> <>(x = 3)) ELSE <>(x = 3)": "error",
    }
    assert_verdicts(write_tla(FAIR, CONFIG), expected, engine)


@engines
def test_what_a_constant_test_rules_out_is_not_evaluated(write_tla, engine):
    expected = {
        "CASE N = 0 -> <>(x = 3) [] OTHER -> <>(x \\div N = 7)": "holds",
        "IF N # 0 THEN <>(x \\div N = 7) ELSE [](x < 3)": "violated",
        "\\A n \\in 0..1 : n # 0 => <>(x \\div n = 3)": "holds",
        "N = 0 \\/ <>(x \\div N = 7)": "holds",
        "N # 0 \\/ <>(x \\div N = 7)": "error",
        "1 \\div N = 0 => <>(x = 3)": "error",
    }
    assert_verdicts(write_tla(FAIR + "N == 0", CONFIG), expected, engine)


@engines
def test_a_recursion_that_ends_on_constants_builds_a_formula(write_tla, engine):
    body = r"""
RECURSIVE Visits(_), Each(_, _), Later(_, _)
Visits(route) == IF route = <<>> THEN TRUE ELSE <>(x = Head(route) /\ Visits(Tail(route)))
Each(S, v) == S = {} \/ (LET n == CHOOSE n \in S : TRUE IN <>(v = n) /\ Each(S \ {n}, v))
Later(n, F) == CASE n = 0 -> F [] OTHER -> <>Later(n - 1, F)
Local(top) == LET RECURSIVE Up(_)
                  Up(n) == n < top => (x = n ~> x = n + 1) /\ Up(n + 1)
              IN Up(0)
"""
    expected = {
        "Visits(<<1, 2, 3>>)": "holds",
        "Visits(<<2, 1>>)": "violated",
        "Each(0..3, x)": "holds",
        "Each(0..4, x)": "violated",
        "Later(2, [](x = 3))": "holds",
        "Later(2, [](x = 2))": "violated",
        "Local(3)": "holds",
        "Local(4)": "violated",
    }
    assert_verdicts(write_tla(FAIR + body, CONFIG), expected, engine)


def test_a_recursion_that_depends_on_the_state_is_unknown(write_tla):
    path = write_tla(FAIR + "RECURSIVE F(_)\nF(n) == IF x = n THEN <>(x = 3) ELSE F(n + 1)", CONFIG)
    [result] = check(path, "F(0)").results
    assert result.verdict.value == "unknown"
    assert "does not end on constants" in result.reason


@engines
@pytest.mark.parametrize(
    "spec",
    [
        "Fairly(F) == F /\\ WF_x(Next)\nBuilt(Wrap(_)) == Wrap(Safe)\nSpec == Built(Fairly)",
        "Built(Wrap(_, _)) == Wrap(Init, Next)\nOf(v) == Built(LAMBDA I, N : I /\\ [][N]_v /\\ WF_v(N))\nSpec == Of(x)",
        "RECURSIVE Fair(_)\nFair(n) == n < 3 => WF_x(x = n /\\ Next) /\\ Fair(n + 1)\nSpec == Safe /\\ Fair(0)",
    ],
)
def test_a_specification_may_come_through_operators(write_tla, spec, engine):
    expected = {"x < 4": "holds", "<>[](x = 3)": "holds", "[]<>(x = 0)": "violated"}
    assert_verdicts(write_tla(COUNTER + spec, CONFIG), expected, engine)


@engines
@pytest.mark.parametrize(
    "spec",
    [
        r"Init /\ Box /\ [](x < 3)",
        r"[](x < 3) /\ Init /\ Box",
        r"Init /\ x = 0 /\ [][x' < 3]_<<x, y>> /\ Box",
        r"Init /\ Box /\ \A n \in 3..4 : x # n /\ [][x' # n]_x",
        r"Init /\ Box /\ \A n \in 3..4 : [](x # n)",
        r"LET Only(A) == [][A]_<<x, y>> IN Init /\ x = 0 /\ Only(Next) /\ Only(x' < 3)",
    ],
)
def test_a_further_safety_conjunct_removes_states_and_steps(write_tla, spec, engine):
    expected = {"x < 3": "holds", "x < 2": "violated", "[][x' # 3]_x": "holds", "ENABLED Up": "holds"}
    assert_verdicts(write_tla(f"{RING}Spec == {spec}", CONFIG), expected, engine)


def test_a_restriction_is_named_and_leaves_the_actions_their_names(write_tla):
    report = check(write_tla(RING + r"Spec == Init /\ Box /\ [](x < 3)", CONFIG), "x < 2")
    assert any("`[](x < 3)` removes the states and steps" in note for note in report.notes)
    assert [state.step.action for state in report.results[0].trace.states[1:]] == ["Up", "Up"]


@engines
def test_fairness_counts_the_steps_that_a_restriction_removes(write_tla, engine):
    """At 2 the action stays enabled and cannot be taken, so only the runs that keep resetting are fair."""
    path = write_tla(RING + r"Spec == Init /\ Box /\ [](x < 3) /\ WF_x(Up)", CONFIG)
    assert_verdicts(path, {"[]<>(x = 0)": "holds", "[]<>(x = 2)": "violated"}, engine)


def test_a_state_that_a_restriction_leaves_no_step_is_a_deadlock(write_tla):
    [result] = check(write_tla(COUNTER + r"Spec == Safe /\ [](x < 2)", "SPECIFICATION Spec")).results
    assert (result.verdict.value, len(result.trace.states)) == ("violated", 2)


@engines
def test_boxes_on_separate_variables_step_alone_or_together(write_tla, engine):
    spec = r"Spec == x = 0 /\ y = 0 /\ [][x < 2 /\ x' = x + 1]_x /\ [][y < 2 /\ y' = y + 1]_y"
    expected = {
        "x + y <= 4": "holds",
        "x >= y": "violated",
        "y >= x": "violated",
        r"[][x' = x \/ y' = y]_<<x, y>>": "violated",
    }
    assert_verdicts(write_tla(RING + spec, CONFIG), expected, engine)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [(r"Init /\ [][Up]_x /\ [][Reset]_x", "has y"), (r"Init /\ Box /\ \E n \in 1..2 : [](x < n)", "safety conjuncts")],
)
def test_safety_conjuncts_that_give_no_single_action_are_refused(write_tla, spec, cause):
    with pytest.raises(InputError, match=cause):
        api.load(write_tla(f"{RING}Spec == {spec}", CONFIG))
