"""Formulas and `reach`, asked of a model without editing it."""

from functools import partial

import pytest

from verifier import api
from verifier.core.errors import InputError

COUNTER = r"""
    EXTENDS Naturals
    VARIABLE x
    Next == x' = (x + 1) % 4
    Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
    Small == x < 2
"""
PROCESS = """
    #define TOP 3
    byte x; byte a[2];
    active proctype P() { do :: x < TOP -> x++ :: else -> top: atomic { x = 9; x = 0 } od }
    ltl low { [] (x < 9) }
"""
bmc = partial(api.bmc, depth=12)


@pytest.fixture
def models(write_tla, write_pml):
    return {"tla": api.load(write_tla(COUNTER)), "pml": api.load(write_pml(PROCESS))}


@pytest.mark.parametrize(
    ("language", "formula", "holds"),
    [
        ("tla", "x < 4", True),
        ("tla", "x < 3", False),
        ("tla", "[][x' # x + 2]_x", True),
        ("tla", "[][x' > x]_x", False),
        ("tla", "x = 1 ~> x = 0", True),
        ("tla", "<>[](x = 1)", False),
        ("pml", "x <= TOP", True),
        ("pml", "x < TOP", False),
        ("pml", "[]<> (x == 2)", True),
        ("pml", "(x < 2) U (x == 3)", False),
    ],
)
def test_formulas(models, language, formula, holds):
    assert api.check(models[language], [formula]).results[0].verdict == ("holds" if holds else "violated")
    assert bmc(models[language], [formula]).results[0].verdict == ("bounded" if holds else "violated")


@pytest.mark.parametrize("run", [api.check, bmc])
@pytest.mark.parametrize(
    ("language", "predicate"),
    [
        ("tla", "x = 3"),
        ("tla", "x = 3 \\* the top"),
        ("tla", "/\\ x > 2\n/\\ \\/ x = 3\n   \\/ x = 9"),
        ("pml", "x == TOP"),
        ("pml", "x == 3 // the top"),
        ("pml", "P@top"),
    ],
)
def test_a_reachable_state_comes_with_its_run(models, run, language, predicate):
    report = run(models[language], reach=[predicate])
    [result] = report.results
    assert (result.name, result.verdict, report.exit_code) == (predicate, "holds", 0)
    assert (result.trace.states[-1].values["x"].json, result.trace.broken) == (3, "")


@pytest.mark.parametrize(("language", "predicate"), [("tla", "x = 4"), ("pml", "x == 9")])
def test_only_a_proof_says_unreachable(models, language, predicate):
    [proved] = api.check(models[language], reach=[predicate]).results
    assert (proved.verdict, proved.trace) == ("violated", None)
    assert bmc(models[language], reach=[predicate]).results[0].verdict == "unknown"


@pytest.mark.parametrize(("language", "predicate"), [("tla", r"6 \div (2 - x) = 0"), ("pml", "a[x] == 1")])
def test_an_undefined_predicate_is_an_error(models, language, predicate):
    [result] = api.check(models[language], reach=[predicate]).results
    assert (result.verdict, result.trace.states[-1].values["x"].json) == ("error", 2)


def test_notes_use_the_words_that_were_asked(models, awaited_vacuity):
    [note] = api.check(models["tla"], engine="explicit", reach=["x = 3"]).notes
    assert "decided x = 3" in note


def test_reach_under_a_constraint(write_tla):
    model = api.load(write_tla(COUNTER, "SPECIFICATION Spec CONSTRAINT Small"))
    small, edge, beyond = api.check(model, ["x < 3"], reach=["x = 2", "x = 3"]).results
    assert (small.verdict, edge.verdict, beyond.verdict) == ("holds", "holds", "violated")
    assert beyond.restricted_by == ("CONSTRAINT Small",)


@pytest.mark.parametrize("run", [api.check, bmc])
@pytest.mark.parametrize(
    ("language", "question", "message"),
    [
        ("tla", {"properties": ["Smal"]}, "Small"),
        ("tla", {"reach": ["x' > x"]}, "state predicate"),
        ("tla", {"reach": ["<>(x = 1)"]}, "state predicate"),
        ("tla", {"reach": [r"x = 1) \/ (x = 2"]}, "."),
        ("pml", {"properties": ["y > 0"]}, "y"),
        ("pml", {"reach": ["<> (x == 1)"]}, "one state"),
        ("pml", {"reach": ["low"]}, "one state"),
    ],
)
def test_bad_questions(models, run, language, question, message):
    with pytest.raises(InputError, match=message):
        run(models[language], **question)
