"""Object code that is kept between runs, in a folder that only the user can write to.

The code is executed, so a folder that others can write to is never read. Without a usable folder, and for a file that
does not match its digest, the code is built again.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

MOST_FILES = 32  # several versions of the program may share the folder
_DIGEST_BYTES = sha256().digest_size


def cached(key: bytes, build: Callable[[], bytes]) -> bytes:
    """What `build` gives. The key must determine it."""
    folder = _private_folder()
    if folder is None:
        return build()
    path = folder / f"{sha256(key).hexdigest()}.code"
    with suppress(OSError):
        content = path.read_bytes()
        if content[:_DIGEST_BYTES] == sha256(key + content[_DIGEST_BYTES:]).digest():
            return content[_DIGEST_BYTES:]
    code = build()
    with suppress(OSError):
        _save(path, sha256(key + code).digest() + code)
    return code


def _private_folder() -> Path | None:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if not os.path.isabs(base):
        return None
    folder = Path(base, "smt-verifier")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return None
    is_private = status.st_uid == os.getuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return folder if is_private and stat.S_ISDIR(status.st_mode) else None


def _save(path: Path, content: bytes) -> None:
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
    os.replace(file.name, path)
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-MOST_FILES]:
        old.unlink()
