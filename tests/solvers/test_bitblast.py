"""Circuits, and their clauses, have the values of their terms at every point of tiny domains."""

from itertools import product
from math import inf

import pytest
from hypothesis import given, settings

from tests.core.expressions import Store, booleans, integers
from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.terms import Terms
from verifier.core.walk import Evaluation, support
from verifier.solvers.bits.aig import Aig
from verifier.solvers.bits.bitblast import Blaster, decode, width
from verifier.solvers.bits.cnf import Template
from verifier.solvers.cadical import Cadical

RANGES = [(0, 7), (-5, 3), (-4, -1), (3, 8), (2, 2)]


def blaster_on(aig):
    return Blaster(aig, lambda variable: [aig.new_input() for _ in range(width(variable))])


def assert_exact(terms, term):
    aig, solver, inputs = Aig(), Cadical(Budget()), {}
    blaster, variables, result = blaster_on(aig), support([term]), terms.var_like(term, "result")
    bits = [bit for variable in variables for bit in blaster.stored(variable, variable)]
    literals = Template(aig, [*bits, *blaster.stored(term, result)]).copy(solver, inputs)
    for values in product(*(range(variable.lo, variable.hi + 1) for variable in variables)):
        point = dict(zip(variables, values, strict=True))
        signs = [(point[each] - each.lo) >> place & 1 for each in variables for place in range(width(each))]
        assert solver.solve([bit if sign else -bit for bit, sign in zip(literals, signs, strict=False)], inf)
        assert decode(result, [solver.value(bit) for bit in literals[len(bits) :]]) == Evaluation(point)(term), point


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(integers | booleans)
def test_random_terms(expression):
    store = Store()
    assert_exact(store.terms, store.build(expression))


@pytest.mark.parametrize("operation", ["add", "sub", "mul", "div", "mod", "eq", "le"])
def test_every_operation_on_every_kind_of_range(operation):
    terms = Terms()
    apply = getattr(terms, operation)
    constants = [terms.integer(value) for value in (-4, -3, 0, 1, 2, 3, 4, 7, 16)]
    for first in RANGES:
        x = terms.int_var("x", *first)
        for a, b in product([x, terms.neg(x)], [*constants, *(terms.int_var("y", *second) for second in RANGES)]):
            assert_exact(terms, apply(a, b))
            assert_exact(terms, apply(b, a))


def test_wrapping_around_a_power_of_two_takes_no_gate():
    terms, aig = Terms(), Aig()
    x = terms.int_var("x", 0, 255)
    shifted = terms.mod(terms.mul(terms.div(x, terms.integer(4)), terms.integer(16)), terms.integer(256))
    blaster_on(aig).stored(shifted, x)
    assert not any(aig.operands)


def test_the_range_excludes_exactly_the_unused_codes():
    aig, solver, x = Aig(), Cadical(Budget()), Terms().int_var("x", -2, 2)
    blaster = blaster_on(aig)
    in_range, *bits = Template(aig, [blaster.in_range(x), *blaster.stored(x, x)]).copy(solver, {})
    for code in range(8):
        fixed = [bit if code >> place & 1 else -bit for place, bit in enumerate(bits)]
        assert solver.solve([in_range, *fixed], inf) == (code < 5)


def test_an_unbounded_integer_is_refused():
    terms = Terms()
    with pytest.raises(Unsupported, match="x is an integer with no bound"):
        blaster_on(Aig()).bit(terms.le(terms.int_var("x"), terms.integer(3)))


def test_clauses_past_the_memory_limit_are_refused():
    with pytest.raises(Undecided, match="memory"):
        Cadical(Budget(memory_gb=1e-5)).add([[1]] * 1000)
