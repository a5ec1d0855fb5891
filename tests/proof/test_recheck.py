"""Saved certificates are confirmed, and no longer once they are touched."""

import json
import re
import shutil
from pathlib import Path

import cvc5
import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.checks.certify import proved_again
from verifier.core.errors import InputError
from verifier.core.limits import Clock
from verifier.core.results import Status
from verifier.portfolio.lineup import lineup
from verifier.proof.certificates import INDEX, checksum, digest
from verifier.report.saving import save_report

COUNTER = """
    EXTENDS Integers
    VARIABLES x, y
    Init == x = 0 /\\ y = 0
    Next == x' = (x + 2) % 10 /\\ y' = (y + 2) % 10
    Safe == x = 4 => y # 6
"""
CONFIG = "INIT Init NEXT Next INVARIANT Safe"


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proof")
    save_report(api.induct(api.load("ewd840", n=3), "TypeOK /\\ Inv", certify=True), folder, reproducible=True)
    return folder


@pytest.fixture
def saved(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "proof")


def save(report, tmp_path):
    save_report(report, tmp_path / "proof", reproducible=True)
    return tmp_path / "proof"


def rewrite(folder, change=lambda index: None, consistently=True):
    index = json.loads((folder / INDEX).read_text())
    change(index)
    if consistently:
        index["files"] = {x["file"]: checksum((folder / x["file"]).read_text()) for x in index["obligations"]}
        index["digest"] = digest(index)
    (folder / INDEX).write_text(json.dumps(index))


def reasons(outcome):
    return list({each.reason for each in outcome.obligations if each.status is not Status.PROVED})


