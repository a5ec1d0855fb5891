"""The protocols of the inference benchmark are safe at a small size, and their faulty twins are not."""

import pytest

from benchmarks.protocols import FOLDER, PROTOCOLS
from verifier import api


def test_every_module_is_listed():
    assert {each.name for each in PROTOCOLS} == {path.stem for path in FOLDER.glob("*.tla")}


@pytest.mark.parametrize(("is_faulty", "verdict"), [(False, "holds"), (True, "violated")])
@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda each: each.name)
def test_at_a_small_size(tmp_path, protocol, is_faulty, verdict):
    model = api.load(protocol.written(tmp_path, is_faulty))
    report = api.check(model, ["Safe"] if is_faulty else ["TypeOK", "Safe"], engine="enumeration")
    assert {each.verdict for each in report.results} == {verdict}
    assert is_faulty or not report.warnings
