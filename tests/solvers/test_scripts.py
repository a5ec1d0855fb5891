"""A script that is not trusted gets a true answer or none."""

import pytest

from tests.logic_helpers import is_satisfiable
from verifier.core.terms import Terms
from verifier.solvers.scripts import Checker, Refused
from verifier.solvers.standalone import Library, Refutation

pytestmark = pytest.mark.parametrize("checker", Checker)
START = "(set-logic QF_LIA)(declare-const x Int)"


def test_answers(checker):
    assert is_satisfiable(f"{START}(assert (< x 0)) ; (assert false)\n(check-sat)", checker)
    assert not is_satisfiable(f"{START}(assert (< x x))(check-sat)", checker)
    square = "(set-logic QF_NIA)(declare-const x Int)(assert (= (* x x) {}))(check-sat)"
    assert [is_satisfiable(square.format(value), checker) for value in ("4", "(- 4)")] == [True, False]
    assert not is_satisfiable(
        "(set-logic UF)(declare-sort N 0)(declare-fun p (N) Bool)(declare-const n N)"
        "(assert (forall ((m N)) (p m)))(assert (not (p n)))(check-sat)",
        checker,
    )


@pytest.mark.parametrize(
    "rest",
    [
        "",
        '(echo "unsat")(check-sat)',
        "(exit)(check-sat)",
        "(check-sat)(assert false)(check-sat)",
        "(check-sat)(exit)",
        "(push 1)(assert false)(check-sat)",
        "(check-sat-assuming (false))",
        "(reset)(check-sat)",
        "(set-option :regular-output-channel |written|)(check-sat)",
        '(include "other.smt2")(check-sat)',
        "(set-info :status unsat)(check-sat)",
        "(|exit|)(check-sat)",
        "(declare-const |a\\| Int)(check-sat)",
        "#| |#(check-sat)",
        "; a comment\r(exit)\n(check-sat)",
        "(assert true))(check-sat)",
        "((assert true)(check-sat)",
        "()(check-sat)",
        "(assert \0 false)(check-sat)",
        "(assert undeclared)(assert false)(check-sat)",
        "(assert x y)(check-sat)",
    ],
)
def test_anything_else_is_refused(checker, rest, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refused):
        is_satisfiable(START + rest, checker)
    assert not list(tmp_path.iterdir())


def test_names_stay_names_and_stay_apart(checker):
    terms = Terms()
    names = [
        "a|b",
        "a\\b",
        "a\nb",
        "a;b",
        "a_b",
        "a_b~2",
        "é",
        "",
        "and",
        "1",
        "@x",
        "x",
        "x",
        "|) (exit) (|",
        "x" * 99,
    ]
    flags = [terms.bool_var(name) for name in names]
    for only in flags:
        script = Refutation(Library(flags))
        script.assume(script.call(only.name, only, {}))
        others = script.call(only.name, terms.any(flag for flag in flags if flag is not only), {})
        assert is_satisfiable(str(script.concluding(others)), checker)
