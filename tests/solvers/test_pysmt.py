"""Solvers that are reached through pySMT."""

import pytest
from pysmt.environment import get_env
from pysmt.logics import QF_LIA
from pysmt.solvers.cvcfive import CVC5Solver

from tests.models.test_models import DEPTH, LIMITS, MODELS, each, expected, load, verdicts
from verifier import api
from verifier.core.errors import InputError
from verifier.core.limits import Budget, Undecided
from verifier.core.terms import Terms
from verifier.solvers.pysmt_solver import PysmtSolver


@pytest.mark.parametrize("name", ["cvc5", "z3"])
def test_division_rounds_down_as_the_logic_becomes_non_linear(name):
    terms, solver = Terms(), PysmtSolver(name, Budget())
    outside, known = get_env(), len(get_env().stc.memoization)
    a, b, q, r = terms.int_var("a"), terms.int_var("b", 1, 4), terms.int_var("q"), terms.int_var("r")
    solver.add(terms.le(b, terms.integer(3)))
    for divisor in (terms.integer(3), b):
        results = terms.and_(terms.eq(q, terms.div(a, divisor)), terms.eq(r, terms.mod(a, divisor)))
        for value in (-(10**20) - 1, -7, -6, 0, 7):
            given = [results, terms.eq(a, terms.integer(value)), terms.eq(b, terms.integer(3))]
            assert solver.check(*given)
            assert solver.values([q, r]) == list(divmod(value, 3))
            assert not solver.check(*given, terms.ne(q, terms.integer(value // 3)))
    assert not solver.check(terms.eq(b, terms.integer(4)))
    assert get_env() is outside and len(outside.stc.memoization) == known


def test_a_linear_solver_says_why_it_cannot_answer(monkeypatch):
    monkeypatch.setattr(CVC5Solver, "LOGICS", [QF_LIA])
    terms, solver = Terms(), PysmtSolver("cvc5", Budget())
    x = terms.int_var("x")
    assert solver.check(terms.eq(terms.mod(x, terms.integer(3)), terms.integer(2)))
    with pytest.raises(Undecided, match="cvc5 has no non-linear"):
        solver.check(terms.eq(terms.mul(x, x), terms.integer(4)))


@each(MODELS)
def test_bounded_search_on_cvc5_finds_every_failure(path):
    wanted = {name: verdict.replace("holds", "bounded") for name, verdict in expected(path).items()}
    depth = DEPTH if path.suffix == ".tla" else DEPTH // 2
    assert verdicts(api.bmc(load(path), depth=depth, limits=LIMITS, solver="cvc5")) == wanted


def test_induction_and_refinement_run_on_cvc5_alone(monkeypatch):
    monkeypatch.setattr("verifier.solvers.choosing.Z3Solver", None)
    ring = api.load("ewd840", n=3)
    proved = api.induct(ring, "TypeOK /\\ Inv", ["TerminationDetection"], solver="cvc5")
    assert set(verdicts(proved).values()) == {"holds"}
    assert "the solver is cvc5, through pySMT" in proved.notes
    assert set(verdicts(api.induct(ring, "TerminationDetection", solver="cvc5")).values()) == {"not-inductive"}
    refined = api.refine(ring, "TD!Spec", "TypeOK /\\ Inv", engine="bdd", solver="cvc5")
    assert set(verdicts(refined).values()) == {"holds"}
    assert any("cvc5" in note and "only for the induction" in note for note in refined.notes)


def test_an_unknown_name_lists_the_solvers():
    ring = api.load("ewd840", n=2)
    with pytest.raises(InputError, match=r"choose one of auto, cadical, z3, .*cvc5"):
        api.bmc(ring, solver="oracle")
    with pytest.raises(InputError, match=r"choose one of auto, z3, .*cvc5"):
        api.induct(ring, solver="cadical")
