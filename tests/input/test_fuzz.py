"""A slice of the fuzzing campaign, and the faults that the whole campaign has found."""

from collections import Counter
from dataclasses import replace

import pytest

from campaign import fuzz
from campaign.fuzz import FAULT, Target, judge
from tests.clock import STRETCH, spin_past_the_cpu_limit


@pytest.fixture(autouse=True)
def _stretched_limits(monkeypatch):
    monkeypatch.setattr(fuzz, "LIMITS", replace(fuzz.LIMITS, timeout=fuzz.LIMITS.timeout * STRETCH))


@pytest.mark.parametrize("target", Target)
def test_a_mutant_gets_a_verdict_or_a_located_message(target):
    outcomes = list(fuzz.fuzz(target, range(30)))
    assert [outcome for outcome in outcomes if outcome.kind == FAULT] == []
    assert Counter(outcome.kind for outcome in outcomes).keys() == {"verdict", "message"}


def crash(*_):
    raise KeyError


@pytest.mark.parametrize(("broken", "detail"), [(crash, "KeyError"), (spin_past_the_cpu_limit, "no answer in")])
def test_the_fuzzer_reports_a_fault(monkeypatch, broken, detail):
    monkeypatch.setattr(fuzz, "exercise", broken)
    [outcome] = fuzz.fuzz(Target.CFG, range(1))
    assert outcome.kind == FAULT
    assert detail in outcome.detail


@pytest.mark.parametrize(
    ("spec", "claim", "kind"),
    [
        (r"[][x' = 1]_x", r"[](x \subseteq 3)", "verdict"),
        (r"[][x' = IF x = 0 THEN 1 ELSE SUBSET (1..100)]_x", "[]TRUE", "message"),
        (r"[][UNCHANGED <<x, Nat>>]_x", "[]TRUE", "message"),
        (r"[][x' = 1 - x]_x /\ WF_<<x, 1 \div 0>>(x' = 1 - x)", "<>(x = 2)", "verdict"),
    ],
)
def test_ill_formed_tla(write_tla, spec, claim, kind):
    body = f"EXTENDS Naturals\nVARIABLE x\nSpec == x = 0 /\\ {spec}\nClaim == {claim}"
    outcome = judge(write_tla(body, "SPECIFICATION Spec PROPERTY Claim"), [], body)
    assert outcome.kind == kind, outcome.detail


def test_timeout_outside_a_process_is_refused_at_its_place(write_pml):
    outcome = judge(write_pml("bit b = timeout; init { assert(b) }"), [], "")
    assert outcome.kind == "message"
    assert "model.pml:1:9" in outcome.detail
