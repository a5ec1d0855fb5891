"""The checks on real source text, through both the compiler and the interpreter."""

from itertools import groupby

import pytest

from verifier import api

CONFIG = "SPECIFICATION Spec\n"


@pytest.fixture
def model(write_tla):
    def load(init, step):
        body = f"EXTENDS Integers\nVARIABLE x\nf == [i \\in 0..2 |-> i]\nInit == {init}\nNext == {step}"
        return api.load(str(write_tla(body + "\nSpec == Init /\\ [][Next]_x /\\ WF_x(Next)", CONFIG)))

    return load


def outcome(result):
    """Without stuttering."""
    return result.verdict, result.trace and [
        x for x, _ in groupby(state.values["x"].json for state in result.trace.states)
    ]


@pytest.mark.parametrize(
    ("init", "step", "claim", "expected"),
    [
        ("x = 0", "x' = x + 1", "x < 3", ("violated", [0, 1, 2, 3])),
        ("x = 0", "x' = x + 1", "x < 9", ("bounded", None)),
        ("x = 0", "x' = x + 1", "f[x] < 9", ("error", [0, 1, 2, 3])),
        ("x = 0", "x' = x + 1", "[][x' < 2]_x", ("violated", [0, 1, 2])),
        ("x = 0", "x' = x + 1", "[][f[x'] < 9]_x", ("error", [0, 1, 2, 3])),
        ("x = 0", "x' = x + 1", "<>(f[x] = 9)", ("error", [0, 1, 2, 3])),
        ("x = 0", "x' = x + 1", "[]<><<f[x'] = 9>>_x", ("error", [0, 1, 2, 3])),
        ("x = 0", "x' = x + 1", "<>(x = 9)", ("bounded", None)),
        ("x = 0", "x' = x + 1", "<>(x < 0)", ("bounded", None)),
        ("x = 0", "x' = (x + 1) % 3", "<>(x = 9)", ("violated", [0, 1, 2])),
        ("x = 0", "x' = (x + 1) % 3", "[]<>(x = 2)", ("bounded", None)),
        ("x = 0", "x < 2 /\\ x' = x + 1", "[]<>(x = 0)", ("violated", [0, 1, 2])),
        ("x = 0", "x' = f[x] + 1", "x < 9", ("error", [0, 1, 2, 3])),
        ("x = 0", "x' = f[x] + 1", "deadlock", ("error", [0, 1, 2, 3])),
        ("x = 0", "\\E d \\in 1..2 : x + d <= 2 /\\ x' = x + d", "deadlock", ("violated", [0, 2])),
        ("x = 0", "x' = x", "deadlock", ("bounded", None)),
        ("\\E i \\in 0..3 : x = f[i]", "x' = x", "x < 9", ("error", [])),
    ],
)
@pytest.mark.parametrize("shortest", [False, True])
def test_bmc(model, init, step, claim, expected, shortest):
    assert outcome(api.bmc(model(init, step), [claim], 5, shortest).results[0]) == expected


@pytest.mark.parametrize("solver", ["cadical", "z3"])
@pytest.mark.parametrize("shortest", [False, True])
def test_a_lasso_is_found_at_the_depth_of_its_last_state(model, solver, shortest):
    cycle = model("x = 0", "x' = (x + 1) % 4")
    results = [api.bmc(cycle, ["<>(x = 9)"], depth, shortest, solver=solver).results[0] for depth in (2, 3)]
    assert [outcome(result) for result in results] == [("bounded", None), ("violated", [0, 1, 2, 3])]


@pytest.mark.parametrize(
    ("step", "candidate", "expected"),
    [
        ("x' = x + 1", "x \\in Nat", ("holds", None)),
        ("x' = x + 1", "x \\in 0..1000", ("not-inductive", [1000, 1001])),
        ("x' = x + 1", "x \\in 1..2", ("violated", [0])),
        ("x' = IF x = 77 THEN -1 ELSE x", "x \\in Nat", ("not-inductive", [77, -1])),
        ("x' = f[x]", "x \\in 0..3", ("not-inductive", [3])),
        ("x' = (x + 1) % 4", "x \\in 0..3 /\\ f[x] < 9", ("not-inductive", [2, 3])),
    ],
)
def test_induct(model, step, candidate, expected):
    assert outcome(api.induct(model("x = 0", step), candidate).results[0]) == expected
