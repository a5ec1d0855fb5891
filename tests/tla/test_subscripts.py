"""Which variables the subscript of a specification's `[][A]_v` keeps unchanged."""

import pytest

from verifier import api

HEAD = "EXTENDS Naturals, Sequences\nVARIABLES x, y\nOdd(a) == a % 2\nPair(a, b) == <<a, Odd(b)>>\n"


@pytest.mark.parametrize(
    ("subscript", "omitted"),
    [
        ("<<Odd(x), y>>", ["x"]),
        ("Pair(x, y)", ["y"]),
        ("Pair(Pair(x, y), Pair(y, x))", ["y"]),
        ("Pair(<<x, y>>, 0)", []),
        ("x \\o y", ["x, y"]),
        ("Append(Pair(x, 0), 1) \\o y", []),
        ("[a : x, b : y]", ["x, y"]),
    ],
)
def test_only_what_a_subscript_determines_is_kept(write_tla, subscript, omitted):
    model = api.load(write_tla(f"{HEAD}v == {subscript}\nSpec == x = 0 /\\ y = 0 /\\ [][FALSE]_v"))
    assert [note.partition(" omits ")[2].partition(";")[0] for note in model.notes] == omitted


def test_a_step_that_one_subscript_does_not_see_is_left_to_the_next(write_tla):
    boxes = "[][x' = 1 - Odd(x) /\\ y' = y]_<<Odd(x), y>> /\\ [][x' \\in 0..3 /\\ y' = y]_<<x, y>>"
    model = api.load(write_tla(f"{HEAD}Spec == x = 0 /\\ y = 0 /\\ {boxes}"))
    assert [result.verdict.value for result in api.check(model, ["x < 2"]).results] == ["violated"]
