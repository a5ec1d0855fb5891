"""What people expect of any command: a version, completion, units, and places that an editor opens."""

import re
from importlib.metadata import version

import pytest

from verifier import api
from verifier.cli import completion
from verifier.core.errors import InputError

COUNTER = r"""EXTENDS Naturals
VARIABLE x
Init == x = 0
Jump == x > 5 /\ x' = 0
Next == x' = 1 - x \/ Jump
Low == x < 2"""


def test_the_version(verify):
    run = verify("--version")
    assert (run.code, run.out) == (0, f"verify {version('smt-verifier')}\n")


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("re", "refine replay recheck"),
        ("check --shor", "--shortest"),
        ("check e", "ewd840 early.pml"),
        ("check --timeout nonsense --timeout 2 --engine e", "explicit enumeration"),
        ("check carousel --variant ", " ".join(api.bundled_models()["carousel"].variants)),
    ],
)
def test_completion(verify, write_pml, tmp_path, line, offers):
    write_pml("init { skip }", "early.pml")
    (tmp_path / "essay.txt").touch()
    words = {"COMP_WORDS": f"verify {line}", "COMP_CWORD": str(line.count(" ") + 1)}
    run = verify(env={"_VERIFY_COMPLETE": "complete_bash", **words})
    assert (run.out.split(), run.err) == (offers.split(), "")


def test_completion_goes_into_a_lone_folder(write_pml, tmp_path, monkeypatch):
    write_pml("init { skip }", "specs/deep/one.pml")
    monkeypatch.chdir(tmp_path)
    assert completion.files(".pml")("sp") == ["specs/deep/one.pml"]
    assert completion.files()("sp") == ["specs/", "specs/deep/"]


def test_limits_with_units():
    times = {"90": 90, "1e2": 100, "10m": 600, "1h30m": 5400, "1.5H": 5400, "250ms": 0.25, "1d 1s": 86_401}
    assert {text: api.Limits(text).timeout for text in times} == times
    sizes = {"4": 4, "0.5": 0.5, "4G": 4, "512M": 0.5, "512mb": 0.5, "2GiB": 2, "1T": 1024}
    assert {text: api.Limits(memory_gb=text).memory_gb for text in sizes} == sizes


@pytest.mark.parametrize("text", ["", "soon", "0m", "-1m", "30m1h", "1h30", "4X", "inf", "1,5", "m"])
@pytest.mark.parametrize("limit", ["timeout", "memory_gb"])
def test_nonsense_is_no_limit(limit, text):
    with pytest.raises(InputError, match=f"{limit} takes a positive number"):
        api.Limits(**{limit: text})


def test_units_on_the_command_line(verify, write_pml):
    model = write_pml("init { skip }")
    assert verify("check", model, "--timeout", "1h30m", "--memory", "4G", "--engine", "explicit").code == 0
    run = verify("check", model, "--memory", "10s")
    assert run.code == 2 and "--memory takes a positive number of gigabytes, or a size such as 4G" in run.err


def test_warnings_and_notes_name_a_place_that_opens(verify, write_tla, write_pml, tmp_path):
    write_pml("hidden byte h;\nbyte x;\ninit {\n  if :: skip\n  :: x > 0 -> x = 1;\n  x = 2 fi }", "in/model.pml")
    write_tla(COUNTER, name="Counter").rename(tmp_path / "in/Counter.tla")
    (tmp_path / "in/Counter.cfg").write_text("INIT Init NEXT Next\nCONSTANT Spare = 1")
    out = "".join(verify("check", model, "--engine", "explicit").out for model in ("in/model.pml", "in/Counter"))
    assert re.findall(r"(?m)^(\S+:\d+:\d+: \w+): ", out) == [
        "in/model.pml:1:13: note",
        "in/model.pml:5:6: warning",
        "in/Counter.cfg:2:10: note",
        "in/Counter.tla:5:1: warning",
    ]
    assert "these lines are never executed, up to line 6" in out


def test_a_toolbox_model_shows_the_values_of_its_constants(write_tla):
    write_tla("CONSTANTS N, Peers, Own\nVARIABLE x\nInit == x = N\nNext == x' = x", name="Ring")
    body = "EXTENDS Ring\nconst_1698000 == \n3\n----\nconst_1698001 == \n{1,\n 2}\n----\nMine == 4"
    config = "INIT Init NEXT Next CONSTANT N <- const_1698000 Peers <- const_1698001 Own <- Mine"
    assert api.load(write_tla(body, config, "MC")).parameters == {"N": "3", "Peers": "{1, 2}", "Own": "Mine"}


def test_a_string_stands_for_a_list_of_one(write_tla, tmp_path):
    path = write_tla(f"{COUNTER}\nTHEOREM Sum == 1 + 1 = 2", "INIT Init NEXT Next")
    model, trace = api.load(path, include=str(tmp_path)), tmp_path / "run.json"
    trace.write_text('{"vars": ["x"], "states": [{"x": 0}]}')

    def names(report):
        return [result.name for result in report.results]

    assert names(api.check(model, "Low", "explicit", reach="x = 1")) == ["Low", "x = 1"]
    assert names(api.bmc(model, "Low", 1, reach="x = 1")) == ["Low", "x = 1"]
    assert names(api.induct(model, r"x \in 0..1", "Low"))[1:] == ["Low"]
    assert names(api.theorems(path, "Sum")) == ["Sum"]
    assert names(api.sweep(path, properties="Low", engine="explicit").outcomes[0].report) == ["Low"]
    assert [*api.simulate(model, "Low", steps=1).checked, *api.replay(model, trace, "Low").checked] == ["Low", "Low"]
    assert api.export(model, "smt2", "Low").data == api.export(model, "smt2", ["Low"]).data
