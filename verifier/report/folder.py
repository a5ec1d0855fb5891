"""A folder of saved files that may also hold the user's own.

A manifest has the hash of each file that we wrote. Only a regular file that still has such a hash is ever replaced or
removed, and no symbolic link inside the folder is followed. Everything is written aside before anything is renamed
into place, so a full disk leaves the folder as it was.
"""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, TemporaryFile

from verifier.core.errors import InputError
from verifier.core.saved_files import MANIFEST

FORMAT = 1

Hashes = dict[str, list[str]]  # a file has two while it is being replaced


class Folder:
    """Every method raises InputError if the folder cannot be used."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not os.fspath(path):
            raise InputError("the folder to save in has an empty name")
        self.path = Path(path)

    def require_usable(self, subfolders: Iterable[str], patterns: Iterable[str]) -> None:
        """Requires that we may write here and in the subfolders, and replace whatever matches. Changes nothing."""
        with self._explained():
            for folder in [self.path, *(self.path / name for name in subfolders)]:
                if folder != self.path and folder.is_symlink():
                    raise self._refusal(f"{folder} is a symbolic link")
                nearest = next(each for each in [folder, *folder.parents] if os.path.lexists(each))
                if not nearest.is_dir():
                    raise self._refusal(f"{nearest} is not a folder")
                TemporaryFile(dir=nearest).close()
            ours = self._manifest()
            for pattern in patterns:
                parent, _, last = pattern.rpartition("/")
                for folder in self.path.glob(parent) if parent else [self.path]:
                    # Unlike glob, a listing has the links that lead nowhere.
                    for path in sorted(folder.iterdir()) if folder.is_dir() else []:
                        if path.match(last):
                            self._require_free(path.relative_to(self.path).as_posix(), ours)

    def taken(self, subfolder: str) -> list[str]:
        """The names there that we may not write to."""
        with self._explained():
            ours, folder = self._manifest(), self.path / subfolder
            names = os.listdir(folder) if folder.is_dir() else []
            return [name for name in names if not self._is_ours(f"{subfolder}/{name}", ours)]

    def replace_contents(self, files: Mapping[str, str]) -> None:
        """Writes these files, and removes the others that we wrote before."""
        with self._explained():
            self.path.mkdir(parents=True, exist_ok=True)
            with self._locked(), TemporaryDirectory(prefix=".verify-", dir=self.path) as aside:
                self._replace_contents(files, Path(aside))

    def _replace_contents(self, files: Mapping[str, str], aside: Path) -> None:
        old = self._manifest()
        new = {name: [_write(aside / str(number), text)] for number, (name, text) in enumerate(files.items())}
        # Should we be killed half way, the manifest owns both the old files and the new.
        both = {name: [*old.get(name, []), *new.get(name, [])] for name in old | new}
        for stage, hashes in [("during", both), ("after", new)]:
            _write(aside / stage, json.dumps({"format": FORMAT, "files": hashes}, indent=1) + "\n")
        for name in files:
            self._require_free(name, old)
        for name in files:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (aside / "during").replace(self.path / MANIFEST)
        for number, name in enumerate(files):
            (aside / str(number)).replace(self.path / name)
        for name in old.keys() - new.keys():
            if self._is_ours(name, old):
                (self.path / name).unlink()
                with suppress(OSError):  # as it should be, if anything is left in it
                    for parent in PurePosixPath(name).parents[:-1]:
                        (self.path / parent).rmdir()
        (aside / "after").replace(self.path / MANIFEST)

    def _manifest(self) -> Hashes:
        path = self.path / MANIFEST
        if not os.path.lexists(path):
            return {}
        document = None
        if path.is_file() and not path.is_symlink():
            with suppress(ValueError):
                document = json.loads(path.read_bytes())
        match document:
            case {"format": int(version)} if version > FORMAT:
                raise self._refusal("a later version of verify wrote it")
            case {"format": 1, "files": dict(files)} if all(
                _is_inside(name) and isinstance(hashes, list) for name, hashes in files.items()
            ):
                return files
        raise self._refusal(f"{path} is not a list of files that verify wrote")

    def _is_ours(self, name: str, ours: Hashes) -> bool:
        if name not in ours or self._link_on_the_way(name) or not (self.path / name).is_file():
            return False
        content = (self.path / name).read_bytes()  # version control may have changed its line ends
        return any(sha256(each).hexdigest() in ours[name] for each in (content, content.replace(b"\r\n", b"\n")))

    def _link_on_the_way(self, name: str) -> Path | None:
        paths = (self.path / part for part in [PurePosixPath(name), *PurePosixPath(name).parents[:-1]])
        return next((path for path in paths if path.is_symlink()), None)

    def _require_free(self, name: str, ours: Hashes) -> None:
        if link := self._link_on_the_way(name):
            raise self._refusal(f"{link} is a symbolic link")
        if (self.path / name).exists() and not self._is_ours(name, ours):
            cause = "has been edited since verify wrote it" if name in ours else "was not written by verify"
            raise self._refusal(f"{self.path / name} {cause}")

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"cannot save in {self.path}: {cause}; move it away, or choose another folder")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Two runs that save at once do so in turn."""
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as problem:
            raise InputError(f"cannot save in {self.path}: {problem.strerror}") from None


def _is_inside(name: str) -> bool:
    return "\0" not in name and not {"", ".", ".."} & set(name.split("/"))


def _write(path: Path, text: str) -> str:
    """Returns the hash."""
    content = text.encode(errors="backslashreplace")
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return sha256(content).hexdigest()
