"""A recheck confirms nothing beside another proof's report, or after a source was edited."""

import shutil
from pathlib import Path

import pytest

from verifier import api
from verifier.checks.unfinished import cut_short, nothing_decided
from verifier.core.saved_files import HTML, JSON, MANIFEST, MARKDOWN
from verifier.report.rechecked import recheck_json, recheck_text
from verifier.report.saving import save_report

RELEASED = Path(__file__).with_name("release-0.1")


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "old") / "saved"


@pytest.fixture
def twins(tmp_path):
    """Proofs of two texts, with the same names, parameters and verdicts as each other and as the released one."""
    folders = []
    for name in ("one", "other"):
        source = shutil.copytree(RELEASED, tmp_path / name, ignore=shutil.ignore_patterns("saved")) / "Latch.tla"
        source.write_text(f"{source.read_text()}{name}")
        save_report(api.check(api.load(source), engine="bdd", certify=True), source.with_name("saved"))
        folders.append(source.with_name("saved"))
        source.unlink()
    return folders


def assert_unconfirmed(folder, cause):
    outcome = api.recheck(folder)
    assert outcome.exit_code == 1 and cause in outcome.problems[0]
    assert "confirmed" not in recheck_text(outcome)
    assert not any(each["confirmed"] for each in recheck_json(outcome)["verdicts"])


def transplant(donor, folder):
    shutil.rmtree(folder / "certificates")
    shutil.copytree(donor / "certificates", folder / "certificates")


@pytest.mark.parametrize("kept", [JSON, MARKDOWN, HTML])
def test_each_report_alone_is_tied_to_its_certificates(twins, kept):
    one, other = twins
    for name in {JSON, MARKDOWN, HTML, MANIFEST} - {kept}:
        (one / name).unlink()
    outcome = api.recheck(one)
    assert outcome.exit_code == 0 and "Latch.tla is gone" in outcome.warnings[0]
    transplant(other, one)
    assert_unconfirmed(one, f"do not belong to {kept}")


def test_across_releases(twins, old):
    one, other = twins
    (one / MANIFEST).unlink()
    transplant(old, one)
    assert_unconfirmed(one, "do not belong to")
    transplant(other, old)
    assert_unconfirmed(old, "do not belong to")


def test_a_released_folder_is_tied_by_its_manifest_or_else_by_its_verdicts(old):
    report = (old / JSON).read_text()
    (old / JSON).write_text(report.replace('"bdd"', '"ic3"'))
    assert_unconfirmed(old, "not saved together")
    (old / MANIFEST).unlink()
    assert api.recheck(old).exit_code == 0
    (old / JSON).write_text(report.replace('"violated"', '"holds"'))
    assert_unconfirmed(old, "other verdicts")
    (old / JSON).write_text(report.replace("Latch", "Lock"))
    assert_unconfirmed(old, "they are about Latch.tla, and it is about Lock.tla")


@pytest.mark.parametrize("name", ["Latch.tla", "Latch.cfg"])
def test_an_edited_source(old, name):
    source = old.with_name(name)
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    assert api.recheck(old).exit_code == 0
    source.write_text(source.read_text().replace("Init", "Start"))
    assert_unconfirmed(old, f"{name} has changed")


def test_another_release_may_bundle_another_text(tmp_path, monkeypatch):
    save_report(api.induct(api.load("ewd840", n=2), "TypeOK", certify=True), tmp_path / "proof")
    (tmp_path / "ewd840").mkdir()
    (tmp_path / "ewd840" / "EWD840.tla").write_text("another text")
    monkeypatch.setattr("verifier.proof.saved.BUNDLED", tmp_path)
    outcome = api.recheck(tmp_path / "proof")
    assert outcome.exit_code == 0 and "EWD840.tla has changed" in outcome.warnings[0]


def test_a_check_that_was_cut_short_keeps_its_certificates(tmp_path):
    model, announced = api.load(RELEASED / "Latch.tla"), []
    api.check(model, ["Ordered"], "bdd", on_event=announced.append, certify=True)
    decided = [event for event in announced if hasattr(event, "verdict")]
    save_report(cut_short(nothing_decided(model, (), (), certify=True), decided, "interrupted"), tmp_path)
    assert [each["confirmed"] for each in recheck_json(api.recheck(tmp_path))["verdicts"]] == [True, False]
