"""Reading and replacing the user's files."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from verifier.core.confinement import require_known, require_reachable
from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Location, Source

MAX_FILE_BYTES = 2 * 2**20  # the TLA+ parser cannot be interrupted, and takes about a second for this much
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}  # the bytes that are not UTF-8

_PACKAGE = Path(__file__).resolve().parents[1]
# The bundled models. A wheel has the folder inside the package, and a checkout has it beside.
BUNDLED = (_PACKAGE if (_PACKAGE / "encodings").is_dir() else _PACKAGE.parent) / "encodings"


def read_source(path: Path, wanted_at: Location | None = None, most_bytes: int = MAX_FILE_BYTES) -> Source:
    require_reachable(path)
    source = decoded(path, read_file(path, wanted_at, most_bytes), wanted_at)
    require_known(path, source.text)
    return source


def read_file(path: Path, wanted_at: Location | None = None, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise Unsupported(f"{path} is larger than the limit of {most_bytes >> 20} MB", wanted_at)
        return path.read_bytes()
    except OSError as problem:
        raise InputError(f"cannot read {path}: {problem.strerror}", wanted_at) from None


def decoded(path: Path, content: bytes, wanted_at: Location | None = None) -> Source:
    """The text has the lines of `content.splitlines()`."""
    text = content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8", wanted_at)
    return Source(path, text.translate(_AS_LATIN_1))


def replace_file(path: Path, content: bytes) -> None:
    """All at once or not at all. The file keeps its permissions, and a symbolic link keeps leading to it."""
    from shutil import copymode
    from tempfile import TemporaryDirectory

    target = path.resolve()
    try:
        target.open("r+b").close()  # a rename would go past a file's write protection
        with TemporaryDirectory(prefix=".verify-", dir=target.parent) as aside:
            with (new := Path(aside, target.name)).open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with suppress(PermissionError):  # only an administrator can give a file away
                os.chown(new, target.stat().st_uid, target.stat().st_gid)
            copymode(target, new)
            new.replace(target)
    except OSError as problem:
        raise InputError(f"cannot write {path}: {problem.strerror}") from None
