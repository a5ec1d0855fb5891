"""Habits from other languages get a hint that says what to write, at the place of the mistake."""

import pytest

from verifier.core.errors import InputError
from verifier.tla.frontend import load_specification

HEAD = "EXTENDS Naturals\nVARIABLES x, y\nInit == x = 0 /\\ y = 0\n"
TAIL = "\nNext == UNCHANGED <<x, y>>"


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("Inv == x = 0 && y = 0", "&&", "write `/\\`"),
        ("Inv == (x = 0) && (y = 0)", "&&", "write `/\\`"),
        ("Inv == x > 0 || y > 0", "||", "write `\\/`"),
        ("Inv == x > 0 and y > 0", "and", "write `/\\`"),
        ("Inv == x > 0 or y > 0", "or", "write `\\/`"),
        ("Inv == not (x > 0)", "not (x > 0)", "write `~`"),
        ("Inv == not x", "not", "write `~`"),
        ("Inv == !x", "!", "write `~`"),
        ("Inv == x /\\ !(y > 0)", "!", "write `~`"),
        ("Inv == x != 0", "!=", "write `#`"),
        ("Inv == x <> 0", "<>", "write `#`"),
        ("// the invariant of the model", "//", "a comment starts with"),
        ("// TODO", "//", "a comment starts with"),
        ("Inv == x > 0 // positive", "//", "a comment starts with"),
        ("Inv == x > 0 // it is positive", "//", "a comment starts with"),
        ("/* the invariant\n   of the model */", "/*", "a comment starts with"),
        ("# the invariant of the model", "#", "a comment starts with"),
        ("Inv == x = true", "true", "write `TRUE`"),
        ("Inv == False", "False", "write `FALSE`"),
        ("Step == x := x + 1", ":=", "write `x' = e`"),
        ("Step == x' := 1 /\\ y' = y", ":=", "EXTENDS Apalache"),
        ("Inv := x > 0", ":=", "a definition is written with `==`"),
        ("Step == x += 1", "+=", "write `x' = e`"),
        ("Inv = x > 0", "=", "a definition is written with `==`"),
        ("Limit = 3", "=", "a definition is written with `==`"),
        ("Other = x", "=", "a definition is written with `==`"),
        ("Max(a, b) = IF a > b THEN a ELSE b", "=", "a definition is written with `==`"),
        ("Inv =\n  /\\ x > 0", "=", "a definition is written with `==`"),
        ("Inv == x == 0", "==", "write `=` to compare"),
        ("Inv ==\n  /\\ x == 0\n  /\\ y = 0", "==", "write `=` to compare"),
        ("Inv == IF x == 0 THEN 1 ELSE 2", "==", "write `=` to compare"),
        ("Inv == if x > 0 then 1 else 2", "if", "write `IF c THEN a ELSE b`"),
        ("Inv == x in {1}", "in", "write `\\in`"),
        ("Inv == x = 'idle'", "'idle'", "double quotes"),
        ("Step == x' = 1; y' = 2", ";", "join the parts"),
        ("Step == IF x > 0 THEN x' = 1\n        /\\ y' = 2", "IF", "needs an `ELSE`"),
        ("Inv == x > 0 -> y > 0", "->", "write `=>`"),
        ("Step == UNCHANGED x, y", "UNCHANGED", "<<x, y>>"),
        ("List == [1, 2, 3]", "[", "`<<1, 2>>`"),
        ("Record == [a = 1, b = 2]", "[", "[a |-> 1"),
        ("Step == x' = [x EXCEPT [1] = 2]", "EXCEPT", "![i]"),
        ("Inv == LET a = 1 IN a", "=", "a definition is written with `==`"),
        ("Inv == Init()", "()", "without parentheses"),
        ("Spec == Init /\\ [][Init]", "[][Init]", "subscript"),
        ("CONSTANT N = 3", "CONSTANT", ".cfg"),
        ("INVARIANT Init", "INVARIANT", ".cfg"),
        ("VARIABLES a b", "VARIABLES", "commas"),
        ("Half == x / 2", "/", "`\\div`"),
        ("variables z", "variables", "capitals"),
        ("EXTENDS Sequences", "EXTENDS", "one `EXTENDS`"),
        ("Inv == x > -1", "-1", "EXTENDS Integers"),
        ("Inv == Cardinality({x}) = 1", "Cardinality({x})", "EXTENDS FiniteSets"),
        ("Inv == PrintT(x)", "PrintT(x)", "EXTENDS TLC"),
        ("Inv == SetToSeq({x})", "SetToSeq({x})", "EXTENDS SequencesExt"),
    ],
)
def test_a_first_mistake_gets_its_hint(write_tla, text, place, hint):
    with pytest.raises(InputError) as caught:
        load_specification(write_tla(HEAD + text + TAIL))
    assert hint in caught.value.message
    assert caught.value.location.text == place


@pytest.mark.parametrize(
    "text",
    [
        'a && b == a\nInv == (x && y) = "// !="\nBad == (1',
        'Inv == x = "a; b" y',
        "Inv == [x EXCEPT ![1] = 2 3]",
        "in == 1\nInv == in = 1 2",
    ],
)
def test_valid_text_is_not_blamed_for_an_error_beside_it(write_tla, text):
    with pytest.raises(InputError, match="syntax error") as caught:
        load_specification(write_tla(HEAD + text + TAIL))
    assert "write `" not in caught.value.message
    assert "comment" not in caught.value.message
