"""Which of an algorithm and its translation is checked, after an edit of either."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from verifier import api
from verifier.core.errors import InputError
from verifier.tla.frontend.pluscal import parsing

FOLDER = Path(__file__).with_name("algorithms")
BY_HAND = ("/\\ stock = 2", "/\\ stock = 1")


@pytest.fixture(scope="module", params=["verify", "pcal"])
def translated(request, tmp_path_factory):
    """Each algorithm's module, as one of the two translators leaves it."""
    if request.param == "pcal" and not shutil.which("pcal"):
        pytest.skip("needs pcal")
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("translated") / "algorithms")
    for path in (folder / "Shelf.tla", folder / "Drain.tla"):
        if request.param == "pcal":
            subprocess.run(["pcal", "-nocfg", path.name], cwd=folder, check=True, capture_output=True)
        else:
            api.translate(path)
    return {path.stem: path.read_text() for path in folder.glob("*.tla")}


@pytest.fixture
def edit(translated, tmp_path):
    """Writes a module after replacing the first of each text, which is in the algorithm if it is there at all."""

    def edited(name, *edits, checksums=True):
        text = translated[name]
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        path = tmp_path / f"{name}.tla"
        path.write_text(text if checksums else re.sub(r"\(chksum.*", "", text))
        return path

    return edited


@pytest.fixture
def load(edit):
    return lambda *words, **options: api.load(edit(*words, **options))


def initial_stock(model):
    return api.check(model, ["stock < 0"], "explicit").results[0].trace.states[0].values["stock"].text


@pytest.mark.parametrize(
    ("name", "old", "new", "where"),
    [
        ("Shelf", "stock = 2", "stock = 3", "the initial value of stock"),
        ("Shelf", "open \\in BOOLEAN", "open = BOOLEAN", "the initial value of open"),
        ("Shelf", "stock >= 0", "stock > 0", "Stocked"),
        ("Shelf", "counter + amount", "counter - amount", "pay"),
        ("Shelf", "count || spare", "count; spare", "fill"),
        ("Drain", "EXTENDS", "\\* PlusCal options (noDoneDisjunct)\nEXTENDS", "Next"),
        ("Shelf", "stock := stock - wanted;", "", "look_"),
        ("Shelf", "   \\/ stock > 1", "\\/ stock > 1", "look_"),
        ("Shelf", "print sold", "await sold", "sigh"),  # the translator's own checksum misses this
        ("Shelf", "Customer \\in 1..2", "Customer \\in 1..3", "ProcSet"),
        ("Shelf", "Restock(n)", "Restock(2)", "look"),
        ("Shelf", "fair process", "process", "fairness"),
        ("Shelf", "pay:+", "pay:", "fairness"),
        ("Shelf", "--algorithm", "--fair algorithm", "fairness"),
        ("Drain", "steps + 2", "steps + 1", "Lbl_1"),
        ("Drain", "--fair algorithm", "--algorithm", "fairness"),
    ],
)
def test_an_edited_algorithm_is_noticed(edit, name, old, new, where):
    path = edit(name, (old, new))
    [warning] = api.load(path).warnings
    assert re.match(
        rf"{name}\.tla:[34]: .* edited after its translation .*({where}|Spec)\b.* about the algorithm", warning
    )
    assert api.translate(path)
    assert not api.load(path).warnings


def test_the_edited_algorithm_is_what_is_checked(load):
    assert initial_stock(load("Shelf", ("stock = 2", "stock = 3"))) == "3"


