"""Reading saved certificates, none of which is trusted to be as it was written."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from verifier.core.errors import InputError
from verifier.core.files import BUNDLED, read_source
from verifier.core.results import Obligation, ObligationKind, Premise, PremiseKind, Result, Status, Verdict
from verifier.core.saved_files import CERTIFICATES
from verifier.proof.binding import strangers
from verifier.proof.certificates import FORMAT, INDEX, checksum, digest

MAX_FILE_MB = 64


class Damaged(Exception):
    """A file is missing, or is not the one that the index lists."""


class Saved:
    """A folder of saved certificates. The constructor raises InputError if the folder has no readable index."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            index = self._index = json.loads(self._bytes(INDEX).decode("utf-8-sig"))
            if index["format"] != FORMAT:
                raise InputError(f"{folder / INDEX} has format {index['format']!r}; this version reads {FORMAT}")
            self.model = _text(index["model"])
            self.parameters = {name: _text(value) for name, value in index["parameters"].items()}
            self.premises = tuple(
                Premise(PremiseKind(each["kind"]), _text(each["text"])) for each in index.get("premises", [])
            )
            self.obligations = [
                Obligation(_text(each["name"]), ObligationKind(each["kind"]), Status.UNKNOWN, file=_text(each["file"]))
                for each in index["obligations"]
            ]
            self._warnings = _texts(index.get("warnings", []))
            self._checksums = {each["file"]: each["sha256"] for each in index["obligations"]}
            self._sources = [(self._source_path(each), each["sha256"], "bundled" in each) for each in index["sources"]]
            self.verdicts = [(_result(each), _texts(each.get("obligations", []))) for each in index["verdicts"]]
        except Damaged as problem:
            raise InputError(f"{folder} has no saved proof: {INDEX}: {problem}") from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as problem:
            cause = f"it lacks {problem}" if isinstance(problem, KeyError) else problem
            raise InputError(f"{folder / INDEX} is not an index of certificates: {cause}") from None

    def script(self, obligation: Obligation) -> str:
        """The obligation's script. Raises Damaged if its file is missing, unreadable or altered."""
        data = self._bytes(obligation.file).replace(b"\r\n", b"\n")  # version control may have changed the line ends
        if sha256(data).hexdigest() != self._checksums[obligation.file]:
            raise Damaged("the file has been altered")
        return data.decode(errors="replace")

    def problems(self) -> Iterator[str]:
        if self._index.get("digest") != digest(self._index):
            yield "the index has been altered"
        for (result, files), entry in zip(self.verdicts, self._index["verdicts"], strict=True):
            claims_one = entry.get("certified", "no") != "no"
            if not files and (claims_one or (result.verdict is Verdict.HOLDS and not result.uncertified)):
                yield f"the index lists no obligations for {result.name}"
            for file in files:
                if file not in self._checksums:
                    yield f"{result.name} rests on {file}, which is not among the index's obligations"
        needed = {file for _, files in self.verdicts for file in files}
        for path in sorted((self._folder / CERTIFICATES).glob("*.smt2")):
            if (file := f"{CERTIFICATES}/{path.name}") not in needed:
                yield f"{file} belongs to no verdict in the index"
        yield from strangers(self._index, self._report)
        for path, expected, is_bundled in self._sources:
            if not is_bundled and os.path.isfile(path) and (change := _change(path, expected)):
                yield change

    def warnings(self) -> Iterator[str]:
        """The report's own warnings, and those about sources that are gone, or are bundled and have changed."""
        yield from self._warnings
        for path, expected, is_bundled in self._sources:
            if not os.path.isfile(path):
                yield f"the source {path} is gone, so it cannot be compared with what was proved"
            elif is_bundled and (change := _change(path, expected)):  # another release may bundle another text
                yield change

    def _report(self, name: str) -> str | None:
        """A saved report's text, or None if it is absent. An unreadable report is empty, so it matches no index."""
        path = self._folder / name
        if not os.path.lexists(path):
            return None
        with suppress(OSError):
            if path.is_file():
                return path.read_text(encoding="utf-8-sig", errors="replace")
        return ""

    def _source_path(self, entry: Any) -> Path:
        if "bundled" in entry:
            return BUNDLED / _text(entry["bundled"])
        return Path(os.path.normpath(self._folder.resolve() / _text(entry["path"])))

    def _bytes(self, file: str) -> bytes:
        try:
            path = Path(os.path.realpath(self._folder / file))
            if not path.is_relative_to(os.path.realpath(self._folder)):
                raise Damaged("the file is outside the folder")
            if not path.is_file():
                raise Damaged("the file is missing")
            if path.stat().st_size > MAX_FILE_MB * 2**20:
                raise Damaged(f"the file is larger than the limit of {MAX_FILE_MB} MB")
            return path.read_bytes()
        except (OSError, ValueError) as problem:
            raise Damaged(f"the file cannot be read: {problem}") from None


def _change(path: Path, expected: str) -> str:
    try:
        if checksum(read_source(path).text) != expected:
            return f"the source {path} has changed: the certificates are about its earlier text"
    except InputError as problem:
        return f"a source cannot be compared with what was proved: {problem}"
    return ""


def _result(entry: Any) -> Result:
    return Result(
        _text(entry["name"]),
        Verdict(entry["verdict"]),
        "",
        restricted_by=_texts(entry["restricted_by"]),
        inferred_types=_texts(entry.get("inferred_types", [])),
        uncertified=_text(entry.get("uncertified", "")),
        assumptions=_texts(entry.get("assumptions", [])),
    )


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"it has {type(value).__name__} in place of text")
    return value


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(map(_text, values))
