"""Bad input gets a message with its place and its cause."""

import pytest

from verifier.core.errors import InputError
from verifier.tla.frontend import load_specification

HEAD = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = x\n"  # what follows starts on line 6


def failure(path, **options):
    with pytest.raises(InputError) as caught:
        load_specification(path, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("A == x /\\ x \\/ x", 6, "add parentheses"),
        ("A == x = x = x", 6, "add parentheses"),
        ("A == SUBSET x \\X x", 6, "add parentheses"),
        ("A == x + x % 2", 6, "add parentheses"),
        ("A == x \\cup x \\cap x", 6, "add parentheses"),
        ("A ==\n/\\ \\E i \\in x :\n/\\ x\nB == 1", 8, "depend on alignment"),
        ("A == (1 +\nB == 2", (6, 7), "syntax error"),
        ("A == 1\nB == [x EXCEPT ![1] = 2\nC == 3", (7, 8), "syntax error"),
        ("A == 1\nB == IF x THEN 2\nC == 3", (7, 8), "syntax error"),
        ("A == 1 (* open", 6, "never closed"),
        ("A == Nxet", 6, "did you mean `Next`"),
        ("A == Len(x)", 6, "EXTENDS Sequences"),
        ("A == B\nB == 1", 6, "before it is defined"),
        ("A == Init(1)", 6, "takes no arguments, but is given 1"),
        ("F(G(_)) == G(1)\nA == F(1)", 7, "operator of 1 argument"),
        ("Init == TRUE", 6, "defined twice"),
        ("RECURSIVE F(_)", 6, "never defined"),
        ("INSTANCE Sequence", 6, "did you mean `Sequences`"),
        ("I == INSTANCE Model", 6, "cycle"),
        ("CONSTANT N", 6, "`N` has no value"),
        ("A == (x')'", 6, "can be primed"),
        ("P(v) == v'\nA == P(x')", 7, "`P` primes"),
        ("A == @", 6, "EXCEPT"),
        ("A == Init!3", 6, "2 operands"),
        ("ASSUME x = 1", 6, "must be a constant expression"),
        ("Spec == Init /\\ Next", 6, "action cannot be a conjunct"),
        ("Spec == \\EE y : Init", 6, "\\EE is not supported"),
        pytest.param("A == " + "(" * 3000 + "1" + ")" * 3000, 6, "limit of 1000", id="deep"),
        pytest.param("A == " + "1 + " * 3000 + "1", 6, "limit of 1000", id="long"),
    ],
)
def test_module_errors(write_tla, body, line, cause):
    place, message = failure(write_tla(HEAD + body)).split(": ", 1)
    assert int(place.removeprefix("Model.tla:")) in (line if isinstance(line, tuple) else [line])
    assert cause in message


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("INVARIANT Iint", "did you mean `Init`"),
        ("INVARIENT Init", "did you mean `INVARIANT`"),
        ("INVARIANT Always", "is a temporal formula"),
        ("INIT Init", "together"),
        ("CONSTANT Init = {1, ", "end of the file"),
        ("CONSTANT Nxt <- Init", "did you mean `Next`"),
        ("CONSTANT Init <- [Nowhere]Next", "no module `Nowhere`"),
    ],
)
def test_configuration_errors(write_tla, config, cause):
    message = failure(write_tla(HEAD + "Always == []Init", "\\* first line\n" + config))
    assert message.startswith("Model.cfg:2:")
    assert cause in message


def test_a_circular_override(write_tla):
    assert "circular" in failure(write_tla(HEAD + "Again == Init", "CONSTANT Init <- Again"))


def test_an_override_that_an_instance_would_substitute_into(write_tla):
    write_tla("CONSTANT K\nTop == 1\nUses == Top", name="Tank")
    path = write_tla("EXTENDS Tank\nI == INSTANCE Tank WITH K <- 2\nOther == K", "CONSTANT K = 1 Top <- Other")
    assert "which an INSTANCE substitutes" in failure(path)


def test_an_unknown_define(write_tla):
    assert "did you mean `Size`" in failure(write_tla("CONSTANT Size"), defines={"size": "1"})


@pytest.mark.parametrize(("text", "place"), [("Init /\\\n  Nxt", (2, 3)), ("", (1, 1)), ("x) + (x", (1, 1))])
def test_errors_in_an_expression_are_located_in_it(write_tla, text, place):
    with pytest.raises(InputError) as caught:
        load_specification(write_tla(HEAD)).expression(text)
    location = caught.value.location
    assert (str(location.source.path), location.line, location.column) == ("<command line>", *place)


def test_the_unindented_reference_model(corpus):
    message = failure(corpus / "reference/ewd840/unindented/EWD840.tla")
    assert message.startswith("EWD840.tla:69:")
    assert "/\\ and \\/ lists depend on alignment" in message
