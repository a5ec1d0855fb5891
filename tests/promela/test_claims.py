"""Never claims, labels and fairness, beyond the verdicts in tests/models."""

import pytest

from verifier import api
from verifier.core.errors import InputError

COUNTER = "int n; active proctype P() { do :: n++ od }"


@pytest.mark.parametrize("engine", ["explicit", "bmc"])
def test_a_claim_that_ends_has_a_trace_with_no_loop(write_pml, engine):
    claim = write_pml("never { do :: n == 3 -> break :: else od }", "claim.pml")
    model = api.load(write_pml(COUNTER), never=claim, fair=True)
    (result,) = api.check(model, properties=["never"], engine=engine, limits=api.Limits(timeout=30)).results
    assert result.verdict.value == "violated"
    assert (len(result.trace.states), result.trace.loop) == (4, None)
    assert result.trace.broken_at.source.path.name == "claim.pml"


@pytest.mark.parametrize("engine", ["explicit", "bdd"])
@pytest.mark.parametrize(
    ("claim", "broken"),
    [
        ("do :: a[i] == 0 od", "`a[i] == 0` is undefined in the never claim"),
        ("i == 0; end: false", "the never claim reaches its end"),
        ("do :: d_step { true; i < 2 } od", "a d_step blocks in the never claim"),
    ],
)
def test_a_trace_says_how_the_claim_failed(write_pml, engine, claim, broken):
    model = api.load(write_pml(f"byte i, a[2]; active proctype P() {{ i++; i++ }}\nnever {{ {claim} }}"))
    (result,) = api.check(model, properties=["never"], engine=engine).results
    assert (result.verdict.value, result.trace.broken) == ("violated", broken)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("active proctype P() { _nr_pr == 1 } ltl { <> true }", "SPIN counts the claim too"),
        ("active proctype P() { accept: skip } ltl { <> true }", "decided by its formula alone"),
        ("active proctype P() { atomic { skip; accept: skip } }", "inside an atomic sequence"),
    ],
)
def test_a_difference_from_spin_is_noted(write_pml, text, note):
    (found,) = api.load(write_pml(text)).notes
    assert note in found


def test_what_does_not_apply_is_refused(write_pml, write_tla):
    with pytest.raises(InputError, match="has no never claim"):
        api.check(api.load(write_pml(COUNTER)), properties=["never"])
    with pytest.raises(InputError, match="--fair is for Promela"):
        api.load(write_tla("VARIABLE x"), fair=True)


@pytest.mark.parametrize(("bad", "verdict"), [("x == 1", "holds"), ("x == 2", "violated")])
@pytest.mark.parametrize("engine", ["ic3", "explicit"])
def test_a_claim_that_waits_for_a_bad_state_is_an_invariant(write_pml, engine, bad, verdict):
    claim = f"never {{ do :: atomic {{ {bad} -> assert(!({bad})) }} :: true od; accept_all: skip }}"
    model = api.load(write_pml(f"byte x; active proctype P() {{ atomic {{ x++; x++ }} }}\n{claim}"))
    assert api.check(model, properties=["never"], engine=engine).results[0].verdict.value == verdict


def test_a_refused_claim_leaves_the_other_properties_to_be_decided(write_pml):
    model = api.load(write_pml("active proctype P() { skip } never { timeout }"), fair=True)
    found = {result.name: result.verdict.value for result in api.check(model, engine="bdd").results}
    assert found == {"assertions": "holds", "deadlock": "holds", "never": "unknown"}
