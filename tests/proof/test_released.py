"""What a released version saved can be rechecked, read and saved over."""

import json
import shutil
from pathlib import Path

import pytest
from itf_py import trace_from_json

from verifier import api
from verifier.report.saving import save_report

SAMPLE = Path(__file__).with_name("release-0.1") / "saved"
SHARED = Path(__file__).resolve().parents[3] / "shared" / "released" / "b768b62"


@pytest.mark.parametrize(
    ("folder", "code", "proved", "traces"),
    [
        (SAMPLE, 0, 4, 1),
        (SHARED / "induction", 0, 26, 0),
        (SHARED / "every-size", 0, 28, 0),
        (SHARED / "ic3", 0, 10, 0),
        (SHARED / "lasso", 3, 0, 1),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_released_folder_still_opens(write_tla, tmp_path, folder, code, proved, traces):
    if not folder.is_relative_to(SAMPLE) and not folder.is_dir():
        pytest.skip("needs ../shared/released")
    outcome = api.recheck(folder)
    assert (outcome.exit_code, [each.status for each in outcome.obligations]) == (code, ["proved"] * proved)
    read = [trace_from_json(json.loads(path.read_text())) for path in folder.glob("traces/*")]
    assert len(read) == traces and all(trace.states for trace in read)

    copy = shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copyfile)
    for each in [copy, *filter(Path.is_dir, copy.iterdir())]:
        each.chmod(0o755)
    model = api.load(write_tla("VARIABLE on\nInit == on = TRUE\nNext == on' = on"))
    saved = save_report(api.induct(model, "on = TRUE", certify=True), copy)
    assert {path.relative_to(copy).as_posix() for path in copy.rglob("[!.]*.*")} == set(saved)
    assert api.recheck(copy).exit_code == 0
