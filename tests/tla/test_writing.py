"""An expression that is written out parses again, and has the same value."""

import pytest

from tests.tla.test_operators import CASES, CONFIG, MODULE, STATE, UNDEFINED
from verifier import api
from verifier.core.errors import EvaluationError, Unsupported
from verifier.tla.display import format_value
from verifier.tla.writing import Names, Writer

HIDDEN = r"""
    LOCAL INSTANCE Integers
    CONSTANT Base
    LOCAL Secret(n) == n - Base
    Below(n) == \E k \in 0..5 : k = Secret(n)
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("writing") / "Cases.tla"
    path.write_text(MODULE)
    path.with_suffix(".cfg").write_text(CONFIG)
    return api.load(path)


def written(model, text):
    specification = model.specification
    return "".join(Writer(Names(specification)).written(specification.expression(text), {}).pieces)


def value(model, text, state=STATE):
    expr = model.specification.expression(text)
    try:
        return format_value(model.machine().evaluate(expr, state))
    except EvaluationError:
        return UNDEFINED


def test_the_cases_of_every_operator_keep_their_values(model):
    texts = {}
    for case in CASES:
        try:
            texts[case.text] = written(model, case.text)
        except Unsupported:
            continue
    assert len(texts) > len(CASES) * 0.7
    assert [(old, new) for old, new in texts.items() if value(model, old) != value(model, new)] == []


@pytest.mark.parametrize(
    "text",
    [
        "7 - (2 - 1)",
        "(1 + 2) * 3",
        "(-2) ^ 2",
        "-(2 ^ 2)",
        "-(-x)",
        "x - (-1)",
        "(-7) % 2",
        "~(x = 1) = FALSE",
        "(~(x = 1)) = FALSE",
        r"~(TRUE /\ FALSE)",
        r"(TRUE \/ FALSE) /\ FALSE",
        "(FALSE => FALSE) => FALSE",
        r"(\E a \in {} : FALSE) \/ TRUE",
        "(IF x = 0 THEN 1 ELSE 2) + 10",
        "CASE x = 0 -> (CASE y = 1 -> 1 [] y = 0 -> 2) [] OTHER -> 3",
        r"<<1, 2, 3>> \in ({1} \X {2}) \X {3}",
        r"(SUBSET {1}) \cup {{2}}",
        r"{1, 2} \ ({1, 2} \ {1})",
        "(DOMAIN <<5>>) = {1}",
        "<<(1 > 0), (<<>> = <<>>)>>",
        r"{(a \in {1}) : a \in {1, 2}}",
        r"{(x \in {1}), TRUE}",
        r"{a \in {1, 2} : \E b \in {1} : a = b}",
        r"[a \in 1..2, <<b, c>> \in {<<3, 4>>} |-> a + b * c]",
        r"(<<1>> \o <<2>>)[2]",
        r'<<"a\"b", "c\\d", "e\nf", "(* g *)">>',
        '("two words" :> 1)["two words"]',
        '("IF" :> 1)["IF"]',
        '("CHOOSE" :> 1)["CHOOSE"]',
        "[first |-> [second |-> 3]].first.second",
        "LET twice(n) == n + n IN 3 * twice(1 - 2)",
        r"LET Some(n) == \E a \in {1} : a # n IN \A a \in {2} : Some(a)",
        r"LET Plus(n) == {a + n : a \in {1}} IN {Plus(a) : a \in {10, 20}}",
        "LET Twice(F(_), a) == F(F(a)) IN Twice(LAMBDA n : n * 2 + 1, 3)",
        "LET Twice(F(_), a) == F(F(a)) Up(n) == n + 1 IN Twice(Up, 3)",
        "LET Odd(n) == n % 2 = 1 IN SelectSeq(<<1, 2, 3>>, Odd)",
    ],
)
def test_brackets_quotes_and_bound_names_keep_the_value(model, text):
    assert value(model, written(model, text)) == value(model, text) != UNDEFINED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"((x = 1) /\ (Has({1}, (y))))", r"x = 1 /\ Has({1}, y)"),
        ('Tagged("t", 1)["tag"]', 'Tagged("t", 1).tag'),
        (r"(\E a \in {1} : a = x) \/ \E a \in {2} : a = y", r"(\E a \in {1} : a = x) \/ (\E a2 \in {2} : a2 = y)"),
    ],
)
def test_the_text_is_plain_and_keeps_the_names_of_definitions(model, text, expected):
    assert written(model, text) == expected


def test_what_the_root_cannot_name_is_written_out_without_capture(write_tla):
    write_tla(HIDDEN, name="Inner")
    root = "EXTENDS Integers\nVARIABLE k\nI == INSTANCE Inner WITH Base <- 3 - 1\nInit == k = 0\nNext == k' = k"
    model = api.load(write_tla(root, "INIT Init NEXT Next"))
    text = written(model, "I!Below(k)")
    assert [value(model, text, (k,)) for k in (1, 2, 7, 8)] == ["FALSE", "TRUE", "TRUE", "FALSE"]


def test_a_free_parameter_is_left_as_a_gap(model):
    whole = model.specification.expression(r"\A a \in {1} : a + x > a")
    text = Writer(Names(model.specification)).written(whole.body, {})
    assert text.free == list(whole.bindings[0].names)
    assert "".join(each if isinstance(each, str) else "_" for each in text.pieces) == "_ + x > _"


@pytest.mark.parametrize("text", ["x' = x", "LET RECURSIVE F(_) F(n) == IF n = 0 THEN 0 ELSE F(n - 1) IN F(x)"])
def test_what_cannot_be_written_is_refused(model, text):
    with pytest.raises(Unsupported):
        written(model, text)
