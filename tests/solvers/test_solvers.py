import pytest
from hypothesis import given, settings

from tests.clock import AMPLE
from tests.core.expressions import POINTS, Store, booleans, meaning
from verifier.core.limits import Budget, Exhausted, Limits
from verifier.core.terms import Terms
from verifier.solvers.bit_solver import BitSolver
from verifier.solvers.smtlib import Script
from verifier.solvers.turns import Turns
from verifier.solvers.z3_solver import Z3Solver

quick = settings(max_examples=50, derandomize=True, deadline=None, database=None)
AWKWARD_NAMES = ["and", "a|b", "a\\b", "", "@x", "é\n", 'f["a b"]', "x~1 true", "t", "1", ")"]


def cvc5_answer(term):
    cvc5 = pytest.importorskip("cvc5")
    script = Script()
    script.assert_(term)
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL)\n{script.take()}", "query")
    while not (command := parser.nextCommand()).isNull():
        assert not command.invoke(solver, parser.getSymbolManager())
    return str(solver.checkSat())


def turns_in_which_z3_is_silent(budget):
    solver = Turns(budget)
    solver._solvers["z3"].check_until = lambda *_: None
    return solver


@pytest.mark.parametrize("opening", [Z3Solver, BitSolver, turns_in_which_z3_is_silent])
@quick
@given(booleans, booleans)
def test_a_solver_agrees_with_enumeration(opening, added, assumed):
    store, solver = Store(), opening(Budget())
    solver.add(store.build(added))
    for extra in assumed, ("not_", assumed), True:
        solutions = [point for point in POINTS if meaning(added, point) and meaning(extra, point)]
        assert solver.check(store.build(extra)) == bool(solutions)
        if solutions:
            assert dict(zip(store.variables, solver.values(list(store.variables.values())), strict=True)) in solutions


@quick
@given(booleans)
def test_cvc5_reads_the_same_meaning(expression):
    expected = "sat" if any(meaning(expression, point) for point in POINTS) else "unsat"
    assert cvc5_answer(Store().build(expression)) == expected


def test_any_name_is_a_symbol():
    terms, solver = Terms(), Z3Solver(Budget())
    variables = [terms.int_var(name) for name in AWKWARD_NAMES]
    values = [(-1000) ** i for i in range(len(variables))]
    term = terms.all(map(terms.eq, variables, map(terms.integer, values)))
    assert solver.check(term)
    assert solver.values(variables) == values
    assert cvc5_answer(term) == "sat"


def test_a_deep_shared_term_prints_in_linear_size():
    terms, script = Terms(), Script()
    term = terms.int_var("x")
    for i in range(3000):
        term = terms.ite(terms.bool_var(f"p{i}"), term, terms.add(term, term))
    script.assert_(terms.le(term, terms.integer(0)))
    assert len(script.take()) < 3000 * 200


def too_many_pigeons():
    terms = Terms()
    holes = [terms.int_var(f"pigeon{i}", 1, 29) for i in range(30)]
    return terms.all(terms.ne(a, b) for i, a in enumerate(holes) for b in holes[:i])


def test_a_query_that_cannot_be_answered_ends_at_the_deadline(monkeypatch):
    def ask(solver, command):
        asked.append(command)
        return really_ask(solver, command)

    # The clock stands still until Z3 has the query, so it is Z3's own timer that ends it.
    asked, really_ask = [], Z3Solver._ask
    monkeypatch.setattr(Z3Solver, "_ask", ask)
    monkeypatch.setattr("verifier.core.limits.monotonic", lambda: len(asked))
    with pytest.raises(Exhausted, match="time limit"):
        Z3Solver(Limits(0.1).budget()).check(too_many_pigeons())


def test_the_memory_limit_ends_a_query_and_not_the_process():
    solver = Z3Solver(Limits(AMPLE, memory_gb=0.001).budget())
    with pytest.raises(Exhausted, match="memory limit"):
        solver.check(too_many_pigeons())


def test_huge_limits_are_no_limits():
    assert Z3Solver(Limits(1e15, memory_gb=1e15).budget()).check(Store().build(("lt", "x", "y")))


def test_z3_goes_on_alone_where_an_integer_has_no_bound():
    terms, solver = Terms(), Turns(Budget())
    z3, silences = solver._solvers["z3"], [None]
    answer = z3.check_until
    z3.check_until = lambda *asked: silences.pop() if silences else answer(*asked)
    x = terms.int_var("x")
    assert solver.check(terms.eq(x, terms.integer(10**30)))
    assert (solver.values([x]), solver.answered_by, silences) == ([10**30], "z3", [])
