"""`verify translate` changes the translation and its checksums, and nothing else."""

import os
import re
import stat

import pytest

from verifier import api
from verifier.core.errors import InputError

MODULE = """prose before, café
---- MODULE Model ----
EXTENDS Naturals, TLC  \t
(* --algorithm A { variable x = "é"; {
\tx := "b"; assert x # "é" } } *) \\* its end
Later == x # "c"
====
no line break at the end"""
TRANSLATION = re.compile(rb"\\\* BEGIN TRANSLATION.*END TRANSLATION(\r\n|\r|\n)", re.DOTALL)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "Model.tla").write_text(MODULE, encoding="utf-8")
    return tmp_path / "Model.tla"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_rest_of_the_file_keeps_its_bytes(path, encoding, ending):
    before = MODULE.replace("\n", ending).encode(encoding)
    path.write_bytes(before)
    assert api.translate(path)
    after = path.read_bytes()
    assert TRANSLATION.sub(b"", after) == before
    assert set(re.findall("\r\n|\r|\n", after.decode(encoding))) == {ending}
    assert '/\\ x = "é"' in after.decode(encoding)
    assert not api.translate(path)
    assert not api.translate(path, force=True)
    path.write_bytes(after.replace(b'x := "b"', b'x := "c"'))
    assert "edited after its translation" in api.load(path).warnings[0]


def test_the_markers_keep_their_own_words(path):
    markers = "  \\**** BEGIN TRANSLATION of A\n\\* END TRANSLATION of A\n"
    path.write_text(MODULE.replace("Later", markers + "Later"), encoding="utf-8")
    api.translate(path)
    text = path.read_text(encoding="utf-8")
    assert re.search(
        r'^  \\\*{4} BEGIN TRANSLATION \(chksum\(pcal\) = "\w+" /\\ chksum\(tla\) = "\w+"\) of A$', text, re.M
    )
    assert "\n\\* END TRANSLATION of A\nLater" in text


def test_an_algorithm_after_the_module_is_named_by_its_new_lines(path):
    text = "---- MODULE Model ----\nEXTENDS TLC\n\\* BEGIN TRANSLATION\n\\* END TRANSLATION\n====\n"
    path.write_text(text + "--algorithm A { { assert FALSE } }\n")
    assert api.translate(path)
    assert f"assertion at line {len(path.read_text().splitlines())}," in path.read_text()
    assert not api.translate(path)


def test_a_comment_in_a_current_translation_stays(path):
    api.translate(path)
    path.write_bytes(path.read_bytes().replace(b"vars ==", b"\\* mine\nvars =="))
    assert not api.translate(path)
    path.write_bytes(b"\n" + path.read_bytes())
    with pytest.raises(InputError, match="edited by hand"):
        api.translate(path)


def test_links_and_permissions_stay(path, tmp_path):
    path.chmod(0o640)
    (link := tmp_path / "Link.tla").symlink_to(path.name)
    assert api.translate(link)
    assert link.is_symlink() and b"BEGIN TRANSLATION" in path.read_bytes()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert sorted(each.name for each in tmp_path.iterdir()) == ["Link.tla", "Model.tla"]


def test_a_failed_write_leaves_the_file_and_no_other(path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=r"cannot write .*: No space left"):
        api.translate(path)
    assert path.read_text(encoding="utf-8") == MODULE
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.geteuid() == 0, reason="an administrator may write any file")
def test_a_file_that_is_read_only_stays(path):
    path.chmod(0o444)
    with pytest.raises(InputError, match="cannot write"):
        api.translate(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('x := "b"', 'x := "b" +', r"Model\.tla:5: syntax error"),
        ("--algorithm", "algorithm", "has no PlusCal algorithm"),
        ("Later", "VARIABLE x\nLater", "has variables of its own"),
        ("\\* its end", "Other == 1", r"Model\.tla:5: .* nothing may follow"),
        ("Later", "\\* BEGIN TRANSLATION\nLater", r"Model\.tla:6: .*END TRANSLATION"),
    ],
)
def test_a_refusal_leaves_the_file(path, old, new, message):
    path.write_text(MODULE.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        api.translate(path, force=True)
    assert path.read_text(encoding="utf-8") == MODULE.replace(old, new)
