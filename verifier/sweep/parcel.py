"""A model's files, for a machine that does not share our file system."""

from __future__ import annotations

import io
import os
import pickle
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.core.source import Source


def relative_name(path: str | Path) -> str:
    """The whole path without its root, so that files keep their places relative to each other."""
    return os.path.abspath(path).lstrip("/")


def placed(folder: Path, name: str) -> Path:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise InputError(f"a job's file must have a relative name that stays in its folder, unlike {name}")
    return folder / path


@dataclass(frozen=True)
class Parcel:
    sources: Sequence[Source]  # in the order in which the model read them
    names: Sequence[str]  # the relative name of each source
    folders: Sequence[str]  # folders that must exist, even if nothing is read from them

    @staticmethod
    def of(sources: Sequence[Source], folders: Iterable[str | Path]) -> Parcel:
        return Parcel(sources, [relative_name(each.path) for each in sources], list(map(relative_name, folders)))

    def unpack(self, folder: Path) -> None:
        try:
            for name in self.folders:
                placed(folder, name).mkdir(parents=True, exist_ok=True)
            for name, source in zip(self.names, self.sources, strict=True):
                path = placed(folder, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(source.text, encoding="utf-8")
        except OSError as problem:
            raise InputError(f"cannot write the model's files on the worker: {problem.strerror}") from None

    def originals(self, read: Sequence[Source]) -> dict[Path, Path]:
        """Maps each path read here to the sender's. Refuses a changed text, since that would be another model."""
        if [source.text for source in read] != [source.text for source in self.sources]:
            raise InputError(
                "the worker read other files than were sent: it has another version of verify, "
                "or the model includes a file by an absolute name or through a link"
            )
        return {here.path: there.path for here, there in zip(read, self.sources, strict=True)}


def relocated(message: object, paths: Mapping[Path, Path]) -> object:
    """A copy of the message in which every source has its new path."""
    copy = io.BytesIO()
    pickler = pickle.Pickler(copy)
    pickler.dispatch_table = {Source: lambda source: (Source, (paths.get(source.path, source.path), source.text))}
    pickler.dump(message)
    return pickle.loads(copy.getvalue())
