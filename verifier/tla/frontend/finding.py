"""The configuration that belongs to a module, under any name that saving it by hand may have given it."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from verifier.core.errors import InputError
from verifier.core.files import read_source
from verifier.tla.frontend.configuration import section_in, starts_like_configuration

_ENDINGS = (".cfg", ".cfg.txt", ".cfg.cfg", ".tla.cfg", ".tla.cfg.txt")


def configuration_beside(module: Path) -> Path | None:
    """Raises InputError if several files could be meant. To miss one would leave its properties unchecked."""
    if os.path.isfile(usual := module.with_suffix(".cfg")):
        return usual
    stem = module.stem.casefold()
    alike = [path for path in sorted(module.parent.glob("*")) if path.name.casefold().startswith(stem)]
    others = {path.stem for path in alike if path.suffix.lower() == ".tla"} - {module.stem}
    found = [
        path
        for path in alike
        if path.name[: len(module.stem)] not in others and _is_configuration(path, path.name.casefold()[len(stem) :])
    ]
    if len(found) > 1:
        names = " or ".join(path.name for path in found)
        raise InputError(f"the configuration of {module.name} could be {names}; name one with --config")
    return found[0] if found else module if section_in(read_source(module)) else None


def _is_configuration(path: Path, ending: str) -> bool:
    if ending.strip() == ".txt" and path.is_file():
        with suppress(InputError):
            return starts_like_configuration(read_source(path))
    return ending.strip() in _ENDINGS and not path.is_dir()
