from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.expressions import POINTS, RANGES, Store, booleans, integers, meaning
from verifier.core.quantify import exists
from verifier.core.terms import Terms
from verifier.core.walk import Evaluation, Substitution, support

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@quick
@given(integers | booleans)
def test_simplifying_keeps_the_value_and_the_interval_contains_it(expression):
    store = Store()
    term = store.build(expression)
    for point in POINTS:
        assert term.lo <= Evaluation(store.assignment(point))(term) == meaning(expression, point) <= term.hi


@quick
@given(booleans, integers, booleans)
def test_substitution_is_simultaneous(expression, for_x, for_p):
    store = Store()
    replacements = {store.variables["x"]: store.build(for_x), store.variables["p"]: store.build(for_p)}
    term = Substitution(store.terms, replacements)(store.build(expression))
    for point in POINTS:
        moved = point | {"x": meaning(for_x, point), "p": meaning(for_p, point)}
        if moved["x"] in RANGES["x"]:
            assert Evaluation(store.assignment(point))(term) == meaning(expression, moved)


@quick
@given(booleans, st.sampled_from("xy"))
def test_exists_agrees_with_trying_every_value(expression, name):
    store = Store()
    bound = [store.variables[name], store.variables["p"]]
    term = exists(store.terms, bound, store.build(expression))
    assert not set(bound) & set(support([term]))
    for point in POINTS:
        if point[name] == point["p"] == 0:
            expected = any(meaning(expression, point | {name: value, "p": p}) for value in RANGES[name] for p in (0, 1))
            assert Evaluation(store.assignment(point))(term) == expected


def test_select_takes_the_first_true_case():
    terms = Terms()
    x = terms.int_var("x", 0, 40)
    term = terms.select([(terms.le(x, terms.integer(i)), terms.integer(-i)) for i in range(30)])
    assert [Evaluation({x: value})(term) for value in range(41)] == [-min(value, 29) for value in range(41)]
