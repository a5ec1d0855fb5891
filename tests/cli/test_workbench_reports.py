"""The workbench's options and its keys in the JSON report. Its findings are in parametric/test_workbench.py."""

import pytest

from tests.parametric.test_promises import CONFIG as JOBS_CONFIG
from tests.parametric.test_promises import JOBS
from tests.parametric.test_workbench import CONFIG, LOCK
from verifier import api
from verifier.checks.reports import report_of
from verifier.core.results import Result, Verdict
from verifier.report.json_form import report_json

PATIENT = """
import verifier.engines.induction.uses, verifier.proof.uses
verifier.engines.induction.uses.LEAST_SECONDS = verifier.proof.uses.LEAST_SECONDS = 30
"""


@pytest.fixture
def induct(verify, write_tla):
    path = write_tla(LOCK, CONFIG)
    return lambda *words: verify("induct", str(path), *words, setup=PATIENT)


def test_a_part_of_an_induction_is_no_success(induct):
    run = induct("--inv", "Inv", "--action", "Enter", "--conjunct", "OneOwner", "--json")
    assert run.verdicts == {"Inv": "unknown"}
    assert run.code != 0
    assert run.results[0]["obligations"][-1]["name"] == "Enter preserves OneOwner"


def test_a_misspelt_action_gets_a_hint(induct):
    run = induct("--inv", "Inv", "--action", "Entr")
    assert run.code != 0
    assert "did you mean `Enter`?" in run.err


def test_a_proof_lists_used_and_unused_lemmas(induct):
    invariant, _ = induct("--inv", r"Inv /\ Mutex", "-p", "OneOwner", "--json").results
    assert invariant["unused"] == ["Mutex"]
    uses = {each["name"]: each.get("uses") for each in invariant["obligations"]}
    assert uses["Grant preserves OneOwner"] == ["FreeMeansIdle"]


def test_a_weak_invariant_has_suggestions_and_the_entries_that_matter(induct):
    [result] = induct("--inv", "Weak", "--suggest", "--json").results
    assert "lacks a lemma" in result["diagnosis"]
    assert result["suggestions"]
    assert not result.get("run")
    assert sorted(each["value"] for each in result["matters"]) == ['"granted"', '"inside"']
    assert all(each["place"].startswith("pc[") for each in result["matters"])


def test_a_false_invariant_has_a_run(induct):
    [result] = induct("--inv", "Wrong", "--json").results
    assert "It is false" in result["diagnosis"]
    assert len(result["run"]["trace"]) > len(result["trace"])


def test_a_proof_of_liveness_has_its_rank(verify, write_tla):
    path = write_tla(JOBS, f"{JOBS_CONFIG} SPECIFICATION Each")
    words = ("--any", "P", "--inv", "TypeOK", "-p", "AllEnd", "--rank", "left[n]", "--json")
    _, result = verify("induct", str(path), *words).results
    assert (result["verdict"], result["rank"]) == ("holds", "left[n]")


def test_the_lemmas_of_a_failed_inference_are_listed(write_tla):
    result = Result("Mutex", Verdict.UNKNOWN, "inference", lemmas=("OneOwner",))
    [shown] = report_json(report_of(api.load(write_tla(LOCK, CONFIG)), [result], False))["results"]
    assert shown["lemmas"] == ["OneOwner"]
    assert shown.keys().isdisjoint(["rank", "suggestions", "unused", "diagnosis", "run"])


def test_a_search_under_a_constraint_does_not_call_an_invariant_true(write_tla):
    body = "EXTENDS Naturals\nVARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == x' = x /\\ y' = x\nLow == x < 3"
    model = api.load(write_tla(body, "INIT Init NEXT Next CONSTRAINT Low"))
    [result] = api.induct(model, "x \\in 0..5 /\\ y = 0").results
    assert result.diagnosis.startswith("No run breaks it within the restrictions")