def test_an_edit_that_breaks_the_algorithm_is_an_error_there(load):
    with pytest.raises(InputError, match=r"Shelf\.tla:25: expected `\(`"):
        load("Shelf", ("rest: wanted", "rest: if wanted"))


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
    assert initial_stock(model) == "1"
    assert "translation was edited by hand (they differ in the initial value of stock)" in model.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        ("\\/ Terminating", "", "Next"),
        ("stack, count, spare, wanted_", "count, spare, wanted_", "vars"),
        ("/\\ open' = TRUE", "/\\ open' = TRUE /\\ UNCHANGED sold", "look"),
        ("/\\ stock = 2", "/\\ stock > 5 /\\ stock = 2", "the initial value of stock"),
        ("\\/ sigh(self)", "", "Customer"),
        ("ProcSet ==", "ASSUME TRUE\nProcSet ==", "`ASSUME TRUE`"),
    ],
)
def test_no_edit_by_hand_is_overlooked_or_overwritten(edit, old, new, where):
    path = edit("Shelf", (old, new))
    before = path.read_bytes()
    assert f"edited by hand (they differ in {where})" in api.load(path).warnings[0]
    with pytest.raises(InputError, match=r"Shelf\.tla:28: this translation was edited by hand .* --force"):
        api.translate(path)
    assert path.read_bytes() == before
    assert api.translate(path, force=True)
    assert not api.load(path).warnings


def test_where_both_were_edited_the_warning_says_so(load):
    model = load("Shelf", ("stock = 2", "stock = 3"), BY_HAND)
    assert initial_stock(model) == "1"
    assert "and the algorithm was edited too); the verdicts are about the translation" in model.warnings[0]


@pytest.mark.parametrize("ending", ["\n", " \t\r\n"])
def test_an_editor_that_changes_the_ends_of_lines_hides_no_edit(translated, tmp_path, ending):
    text = translated["Shelf"].replace("print sold", "await sold")
    (tmp_path / "Shelf.tla").write_text(re.sub(r" *\n", ending, text))
    assert "edited after its translation" in api.load(tmp_path / "Shelf.tla").warnings[0]


def test_without_checksums_nothing_tells_which_was_edited(edit):
    path = edit("Shelf", ("stock = 2", "stock = 3"), checksums=False)
    assert initial_stock(api.load(path)) == "2"
    assert "is out of date, or was edited by hand" in api.load(path).warnings[0]
    with pytest.raises(InputError, match="may have been edited by hand"):
        api.translate(path)


def test_fairness_from_the_translators_command_line_is_kept(edit):
    path = edit("Drain", ("--fair algorithm", "--algorithm"), checksums=False)
    [result] = api.check(api.load(path), ["Termination"], "explicit").results
    assert result.verdict == "holds"
    with pytest.raises(InputError, match=r"fairness of `PlusCal options \(wf\)`"):
        api.translate(path)


@pytest.mark.parametrize("added", [0, 2])
def test_places_in_a_current_translation_are_those_of_the_algorithm(load, added):
    model = load(
        "Shelf",
        ("EXTENDS", "\n" * added + "EXTENDS"),
        *[("stock < 3", "stock < 0 + 0"), ("stock < 3", "stock < 0 + 0")],
    )
    [result] = api.check(model, ["TRUE"], "explicit").results
    assert result.trace.broken_at.line == 24 + added
    assert f"Failure of assertion at line {24 + added}," in result.reason
    [result] = api.check(load("Drain"), ["level > 0"], "explicit").results
    assert [state.step.location.line for state in result.trace.states[1:]] == [6, 8, 6]


def test_the_hash_of_an_earlier_translator_tells_too(edit):
    path = edit("Shelf", ("stock = 2", "stock = 3"), checksums=False)
    text = path.read_text()
    lines = re.search(r"BEGIN TRANSLATION.*\n((?s:.*))\n.*END TRANSLATION", text)[1]
    digest = hashlib.md5(lines.replace("\n", "").encode()).hexdigest()
    path.write_text(text.replace("END TRANSLATION", f"END TRANSLATION - the hash of the code: TLA-{digest}"))
    assert initial_stock(api.load(path)) == "3"


def test_the_translation_is_checked_if_the_algorithm_is_past_a_limit(load, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_DEPTH", 1)
    assert "nested deeper than the limit of 1); the verdicts are about the translation" in load("Shelf").warnings[0]
