import errno
import json
import os
from hashlib import sha256

import pytest

from verifier.core.errors import InputError
from verifier.core.results import Report, Result, Shown, Trace, TraceState, Verdict
from verifier.report.folder import MANIFEST, Folder
from verifier.report.saving import require_room, save_report


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def refuting(*names):
    trace = Trace((TraceState(None, {"x": Shown("1", 1)}),), broken="x = 0")
    return Report("M.tla", {}, [Result(name, Verdict.VIOLATED, "bmc", trace=trace) for name in names])


def test_only_our_own_unedited_files_are_replaced_or_removed(tmp_path):
    folder = Folder(tmp_path)
    folder.replace_contents({"kept": "1", "old/stale": "1", "edited": "1"})
    (tmp_path / "edited").write_text("mine")
    (tmp_path / "notes").write_text("mine")
    folder.replace_contents({"kept": "2"})
    assert sorted(os.listdir(tmp_path)) == [MANIFEST, "edited", "kept", "notes"]
    assert [(tmp_path / name).read_text() for name in ("edited", "kept", "notes")] == ["mine", "2", "mine"]


@pytest.mark.parametrize("name", ["report.md", "certificates/index.json", "certificates/mine.smt2", MANIFEST])
def test_a_name_that_is_taken_is_refused(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        require_room(tmp_path)
    assert contents(tmp_path) == {name: "mine"}


def test_other_line_ends_are_no_edit(tmp_path):
    Folder(tmp_path).replace_contents({"a": "1\n", "b": "1\r\n"})
    (tmp_path / "a").write_bytes(b"1\r\n")
    Folder(tmp_path).replace_contents({"a": "2", "b": "2"})
    assert [(tmp_path / name).read_text() for name in "ab"] == ["2", "2"]


def test_an_edit_during_the_check_is_noticed_too(tmp_path):
    Folder(tmp_path).replace_contents({"a": "1", "b": "1"})
    (tmp_path / "b").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="b has been edited"):
        Folder(tmp_path).replace_contents({"a": "2", "b": "2"})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["report.html", "traces", "certificates"])
@pytest.mark.parametrize("target", ["elsewhere", "nowhere"])
def test_links_inside_are_not_followed(tmp_path, name, target):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).symlink_to(tmp_path / target)
    with pytest.raises(InputError, match="symbolic link"):
        require_room(tmp_path / "out")


def test_the_folder_itself_may_be_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "out").symlink_to("real")
    save_report(refuting("P"), tmp_path / "out")
    assert (tmp_path / "real/report.html").is_file()


def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    Folder(tmp_path).replace_contents({"a": "1", "b": "1"})
    before, room = contents(tmp_path), [None]

    def fsync(_):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match="No space left"):
        Folder(tmp_path).replace_contents({"a": "2", "b": "2"})
    assert contents(tmp_path) == before


def test_a_folder_of_format_1_is_still_ours(tmp_path):
    (tmp_path / "old").write_text("text")
    (tmp_path / MANIFEST).write_text(json.dumps({"format": 1, "files": {"old": [sha256(b"text").hexdigest()]}}))
    Folder(tmp_path).replace_contents({})
    assert os.listdir(tmp_path) == [MANIFEST]


@pytest.mark.parametrize(
    ("manifest", "cause"), [({"format": 2}, "later version"), ({"format": 1, "files": {"../a": []}}, "not a list")]
)
def test_a_manifest_that_we_cannot_trust_is_refused(tmp_path, manifest, cause):
    (tmp_path / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=cause):
        require_room(tmp_path)


def test_traces_get_safe_and_distinct_names_beside_the_users_own(tmp_path):
    (tmp_path / "traces").mkdir()
    (tmp_path / "traces/p.itf.json").write_text("mine")
    saved = save_report(refuting("P", "p", "../x < 1", "x > 1", "∀", "y" * 999), tmp_path)
    stems = ["P-2", "p-3", "x-1", "x-1-2", "trace", "y" * 80]
    assert [name for name in saved if name.startswith("traces")] == [f"traces/{stem}.itf.json" for stem in stems]
    assert (tmp_path / "traces/p.itf.json").read_text() == "mine"
