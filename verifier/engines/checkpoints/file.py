"""The file of a checkpoint: a mark, the format, a header in JSON, and sections of bytes. Each half has its SHA-256."""

from __future__ import annotations

import json
import os
import stat
import struct
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

FORMAT = 1
_MARK = b"verify checkpoint\n"
_START = struct.Struct(f"<{len(_MARK)}sIQ")  # the mark, the format and the length of the header
_DIGEST_BYTES = sha256().digest_size
_PIECE_BYTES = 1 << 22
_PARTIAL = ".partial-"
_TRUNCATED, _CORRUPT = "it is truncated", "it is corrupt"
OTHER_CODE = "the model is compiled differently in this run"

Json = dict[str, Any]
Section = bytes | memoryview


class Refused(Exception):
    """A checkpoint cannot be used. The message says why."""


def write(path: Path, identity: dict[str, str], facts: Json, sections: Sequence[Section]) -> None:
    """Whenever the process is killed, the path has the whole of the old file or of the new one. Raises OSError."""
    header = json.dumps({"identity": identity, "facts": facts, "sizes": [len(each) for each in sections]}).encode()
    remove_partial(path)
    try:
        with NamedTemporaryFile(dir=path.parent, prefix=path.name + _PARTIAL, delete=False) as file:
            file.write(_START.pack(_MARK, FORMAT, len(header)) + header + sha256(header).digest())
            digest = sha256()
            for section in sections:
                for start in range(0, len(section), _PIECE_BYTES):
                    digest.update(piece := section[start : start + _PIECE_BYTES])
                    file.write(piece)
            file.write(digest.digest())
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)
    except OSError:
        remove_partial(path)
        raise
    folder = os.open(path.parent, os.O_RDONLY)
    with suppress(OSError):  # not every file system can do this for a folder
        os.fsync(folder)
    os.close(folder)


def remove_partial(path: Path) -> None:
    """Removes what a writer that was killed has left beside the path."""
    for each in path.parent.glob(f"{path.name}{_PARTIAL}*"):
        each.unlink(missing_ok=True)


class Reader:
    """Opening it checks the header and the length. Raises Refused or OSError. Close it after use."""

    def __init__(self, path: Path) -> None:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            raise Refused("it is not a regular file")
        if status.st_uid != os.getuid():  # the search believes what it reads
            raise Refused("it belongs to another user")
        self._file = path.open("rb")
        try:
            header = self._header(os.fstat(self._file.fileno()).st_size)
        except BaseException:
            self.close()
            raise
        self.identity: dict[str, str] = header["identity"]
        self.facts: Json = header["facts"]
        self.sizes: list[int] = header["sizes"]

    def _header(self, size: int) -> Json:
        start = self._file.read(_START.size)
        if not _MARK.startswith(start[: len(_MARK)]):
            raise Refused("it is no checkpoint of verify")
        if len(start) < _START.size:
            raise Refused(_TRUNCATED)
        _, version, length = _START.unpack(start)
        if version != FORMAT:
            raise Refused(f"it has format {version}, and this version of verify reads format {FORMAT}")
        if (rest := size - _START.size - length - 2 * _DIGEST_BYTES) < 0:
            raise Refused(_TRUNCATED)
        text = self._file.read(length)
        if sha256(text).digest() != self._file.read(_DIGEST_BYTES):
            raise Refused(_CORRUPT)
        header: Json = json.loads(text)
        if rest != sum(header["sizes"]):
            raise Refused(_TRUNCATED if rest < sum(header["sizes"]) else _CORRUPT)
        return header

    def require_intact(self) -> None:
        """Checks the sections. Call it before any is read."""
        start, digest, left = self._file.tell(), sha256(), sum(self.sizes)
        while piece := self._file.read(min(left, _PIECE_BYTES)):
            digest.update(piece)
            left -= len(piece)
        if digest.digest() != self._file.read():
            raise Refused(_CORRUPT)
        self._file.seek(start)

    def read_into(self, *sections: memoryview) -> None:
        """Fills these with the next sections, which are just as long."""
        for section in sections:
            if self._file.readinto(section) != len(section):
                raise Refused(_TRUNCATED)

    def close(self) -> None:
        self._file.close()
