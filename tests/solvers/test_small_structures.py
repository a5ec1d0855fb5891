"""The circuit of a first-order formula has a solution just if a structure of its size satisfies the formula."""

from itertools import combinations

import pytest

from tests.clock import AMPLE
from verifier.core.limits import Limits
from verifier.logic.arithmetic import ONE, at_most, divided, equals, less, plus, times
from verifier.logic.axioms.sums import total
from verifier.logic.quantifiers import exists, forall
from verifier.logic.terms import BOOL, INT, Op, Store, and_, implies, ite, not_, numeral
from verifier.solvers.quantified.circuit import Circuit

SIZES = range(1, 6)


class Language:
    def __init__(self):
        self.store = store = Store()
        self.node = store.sort("node", "Node")
        self.x, self.y, self.z = (store.variable(self.node) for _ in range(3))
        self.f, self.weight = store.symbol("f", "f", self.node), store.symbol("weight", "weight", INT)
        self.p, self.q, self.edge = (store.symbol(name, name, BOOL) for name in ("p", "q", "edge"))

    def circuit(self, formula, size, numbers=range(3)):
        return Circuit(self.store, [formula], size, numbers, Limits(AMPLE).budget())


def differ(*terms):
    return and_(*(not_(equals(*pair)) for pair in combinations(terms, 2)))


def three_elements(s):
    return exists([s.x, s.y, s.z], differ(s.x, s.y, s.z))


def pairing(s):
    return forall([s.x], and_(differ(s.f(s.x), s.x), equals(s.f(s.f(s.x)), s.x)))


def triangles(s):
    return forall([s.x], and_(differ(s.f(s.x), s.x), equals(s.f(s.f(s.f(s.x))), s.x)))


def endless_order(s):
    x, y, z = s.x, s.y, s.z
    is_transitive = forall([x, y, z], implies(and_(s.edge(x, y), s.edge(y, z)), s.edge(x, z)))
    return and_(is_transitive, forall([x], and_(not_(s.edge(x, x)), exists([y], s.edge(x, y)))))


def different_weights(s):
    return forall([s.x, s.y], implies(equals(s.weight(s.x), s.weight(s.y)), equals(s.x, s.y)))


def exact_half(s):
    return equals(total([s.x], s.p(s.x), ONE), total([s.x], not_(s.p(s.x)), ONE))


def heavy_sum(s):
    return equals(total([s.x], s.p(s.x), s.weight(s.x)), numeral(7))


def witnesses_beside_a_constant(s):
    named = s.store.constant("named", s.node)
    return exists([s.x], and_(s.p(s.x), exists([s.y], and_(not_(s.p(s.y)), differ(s.x, s.y, named)))))


def atoms_are_extra(s):
    return exists([s.x, s.y], differ(s.x, s.y, s.store.constant("nil", s.node, is_atom=True)))


@pytest.mark.parametrize("gate", [Circuit.gate, Circuit.gate_up_to_symmetry])
@pytest.mark.parametrize(
    ("build", "sizes"),
    [
        (three_elements, [3, 4, 5]),
        (pairing, [2, 4]),
        (triangles, [3]),
        (endless_order, []),
        (different_weights, [1, 2, 3]),
        (exact_half, [2, 4]),
        (heavy_sum, [4, 5]),
        (witnesses_beside_a_constant, [3, 4, 5]),
        (atoms_are_extra, [2, 3, 4, 5]),
    ],
)
def test_the_sizes_that_have_a_model(build, sizes, gate):
    def has_model(size):
        formula = build(language := Language())
        circuit = language.circuit(formula, size)
        return circuit.solve(circuit.encoded([gate(circuit, formula)]))

    assert list(filter(has_model, SIZES)) == sizes


@pytest.mark.parametrize(
    ("build", "compute"),
    [
        (plus, lambda a, b: a + b),
        (times, lambda a, b: a * b),
        (lambda a, b: divided(Op.DIVIDE, a, b), lambda a, b: a // b),
        (lambda a, b: divided(Op.MODULO, a, b), lambda a, b: a % b),
        (lambda a, b: ite(at_most(a, b), a, b), min),
        (lambda a, b: ite(less(a, b), ONE, numeral(0)), lambda a, b: int(a < b)),
    ],
)
def test_arithmetic_agrees_with_python(build, compute):
    language, numbers = Language(), range(-3, 4)
    a, b = (language.store.constant(name, INT) for name in "ab")
    term = build(a, b)
    circuit = language.circuit(equals(term, a), 1, numbers)
    for left in numbers:
        for right in range(1, 4):
            given = [circuit.gate(equals(a, numeral(left))), circuit.gate(equals(b, numeral(right)))]
            is_right = circuit.gate(equals(term, numeral(compute(left, right))))
            assert circuit.solve(circuit.encoded([*given, is_right]))
            assert not circuit.solve(circuit.encoded([*given, is_right ^ 1]))


def test_a_solution_values_later_gates_and_its_reasons_force_the_formula():
    s = Language()
    formula = and_(exists([s.x], s.p(s.x)), forall([s.x], implies(s.p(s.x), s.q(s.f(s.x)))))
    circuit = s.circuit(formula, 3)
    gate = circuit.gate(formula)
    assert circuit.solve(circuit.encoded([gate]))
    value = circuit.solution()
    assert value(gate)
    assert value(circuit.gate(exists([s.x], s.q(s.x))))
    assert not value(circuit.gate(forall([s.x], not_(s.p(s.x)))))
    assert not circuit.solve([*circuit.reasons([gate], value), *circuit.encoded([gate ^ 1])])
