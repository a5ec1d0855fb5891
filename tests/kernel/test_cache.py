"""The cache of object code."""

import stat

import pytest

from verifier.kernel.cache import MOST_FILES, cached


class Build:
    def __init__(self):
        self.count = 0

    def __call__(self):
        self.count += 1
        return b"code %d" % self.count


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "smt-verifier"


def test_each_key_is_built_once(folder):
    build = Build()
    assert [cached(key, build) for key in (b"a", b"b", b"a", b"b")] == [b"code 1", b"code 2"] * 2
    assert len(list(folder.iterdir())) == 2


def test_it_is_private(folder):
    cached(b"a", Build())
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())] == [0o700, 0o600]


@pytest.mark.parametrize("damage", [lambda x: b"", lambda x: x[:-1], lambda x: x[:-1] + b"9", lambda x: b"?" + x])
def test_a_damaged_file_is_built_again_and_replaced(folder, damage):
    build = Build()
    cached(b"a", build)
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [cached(b"a", build), cached(b"a", build)] == [b"code 2"] * 2


def test_the_file_of_another_key_is_not_taken(folder):
    build = Build()
    cached(b"a", build)
    (first,) = folder.iterdir()
    cached(b"b", build)
    (second,) = set(folder.iterdir()) - {first}
    second.replace(first)
    assert cached(b"a", build) == b"code 3"


@pytest.mark.parametrize("mode", [0o770, 0o707])
def test_a_folder_that_others_can_write_to_is_neither_read_nor_written(folder, mode):
    build = Build()
    cached(b"a", build)
    folder.chmod(mode)
    assert [cached(b"a", build), cached(b"b", build)] == [b"code 2", b"code 3"]
    assert len(list(folder.iterdir())) == 1


def test_a_link_is_not_followed(folder, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir(mode=0o700)
    folder.parent.mkdir()
    folder.symlink_to(elsewhere)
    assert cached(b"a", Build()) == b"code 1"
    assert list(elsewhere.iterdir()) == []


def test_without_a_folder_the_code_is_built_each_time(folder):
    folder.parent.write_text("a file in the way")
    build = Build()
    assert [cached(b"a", build), cached(b"a", build)] == [b"code 1", b"code 2"]


def test_a_relative_folder_is_not_used(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", "cache")
    assert cached(b"a", Build()) == b"code 1"
    assert list(tmp_path.iterdir()) == []


def test_a_failure_to_save_loses_nothing(folder, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("os.replace", refuse)
    build = Build()
    assert [cached(b"a", build), cached(b"a", build)] == [b"code 1", b"code 2"]


def test_the_folder_does_not_grow_for_ever(folder):
    for number in range(MOST_FILES + 3):
        cached(bytes([number]), Build())
    assert len(list(folder.iterdir())) == MOST_FILES
