"""What a model may read while a stranger's formulas are evaluated in it, as they are by `verify recheck --model`.

A formula can name any file or environment variable, from deep inside an interpreter. So the rule is for a whole
process, which is a worker that does nothing else.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from verifier.core.errors import InputError

_SEARCHED = (".tla", ".cfg")  # the front end looks into some of these that it does not use


class Confinement(NamedTuple):
    places: Sequence[Path]  # real paths of the folders and files that may be opened
    is_known_text: Callable[[str], bool]  # the stranger has the checksum of this text, so it is no secret
    is_known_variable: Callable[[str, str], bool]


_in_force: list[Confinement] = []


def confine(confinement: Confinement) -> None:
    """It lasts for the rest of this process."""
    _in_force.append(confinement)


def require_reachable(path: Path) -> None:
    if not all(any(map(Path(os.path.realpath(path)).is_relative_to, each.places)) for each in _in_force):
        raise InputError(f"{path} is outside the model's folder; if it may be read, name its folder with -I")


def require_known(path: Path, text: str) -> None:
    if path.suffix.lower() not in _SEARCHED and not all(each.is_known_text(text) for each in _in_force):
        raise InputError(f"the proof was not made from this text of {path}")


def environment() -> dict[str, str]:
    return {
        name: value for name, value in os.environ.items() if all(x.is_known_variable(name, value) for x in _in_force)
    }
