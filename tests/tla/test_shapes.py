"""A shape's layout stores exactly the values that it was given room for, and a wider shape loses none."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from verifier import api
from verifier.core.model import Purpose
from verifier.core.results import Verdict
from verifier.core.terms import Terms
from verifier.core.walk import Evaluation, default_value
from verifier.tla.compiler.actions import Evaluators
from verifier.tla.compiler.compiled import FOR_SEARCH
from verifier.tla.compiler.layout import Layout, plain_value
from verifier.tla.compiler.shapes import Shape
from verifier.tla.values import FALSE, PLAIN, TRUE, function

numbers = st.integers(-3, 20) | st.sampled_from([-5000, 1000, 70_000])
scalars = numbers | st.sampled_from([TRUE, FALSE, "a", "b"])
values = st.recursive(
    scalars | st.frozensets(numbers, max_size=2),
    lambda inner: (
        st.lists(inner, max_size=2).map(tuple) | st.dictionaries(st.sampled_from([1, 2, 4]), inner).map(function)
    ),
    max_leaves=3,
)
quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def shape_of(members):
    shape = Shape()
    for value in members:
        shape.add(value)
    return shape


def stored(shape, value):
    """The value as it is read back from the shape's variables, or None if it does not fit."""
    algebra = Evaluators(FOR_SEARCH, PLAIN).fresh().algebra
    terms: Terms = algebra.terms
    layout = Layout(
        algebra, shape, "x", lambda name, span: terms.int_var(name, *span) if span else terms.bool_var(name)
    )
    assignment = {variable: default_value(variable) for variable in layout.variables}
    fits = layout.fill(value, assignment)
    assert fits == (layout.store(value, {}) is terms.false)
    if fits:
        assert Evaluation(assignment)(layout.wellformed())
        return plain_value(layout.value, Evaluation(assignment))
    return None


@quick
@given(st.lists(values, min_size=1, max_size=4), values)
def test_a_value_is_stored_whole_or_not_at_all(members, other):
    shape = shape_of(members)
    assert [stored(shape, value) for value in members] == members
    assert stored(shape, other) in (other, None)


@quick
@given(st.lists(values, max_size=3), st.lists(values, max_size=3), st.lists(values, max_size=6))
@example([0, 5], [1000], [3])
@example([(0,), (19,)], [(70_000,)], [(7,)])
def test_a_wider_shape_covers_the_one_before(first, more, probes):
    old = shape_of(first)
    wider = shape_of([*first, *more]).cover(old)
    for value in [*probes, *range(21)]:
        assert stored(old, value) is None or stored(wider, value) == value


def test_a_few_values_that_are_far_apart_take_few_bits():
    assert shape_of([80, 8080]).cover(shape_of([443, 9000])).scattered == [80, 443, 8080, 9000]


RARE = """
    EXTENDS Naturals, TLC
    VARIABLES dial, age, tag
    TypeOK == dial \\in 0..500000 /\\ age \\in 0..3
    Init == dial \\in 0..500000 /\\ age = 0 /\\ tag = "unset"
    Next == /\\ age < 3 /\\ age' = age + 1 /\\ dial' = dial
            /\\ CASE age = 0 /\\ dial = 400004 -> tag' \\in {dial - 400004, dial - 399998}
                 [] age = 0 /\\ dial = 77 -> tag' = dial - 75
                 [] age = 1 /\\ dial = 300003 -> tag' = dial - 299003
                 [] OTHER -> tag' = tag
    Inv == TypeOK /\\ (age = 2 => ToString(tag) # "2")
"""


def test_the_base_case_is_searched_again_after_a_widening(write_tla):
    model = api.load(write_tla(RARE, "INIT Init NEXT Next"))
    assert api.induct(model, "Inv", k=3).results[0].verdict is Verdict.VIOLATED


def test_a_state_outside_the_guess_has_no_encoding(write_tla):
    model = api.load(write_tla("VARIABLE x\nInit == x = {1}\nNext == x' = x", "INIT Init NEXT Next"))
    compiled = model.compile(Purpose())
    assert compiled.encoded((frozenset({1}),)) is not None
    assert compiled.encoded((frozenset({2}),)) is None