@pytest.mark.parametrize("solver", api.Checker)
def test_a_proof_is_confirmed_wherever_it_is_moved(saved, solver):
    for path in saved.glob("certificates/*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    outcome = api.recheck(saved, solver)
    assert (outcome.exit_code, outcome.solver, outcome.warnings) == (0, solver, [])
    assert "PassToken preserves Inv" in [each.name for each in outcome.obligations]


def test_each_file_is_missed_and_each_edit_is_seen(saved):
    for path in sorted(saved.glob("certificates/*.smt2"))[::3]:
        text = path.read_text()
        path.unlink()
        assert reasons(api.recheck(saved)) == ["the file is missing"]
        path.write_text(text.replace("(check-sat)", "(assert false)(check-sat)"))
        outcome = api.recheck(saved)
        assert (outcome.exit_code, reasons(outcome)) == (1, ["the file has been altered"])
        path.write_text(text)


def drop_last(index):
    index["obligations"].pop()
    index["verdicts"][0]["obligations"].pop()


@pytest.mark.parametrize(
    ("change", "consistently", "problem"),
    [
        (drop_last, False, "the index has been altered"),
        (lambda index: index["verdicts"].clear(), True, "belongs to no verdict"),
        (lambda index: index["obligations"].append(index["obligations"][0]), True, "twice"),
        (lambda index: index["obligations"].pop(), True, "not among the index's obligations"),
        (lambda index: index["verdicts"][0]["obligations"].clear(), True, "lists no obligations for TypeOK"),
        (lambda index: index["parameters"].update(N="300"), False, "the index has been altered"),
    ],
)
def test_an_edited_index_fails(saved, change, consistently, problem):
    rewrite(saved, change, consistently)
    outcome = api.recheck(saved)
    assert outcome.exit_code == 1
    assert problem in outcome.problems[0]


@pytest.mark.parametrize("how", ["relative", "absolute", "link"])
def test_files_outside_the_folder_are_not_read(saved, how):
    first = min(saved.glob("certificates/*.smt2"))
    outside = first.rename(saved.parent / "outside.smt2")
    if how == "link":
        first.symlink_to(outside)
    else:
        file = "../outside.smt2" if how == "relative" else str(outside)
        rewrite(saved, lambda index: [each.update(file=file) for each in index["obligations"]])
    assert reasons(api.recheck(saved)) == ["the file is outside the folder"]


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": 3}', '{"format": 1, "model": 3}', "[" * 100_000, None])
def test_a_folder_without_a_readable_index_is_bad_input(saved, text):
    (saved / INDEX).unlink() if text is None else (saved / INDEX).write_text(text)
    with pytest.raises(InputError, match=r"index\.json"):
        api.recheck(saved)


def test_the_timeout_holds_inside_the_solver(saved, clock, monkeypatch):
    class Solver(cvc5.Solver):
        def checkSat(self):
            if len(self.getAssertions()) == len(holes) + 1:
                clock.run_out()
            return super().checkSat()

    monkeypatch.setattr(cvc5, "Solver", Solver)
    holes = range(30)
    declared = "".join(f"(declare-const p{i} Int)(assert (<= 1 p{i} 29))" for i in holes)
    pigeons = f"(set-logic QF_LIA){declared}(assert (distinct {' '.join(f'p{i}' for i in holes)}))(check-sat)"
    (saved / "certificates/pigeons.smt2").write_text(pigeons)
    entry = {"name": "pigeons", "kind": "step", "file": "certificates/pigeons.smt2"}
    (saved / "report.md").unlink()
    rewrite(saved, lambda index: index["obligations"].append(entry))
    rewrite(saved, lambda index: index["verdicts"][0]["obligations"].append(entry["file"]))
    outcome = api.recheck(saved, limits=api.Limits(AMPLE))
    assert (outcome.exit_code, set(reasons(outcome))) == (3, {"the time limit was reached"})


@pytest.mark.parametrize("engine", ["ic3", "bdd"])
def test_a_weakened_invariant_is_refuted(write_tla, tmp_path, engine):
    folder = save(api.check(api.load(write_tla(COUNTER, CONFIG)), ["Safe"], engine, certify=True), tmp_path)
    assert api.recheck(folder).exit_code == 0
    for path in folder.glob("certificates/*.smt2"):
        weaker = r"\1(or (and (= ?x 2) (= ?y 4)) \2))\n\n"
        text, count = re.subn(r"(\$Invariant \(\(.*?\n)(.*?)\)\n\n", weaker, path.read_text(), count=1, flags=re.DOTALL)
        assert count
        path.write_text(text)
    rewrite(folder)
    outcome = api.recheck(folder)
    failed = {each.name: each.reason for each in outcome.obligations if each.status is Status.FAILED}
    assert (outcome.solver, outcome.exit_code, outcome.problems) == ("cvc5", 1, [])
    assert failed == {"Next preserves Invariant": "it is false: the script is satisfiable"}


@pytest.mark.parametrize("solver", api.Checker)
def test_division_of_unbounded_integers(write_tla, tmp_path, solver):
    body = """
        EXTENDS Integers
        VARIABLES x, half
        Init == x = -6 /\\ half = -3
        Next == \\E d \\in {-4, 2} : x' = x + d /\\ half' = half + d \\div 2
        Inv == x \\in Int /\\ half \\in Int /\\ x % 2 = 0 /\\ half = x \\div 2
    """
    report = api.induct(api.load(write_tla(body, "INIT Init NEXT Next INVARIANT Inv")), certify=True)
    script = report.results[0].certificate[-1].script
    assert "(mod " in script and "(div " in script and "(<= " not in script
    assert api.recheck(save(report, tmp_path), solver, api.Limits(AMPLE)).exit_code == 0


def test_the_models_text_stays_text(write_tla, tmp_path):
    body = r"""
        VARIABLE f
        Keys == {"a|b", "a\\b", "a\nb", "a;b", "a\rb", "|) (exit)"}
        Init == f = [k \in Keys |-> FALSE]
        Next == \E k \in Keys : f' = [f EXCEPT ![k] = f["a|b"]]
    """
    model = api.load(write_tla(body, "INIT Init NEXT Next"))
    folder = save(
        api.induct(model, '/\\ f \\in [Keys -> BOOLEAN]\n/\\ ~f["a|b"] \\* é\n/\\ ~f["a\\nb"]', certify=True), tmp_path
    )
    assert all(path.read_text().isascii() for path in folder.glob("certificates/*"))
    assert [api.recheck(folder, solver).exit_code for solver in api.Checker] == [0, 0]


def test_changed_and_lost_sources_are_named(write_tla, tmp_path):
    path = write_tla(COUNTER, CONFIG)
    folder = save(api.check(api.load(path), ["Safe"], "bdd", certify=True), tmp_path)
    assert str(tmp_path) not in (folder / INDEX).read_text()
    assert not api.recheck(folder).warnings
    path.write_text(path.read_text().replace("6", "4"))
    path.with_suffix(".cfg").unlink()
    outcome = api.recheck(folder)
    [changed], [gone] = outcome.problems, outcome.warnings
    assert outcome.exit_code == 1
    assert "Model.tla has changed" in changed and "Model.cfg is gone" in gone


def test_a_verdict_that_explicit_search_won_is_proved_again(write_tla, tmp_path):
    model = api.load(write_tla(COUNTER, CONFIG))
    alone = api.check(model, ["Safe"], "explicit", certify=True)
    assert "explicit search" in alone.results[0].uncertified
    assert api.recheck(save(alone, tmp_path)).exit_code == 3
    [again] = proved_again(model, alone, lineup("auto"), False, Clock(api.Limits())).results
    assert again.certificate and not again.uncertified


def test_a_refinements_certificate_covers_its_fairness(tmp_path):
    report = api.refine(api.load("ewd840", n=3), "TD!Spec", "TypeOK /\\ Inv", certify=True)
    refinement, lemma = report.results
    assert not refinement.uncertified and not lemma.uncertified
    assert set(lemma.certificate) < set(refinement.certificate)
    assert any(each.kind == "fairness" for each in refinement.certificate)


def test_a_promela_certificate_says_what_was_left_out(write_pml, tmp_path):
    model = api.load(write_pml("byte x, log; active proctype P() { do :: x = (x + 2) % 8; log++; assert(x != 3) od }"))
    for shortest in (False, True):
        report = api.check(model, ["assertions"], "bdd", shortest, certify=True)
        [verdict] = (outcome := api.recheck(save(report, tmp_path))).verdicts
        assert outcome.exit_code == 0
        assert bool(verdict.assumptions) != shortest == ("log@0" in report.results[0].certificate[0].script)


def test_an_index_of_format_1_still_opens():
    outcome = api.recheck(Path(__file__).with_name("format-1"))
    assert (outcome.exit_code, [each.name for each in outcome.verdicts]) == (0, ["Inv"])


@pytest.mark.parametrize("script", ["", "(check-sat)", "(set-logic QF_LIA)(check-sat)"])
def test_a_script_that_states_nothing_proves_nothing(saved, script):
    min(saved.glob("certificates/*.smt2")).write_text(script)
    rewrite(saved)
    assert api.recheck(saved).exit_code == 1


def test_a_vacuous_proof_is_rechecked_with_its_warning(write_tla, tmp_path):
    model = api.load(write_tla(COUNTER, "INIT Init NEXT Next PROPERTY Safe"))
    [warning] = api.recheck(save(api.check(model, ["Safe"], "bdd", certify=True), tmp_path)).warnings
    assert "initial states alone" in warning
