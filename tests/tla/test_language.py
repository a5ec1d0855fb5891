"""The language and the configuration as a user meets them: verdicts, messages and notes."""

import pytest

from verifier import api
from verifier.core.errors import InputError

COUNTER = "EXTENDS Integers, Sequences, TLC, TLCExt, Json\nVARIABLE x\nInit == x = 0\n"
STEP = COUNTER + "Next == x < 2 /\\ x' = x + 1\n"
BEHAVIOUR = "INIT Init NEXT Next\n"
ENGINES = ["explicit", "bdd", "ic3", "bmc", "induction"]


def check(path, *properties, engine="bdd"):
    return api.check(api.load(path), properties, engine=engine, limits=api.Limits(timeout=60))


def verdicts(report):
    return {result.name: result.verdict.value for result in report.results}


@pytest.mark.parametrize("engine", ["explicit", "bdd"])
def test_the_built_in_deadlock_gives_way_to_the_modules(write_tla, engine):
    path = write_tla(STEP + "deadlock == x < 9", BEHAVIOUR + "INVARIANT deadlock")
    assert verdicts(check(path, engine=engine)) == {"deadlock": "holds", "built-in deadlock": "violated"}


def test_a_variable_named_like_a_built_in_property_is_checked(write_tla):
    path = write_tla("VARIABLE deadlock\nInit == deadlock = TRUE\nNext == deadlock' = ~deadlock")
    assert verdicts(check(path, "deadlock")) == {"deadlock": "violated"}


@pytest.mark.parametrize(("config", "asked"), [("INVARIANT Never", ()), ("", ("Never",)), ("", ("assumptions",))])
def test_nothing_holds_for_lack_of_a_behaviour(write_tla, config, asked):
    with pytest.raises(InputError, match="no run to check"):
        check(write_tla("Never == FALSE\nassumptions == FALSE", config), *asked)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("undefined", "message"),
    [
        ("<<1, 2>>[x + 1]", "3 is outside the domain"),
        (r"CHOOSE n \in 0..2 : n > x", "no value satisfies this CHOOSE"),
        ("Head(SubSeq(<<1, 2>>, x + 1, 2))", "Head of the empty sequence"),
        ('Assert(x < 2, "too far")', 'Assert failed: "too far"'),
    ],
)
def test_an_undefined_step_has_a_trace_and_a_place(write_tla, engine, undefined, message):
    path = write_tla(COUNTER + f"Next == x' = x + 1 /\\ x < 5 /\\\n  <<{undefined}>> # <<>>", BEHAVIOUR)
    [result] = check(path, "x < 9", engine=engine).results
    assert result.verdict.value == "error"
    assert message in result.reason
    assert len(result.trace.states) == 3
    assert result.trace.broken_at.text == undefined


def test_an_alias_or_a_reduction_that_cannot_be_evaluated_changes_no_verdict(write_tla, awaited_vacuity):
    unused = [f"{keyword} Shown" for keyword in ("VIEW", "SYMMETRY", "ALIAS")]
    path = write_tla(STEP + "Shown == ToJson(Trace)\nLow == x < 1", BEHAVIOUR + " ".join(unused) + " CONSTRAINT Low")
    report = check(path)
    assert [(each.verdict.value, *each.restricted_by) for each in report.results] == [("holds", "CONSTRAINT Low")]


@pytest.mark.parametrize("engine", ["explicit", "bdd"])
def test_a_new_value_is_never_one_of_the_set(write_tla, engine):
    write_tla("CONSTANT Values\nNone == CHOOSE v : v \\notin Values", name="Optional")
    text = "A == INSTANCE Optional WITH Values <- {1}\nB == INSTANCE Optional WITH Values <- {1, A!None}"
    [result] = check(write_tla(STEP + text, BEHAVIOUR), "A!None = B!None", engine=engine).results
    assert result.verdict.value == "unknown"
    assert "Optional.tla:3" in result.reason


@pytest.mark.parametrize(
    ("settings", "message"),
    [("F(1, 2) = 3", "do not fit"), ("F(1) = 2 F(1) = 3", "two values"), ("F(1) <- G", "expected `=`")],
)
def test_a_bad_table_is_refused(write_tla, settings, message):
    with pytest.raises(InputError, match=message):
        api.load(write_tla("CONSTANT F(_)", "CONSTANT " + settings))


def test_a_no_break_space_is_a_space_except_in_a_string(write_tla):
    text = (STEP + 'Kept == "a b" # "a_b"').replace(" ", "\N{NO-BREAK SPACE}").replace("_", " ")
    assert verdicts(check(write_tla(text), "Kept", "x < 2")) == {"Kept": "holds", "x < 2": "violated"}
