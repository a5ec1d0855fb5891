"""An algorithm that was edited after its translation is refused, and no other edit is."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from verifier import api
from verifier.core.errors import InputError
from verifier.tla.frontend.pluscal.checksum import FAIR_CHECKSUM, checksum

FOLDER = Path(__file__).with_name("algorithms")
BY_HAND = ("/\\ stock = 2", "/\\ stock = 1")


LAMP = """---- MODULE Lamp ----
(* --fair algorithm Lamp {{ variable lit = FALSE; {{ press: lit := {} }} }} *)
\\* BEGIN TRANSLATION (chksum(pcal) = "{}" /\\ chksum(tla) = "{}")
{}\\* END TRANSLATION
====
"""
LAMP_STEPS = """VARIABLES pc, lit
vars == <<pc, lit>>
Init == lit = FALSE /\\ pc = "press"
press == pc = "press" /\\ lit' = TRUE /\\ pc' = "Done"
Next == press \\/ (pc = "Done" /\\ UNCHANGED vars)
Spec == Init /\\ [][Next]_vars /\\ WF_vars(Next)
"""


def test_an_algorithm_must_say_what_its_untouched_translation_does(tmp_path):
    def lamp(value):
        text = LAMP.format(value, FAIR_CHECKSUM, checksum(LAMP_STEPS.replace("\n", "")), LAMP_STEPS)
        (tmp_path / "Lamp.tla").write_text(text)
        return api.load(tmp_path / "Lamp.tla")

    assert not lamp("TRUE").warnings
    with pytest.raises(InputError, match=r"edited after its translation \(they differ in press\)"):
        lamp("FALSE")


@pytest.fixture(scope="module")
def translated(tmp_path_factory):
    """Each algorithm's module, as the PlusCal translator leaves it."""
    if not shutil.which("pcal"):
        pytest.skip("needs pcal")
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("pcal") / "algorithms")
    for path in FOLDER.glob("*.tla"):
        subprocess.run(["pcal", "-nocfg", path.name], cwd=folder, check=True, capture_output=True)
    return {path.stem: path.read_text() for path in folder.glob("*.tla")}


@pytest.fixture
def load(translated, tmp_path):
    """Loads a module after replacing the first of each text, which is in the algorithm if it is there at all."""

    def edited(name, *edits, checksums=True):
        text = translated[name]
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        path = tmp_path / f"{name}.tla"
        path.write_text(text if checksums else re.sub(r"\(chksum.*", "", text))
        return api.load(path, defines={"defaultInitValue": "none"} if name == "Shelf" else {})

    return edited


@pytest.mark.parametrize(
    ("name", "old", "new", "where"),
    [
        ("Shelf", "stock = 2", "stock = 3", "the initial value of stock"),
        ("Shelf", "open \\in BOOLEAN", "open = BOOLEAN", "the initial value of open"),
        ("Shelf", "stock >= 0", "stock > 0", "Stocked"),
        ("Shelf", "counter + amount", "counter - amount", "pay"),
        ("Shelf", "count || spare", "count; spare", "fill"),
        ("Shelf", "stock := stock - wanted;", "", "look_"),
        ("Shelf", "   \\/ stock > 1", "\\/ stock > 1", "look_"),
        ("Shelf", "print sold", "await sold", "sigh"),  # the translator's own checksum misses this
        ("Shelf", "Customer \\in 1..2", "Customer \\in 1..3", "ProcSet"),
        ("Shelf", "Restock(n)", "Restock(2)", "look"),
        ("Shelf", "fair process", "process", "fairness"),
        ("Shelf", "pay:+", "pay:", "fairness"),
        ("Shelf", "--algorithm", "--fair algorithm", "fairness"),
        ("Shelf", "rest: wanted", "rest: if wanted", "cannot be read"),
        ("Drain", "steps + 2", "steps + 1", "Lbl_1"),
        ("Drain", "--fair algorithm", "--algorithm", "fairness"),
    ],
)
def test_an_edited_algorithm_is_refused(load, name, old, new, where):
    with pytest.raises(InputError, match=rf"{name}\.tla:3: .* edited after its translation .*{where}\b"):
        load(name, (old, new))


@pytest.mark.parametrize("checksums", [True, False])
@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("Shelf", []),
        ("Drain", []),
        ("Shelf", [("stock - wanted;", "stock (* less (* one *) *)\n\n - wanted; \\* sold"), ("  define", "\tdefine")]),
        ("Shelf", [("EXTENDS", "\\* The --algorithm below sells things.\nEXTENDS")]),
        ("Shelf", [("vars ==", "\\* all of them\nvars  ==")]),
        ("Shelf", [("stock = 2", "stock = 1"), BY_HAND]),
        ("Drain", [("; elsif", ";\n\n  elsif")]),
    ],
)
def test_edits_that_leave_both_saying_the_same(load, name, edits, checksums):
    assert not load(name, *edits, checksums=checksums).warnings


def test_a_translation_that_was_edited_by_hand_is_checked_with_a_warning(load):
    model = load("Shelf", BY_HAND)
    report = api.check(model, ["stock # 1"], "explicit")
    assert len(report.results[0].trace.states) == 1
    assert "translation was edited by hand (they differ in the initial value of stock)" in report.warnings[0]


@pytest.mark.parametrize("of_translation", [BY_HAND, ("vars ==", "vars  ==")])
def test_an_edited_translation_does_not_excuse_the_algorithm(load, of_translation):
    with pytest.raises(InputError, match="edited after its translation"):
        load("Shelf", ("counter + amount", "amount"), of_translation)


@pytest.mark.parametrize("ending", ["\n", " \t\r\n"])
def test_an_editor_that_changes_the_ends_of_lines_hides_no_edit(translated, tmp_path, ending):
    text = translated["Shelf"].replace("print sold", "await sold")
    (tmp_path / "Shelf.tla").write_text(re.sub(r" *\n", ending, text))
    with pytest.raises(InputError, match="edited after its translation"):
        api.load(tmp_path / "Shelf.tla")


def test_where_nothing_tells_which_was_edited(load):
    for model in [
        load("Shelf", ("stock = 2", "stock = 3"), checksums=False),
        load("Drain", ("/\\ level = 3", "/\\ level = 4")),
    ]:
        assert "is out of date, or was edited by hand" in model.warnings[0]
