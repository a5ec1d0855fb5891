"""The checks on real source text, through both the compiler and the interpreter."""

import pytest

from verifier import api

CONFIG = "INIT Init\nNEXT Next\n"


@pytest.fixture
def model(write_tla):
    def load(init, step):
        body = f"EXTENDS Integers\nVARIABLE x\nf == [i \\in 0..2 |-> i]\nInit == {init}\nNext == {step}"
        return api.load(str(write_tla(body, CONFIG)))

    return load


def outcome(result):
    return result.verdict, result.trace and [state.values["x"].json for state in result.trace.states]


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
        ("x = 0", "x' = x + 1", "<>(x = 9)", ("unknown", None)),
        ("x = 0", "x' = f[x] + 1", "x < 9", ("error", [0, 1, 2, 3])),
        ("x = 0", "x' = f[x] + 1", "deadlock", ("error", [0, 1, 2, 3])),
        ("x = 0", "\\E d \\in 1..2 : x + d <= 2 /\\ x' = x + d", "deadlock", ("violated", [0, 2])),
        ("x = 0", "x' = x", "deadlock", ("bounded", None)),
        ("\\E i \\in 0..3 : x = f[i]", "x' = x", "x < 9", ("error", [])),
    ],
)
def test_bmc(model, init, step, claim, expected):
    assert outcome(api.bmc(model(init, step), [claim], depth=5).results[0]) == expected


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
