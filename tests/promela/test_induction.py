"""`induct` on a model's assertions, and on the invariants that IC3 prints."""

from itertools import islice

import pytest

from campaign.promela_programs import program
from campaign.trials import samples
from verifier import api
from verifier.core.errors import InputError
from verifier.core.model import Purpose

COUNTER = "byte n; active proctype P() {{ do :: atomic {{ n < 3 -> n++ }} :: {} od }}"


def verdicts(report):
    return {result.name: result.verdict.value for result in report.results}


@pytest.mark.parametrize("asked", [{}, {"properties": ["assertions"]}])
def test_the_assertions_are_the_default(write_pml, asked):
    model = api.load(write_pml(COUNTER.format("assert(n <= 3)")))
    assert verdicts(api.induct(model, **asked)) == {"_asserts": "holds", "assertions": "holds"}


@pytest.mark.parametrize(("test", "wanted"), [("n <= 2", ["not-inductive", "unknown"]), ("n > 0", ["violated"] * 2)])
def test_a_false_assertion_is_not_proved(write_pml, test, wanted):
    assert list(verdicts(api.induct(api.load(write_pml(COUNTER.format(f"assert({test})"))))).values()) == wanted


def test_an_assertion_inside_an_atomic_sequence_has_to_follow(write_pml):
    model = api.load(write_pml(COUNTER.format("atomic { skip; assert(n <= 3) }")))
    assert verdicts(api.induct(model))["assertions"] == "unknown"
    assert verdicts(api.induct(model, ["assertions", "n <= 3"], ["assertions"]))["assertions"] == "holds"


def test_the_models_invariants_join_its_assertions(write_pml):
    model = api.load(write_pml(COUNTER.format("atomic { skip; assert(n != 4) }") + "\nltl low { [] (n <= 3) }"))
    assert set(verdicts(api.induct(model)).values()) == {"holds"}


def test_an_assertion_that_cannot_be_reached_for_a_clause_or_an_escape_is_no_part_of_it(write_pml):
    text = "bit b; active proctype P() provided (b) { assert(0) } init { { assert(0) } unless { !b -> end: b } }"
    assert verdicts(api.check(api.load(write_pml(text)), ["_asserts"], engine="explicit")) == {"_asserts": "holds"}


def round_trip(model):
    """The invariants that IC3 prints, each of which must be true, inductive, and enough for its property."""
    printed = [each for each in api.check(model, engine="ic3").results if each.invariant]
    for result in printed:
        assert set(verdicts(api.induct(model, result.invariant, [result.name])).values()) == {"holds"}, result.invariant
        assert api.check(model, [result.invariant], engine="explicit").results[0].verdict == "holds", result.invariant
    return " ".join(result.invariant for result in printed)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("byte X; init { byte t; X = 1; t = 1; t++; X = t; assert(X == 2) }", ["init[0]@1.", "init[0]:t", "(X "]),
        ("init { { byte t = 1; t++ }; { byte t = 5; none: t++; assert(t == 6) } }", ["init[0]:t#2"]),
        ("chan c = [2] of { bit, short }; init { short v; c!1,-3; c?_,v; assert(v == -3) }", ["_field(c, 0, 1)"]),
        (
            "byte n, i; init { do :: atomic { i = 0; do :: i < n -> i++ :: else -> break od; assert(i == n) } "
            ":: n = 2 od }",
            ["_atomic"],
        ),
        (
            "chan home = [1] of { chan }; proctype P() { chan own = [1] of { bit }; home!own; own?1 } "
            "init { chan c; run P(); home?c; c!1 }",
            ["_length(2)", "P[1]@none"],
        ),
        ("chan c = [1] of { bit }; init { do :: c!1; c?_ od } trace { do :: c!1; c?1 od }", ["_trace"]),
        ("chan c = [1] of { bit }; proctype P() { xs c; c!1 } init { c!0; c?0; run P(); c?1 }", ["_owner(c"]),
    ],
)
def test_the_invariant_of_ic3_is_accepted(write_pml, text, words):
    printed = round_trip(api.load(write_pml(text)))
    assert [word for word in words if word not in printed] == []


def test_the_invariant_of_a_claim_covers_the_search_without_one(write_pml):
    model = api.load(write_pml("byte x; init { if :: _nr_pr == 1 -> x = 2 :: else -> x = 1 fi } ltl low { [](x < 2) }"))
    [result] = api.check(model, ["low"], engine="ic3").results
    assert set(verdicts(api.induct(model, result.invariant, ["low"])).values()) == {"holds"}, result.invariant


def test_those_of_generated_programs_are_accepted(tmp_path):
    models = (api.load(sample.write(tmp_path)) for _, sample in islice(samples(program, 0), 6))
    assert sum(map(bool, map(round_trip, models))) >= 2


def test_an_invariant_of_a_merged_system_is_not_printed(write_pml):
    model = api.load(write_pml("byte x; init { byte t; x = 1; t = 1; t++; x = t; assert(x == 2) }"))
    assert model.compile(Purpose(["assertions"])).excluding([]) == []
    assert model.compile(Purpose(["assertions"], states_invariant=True)).excluding([]) != []


def test_an_invariant_that_reads_the_holder_is_judged_inside_atomic_sequences(write_pml):
    model = api.load(write_pml("bit b; init { atomic { b = 1; b = 0 } }"))
    for engine in ("explicit", "bdd"):
        assert list(
            verdicts(api.check(model, ["!b", "!b || _atomic", "!b && _atomic < 2"], engine=engine)).values()
        ) == [
            "holds",
            "holds",
            "violated",
        ]


@pytest.mark.parametrize(("text", "message"), [("init[0]@7", "no place `7`"), ("_field(1, b, 0)", "expected a number")])
def test_bad_formulas(write_pml, text, message):
    with pytest.raises(InputError, match=message):
        api.induct(api.load(write_pml("bit b; init { b++ }")), text)


def test_a_long_conjunction_is_read(write_pml):
    model = api.load(write_pml("bit b; init { b++ }"))
    assert verdicts(api.induct(model, " && ".join([f"(b{' + 0' * 50} <= 1)"] * 120))).popitem()[1] == "holds"
