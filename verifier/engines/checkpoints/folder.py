"""The checkpoints in a saved folder, as one search sees them. It never touches those of another search."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from verifier.core.model import Model
from verifier.core.results import Name
from verifier.core.saved_files import CHECKPOINTS
from verifier.engines.checkpoints.file import Reader, Refused, remove_partial
from verifier.engines.checkpoints.identity import difference, digest_of, identity_of, inputs_of

_SUFFIX, _DIGITS = ".checkpoint", 16
_PATTERN = f"*-{'[0-9a-f]' * _DIGITS}{_SUFFIX}"


class Checkpoints:
    def __init__(self, saved: str | os.PathLike[str], model: Model, names: Sequence[Name], shortest: bool) -> None:
        self.folder, self._question = Path(saved, CHECKPOINTS), (model, names, shortest)
        self.inputs = inputs_of(model)

    @cached_property
    def identity(self) -> dict[str, str]:
        """It takes some milliseconds, so a short run in a folder with no checkpoints never asks."""
        return identity_of(*self._question)

    def path(self, engine: str) -> Path:
        return self.folder / f"{engine}-{self._stem}{_SUFFIX}"

    @property
    def _stem(self) -> str:
        return digest_of(sorted(self.identity.items()))[:_DIGITS]

    def _all(self, ending: str = "") -> list[Path]:
        return [] if self.folder.is_symlink() else sorted(self.folder.glob(_PATTERN + ending))

    def own(self) -> list[Path]:
        return [path for path in self._all() if path.stem.endswith(self._stem)]

    def opened(self, path: Path) -> Reader:
        """Raises Refused or OSError."""
        reader = Reader(path)
        if reader.identity != self.identity:
            reader.close()
            raise Refused(difference(reader.identity, self.identity))
        return reader

    def refusals(self) -> Iterator[str]:
        """A note on each checkpoint whose header shows that this search cannot use it."""
        for path in self._all():
            try:
                with closing(self.opened(path)):
                    pass
            except (Refused, OSError) as problem:
                yield self.refuse(path, problem)

    def refuse(self, path: Path, problem: Refused | OSError) -> str:
        """Moves the file aside if this search would write over it. Returns the note."""
        kept = path
        if path in self.own():
            with suppress(OSError):
                kept = path.rename(path.with_suffix(f".refused-{os.urandom(4).hex()}"))
        cause = problem.strerror if isinstance(problem, OSError) else problem
        where = "It is kept" if kept == path else f"It is kept as {kept.name}"
        return f"the checkpoint {path} is refused: {cause}. {where}, and can be deleted"

    def remove(self, engines: Sequence[str]) -> None:
        """Removes this search's files, and the folder if that leaves it empty."""
        if self._all("*"):
            with suppress(OSError):
                for path in map(self.path, engines):
                    path.unlink(missing_ok=True)
                    remove_partial(path)
                self.folder.rmdir()
