"""Reading the user's files."""

from __future__ import annotations

from pathlib import Path

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Location, Source

MAX_FILE_BYTES = 2 * 2**20  # the TLA+ parser cannot be interrupted, and takes about a second for this much
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}  # the bytes that are not UTF-8

_PACKAGE = Path(__file__).resolve().parents[1]
# The bundled models. A wheel has the folder inside the package, and a checkout has it beside.
BUNDLED = (_PACKAGE if (_PACKAGE / "encodings").is_dir() else _PACKAGE.parent) / "encodings"


def read_source(path: Path, wanted_at: Location | None = None) -> Source:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unsupported(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB", wanted_at)
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as problem:
        raise InputError(f"cannot read {path}: {problem.strerror}", wanted_at) from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8", wanted_at)
    return Source(path, text.translate(_AS_LATIN_1))
