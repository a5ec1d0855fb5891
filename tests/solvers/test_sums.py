"""Rewriting a comparison of sums keeps its meaning, and removes what a solver would have to split on."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.expressions import POINTS, Store, booleans, meaning
from verifier.core.terms import Terms
from verifier.core.walk import Evaluation, postorder, support
from verifier.solvers.sums import Sums

pins = st.tuples(st.just("eq"), st.sampled_from("xy"), st.integers(0, 2))
conditions = st.one_of(pins, st.tuples(st.sampled_from(["and_", "or_"]), pins, pins | st.just("p")))
sums = st.recursive(
    st.sampled_from(["x", "y", 1, 1, -1]),
    lambda inner: st.one_of(
        st.tuples(st.sampled_from(["add", "sub", "mul"]), inner, inner),
        st.tuples(st.just("ite"), conditions, inner, st.just(0)),
        st.tuples(st.just("ite"), conditions, st.just(0), inner),
    ),
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(booleans | st.tuples(st.sampled_from(["eq", "le"]), sums, sums))
def test_the_meaning_is_kept(expression):
    store = Store()
    store.variables |= {name: store.terms.int_var(name) for name in "xy"}
    rewritten = Sums(store.terms)(store.build(expression))
    for point in POINTS:
        assert Evaluation(store.assignment(point))(rewritten) == meaning(expression, point)


def test_only_conditions_that_exclude_each_other_are_joined():
    terms = Terms()
    total, i, j, p = terms.int_var("total"), terms.int_var("i", 0, 3), terms.int_var("j", 0, 3), terms.bool_var("p")
    tests = [terms.eq(index, terms.integer(at)) for index in (i, j) for at in range(3)]
    claim = terms.eq(total, terms.count([*tests, *(terms.and_(p, test) for test in tests), p]))
    rewritten = Sums(terms)(claim)
    for values in product(range(6), range(4), range(4), range(2)):
        value = Evaluation(dict(zip((total, i, j, p), values, strict=True)))
        assert value(rewritten) == value(claim)


def test_what_both_sides_have_is_cancelled():
    terms = Terms()
    index, counters = terms.int_var("i", 0, 9), [terms.int_var(f"c{at}") for at in range(10)]
    raised = [terms.add(each, terms.count([terms.eq(index, terms.integer(at))])) for at, each in enumerate(counters)]
    assert support([Sums(terms)(terms.lt(terms.sum(counters), terms.sum(raised)))]) == [index]


def test_nested_sums_stay_small():
    terms = Terms()
    total = terms.int_var("x")
    for _ in range(60):
        total = terms.add(total, terms.ite(terms.bool_var("p"), total, terms.integer(0)))
    assert len(postorder([Sums(terms)(terms.le(total, terms.integer(5)))])) < 2000
