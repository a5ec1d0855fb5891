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
from verifier.core.script import Witness
from verifier.proof.binding import strangers
from verifier.proof.certificates import FORMAT, INDEX, PROVED_IF_UNSAT, checksum, comments, digest, file_name, versions
from verifier.proof.shared_file import SharedFile, readable
from verifier.solvers.scripts import Refused, vetted_text

MAX_FILE_MB = 64


class Damaged(Exception):
    """A file is missing or malformed, or is not the one that the index lists."""


class Saved:
    """A folder of saved certificates. The constructor raises InputError if the folder has no readable index."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[str, SharedFile | str | Damaged] = {}
        try:
            index = self._index = json.loads(self._bytes(INDEX).decode("utf-8-sig"))
            if index["format"] not in range(1, FORMAT + 1):
                raise InputError(f"{folder / INDEX} has format {index['format']!r}; this version reads 1 to {FORMAT}")
            self.model = _text(index["model"])
            self.parameters = {name: _text(value) for name, value in index["parameters"].items()}
            self.premises = tuple(
                Premise(PremiseKind(each["kind"]), _text(each["text"])) for each in index.get("premises", [])
            )
            self.obligations = list(map(_obligation, index["obligations"]))
            self.warnings = _texts(index.get("warnings", []))
            listed = {x["file"]: x["sha256"] for x in index["obligations"]} if index["format"] == 1 else index["files"]
            self._checksums = {each.file: listed[each.file] for each in self.obligations}
            self._sources = [(self._source_path(each), each["sha256"], "bundled" in each) for each in index["sources"]]
            self.source_checksums = [_text(each["sha256"]) for each in index["sources"]]
            self.derivation = index.get("derivation")  # whoever reads it must expect anything
            self.verdicts = [(_result(each), _texts(each.get("obligations", []))) for each in index["verdicts"]]
        except Damaged as problem:
            raise InputError(f"{folder} has no saved proof: {INDEX}: {problem}") from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as problem:
            cause = f"it lacks {problem}" if isinstance(problem, KeyError) else problem
            raise InputError(f"{folder / INDEX} is not an index of certificates: {cause}") from None

    def commands(self, obligation: Obligation) -> str:
        """The vetted commands that are satisfiable if the obligation is false. Raises Damaged."""
        file = self.file(obligation.file)
        return file if isinstance(file, str) else file.commands(obligation.symbol)

    def size(self, obligation: Obligation) -> int:
        with suppress(Damaged):
            file = self.file(obligation.file)
            return len(file) if isinstance(file, str) else file.size(obligation.symbol)
        return 0

    def file(self, name: str) -> SharedFile | str:
        """A file of obligations, vetted. Raises Damaged if it is missing, unreadable, altered or malformed."""
        if name not in self._files:
            try:
                self._files[name] = self._vetted(name)
            except (Damaged, Refused) as problem:
                self._files[name] = Damaged(str(problem))
        if isinstance(file := self._files[name], Damaged):
            raise file
        return file

    def witness(self, place: str) -> Witness:
        """The function at `file#symbol`. Raises Damaged or Refused."""
        name, _, symbol = place.partition("#")
        if name not in self._checksums or isinstance(file := self.file(name), str):
            raise Damaged(f"the index has no file of shared definitions called {name}")
        return file.witness(symbol)

    def grounds(self, verdict: int) -> Iterator[tuple[str, dict[str, Any], Any]]:
        """The rule, the facts and the claim of each ground of the verdict with this number."""
        for proof in self.derivation["proofs"]:
            facts = {key: value for key, value in proof.items() if key != "claims"}
            yield from ((proof["rule"], facts, x["claim"]) for x in proof["claims"] if x["verdict"] == verdict)

    def write_each(self, folder: Path) -> None:
        """Writes each obligation that is not damaged as a file that stands alone. Raises InputError if it cannot."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise InputError(f"{folder} is not empty; name a new folder for the obligations")
            for number, each in enumerate(self.obligations, 1):
                with suppress(Damaged):
                    header = comments({"Obligation": [each.name], "From": [each.place]}) + PROVED_IF_UNSAT
                    (folder / file_name(number, each.name)).write_text(header + readable(self.commands(each)), "ascii")
        except OSError as problem:
            raise InputError(f"cannot write to {folder}: {problem.strerror}") from None

    def _vetted(self, name: str) -> SharedFile | str:
        data = self._bytes(name).replace(b"\r\n", b"\n")  # version control may have changed the line ends
        if sha256(data).hexdigest() != self._checksums[name]:
            raise Damaged("the file has been altered")
        text, symbols = data.decode(errors="replace"), [each.symbol for each in self.obligations if each.file == name]
        return SharedFile(text, symbols) if any(symbols) else vetted_text(text)

    def problems(self) -> Iterator[str]:
        if self._index.get("digest") != digest(self._index):
            yield "the index has been altered"
        known = {each.place for each in self.obligations}
        for (result, places), entry in zip(self.verdicts, self._index["verdicts"], strict=True):
            claims_one = entry.get("certified", "no") != "no"
            if not places and (claims_one or (result.verdict is Verdict.HOLDS and not result.uncertified)):
                yield f"the index lists no obligations for {result.name}"
            if places and not _may_be_certified(result):
                yield f"no certificate can show that {result.name} is `{result.verdict}`"
            for place in places:
                if place not in known:
                    yield f"{result.name} rests on {place}, which is not among the index's obligations"
        if len(known) < len(self.obligations):
            yield "the index lists an obligation twice"
        needed = {place.partition("#")[0] for _, places in self.verdicts for place in places}
        for path in sorted((self.folder / CERTIFICATES).glob("*.smt2")):
            if (file := f"{CERTIFICATES}/{path.name}") not in needed:
                yield f"{file} belongs to no verdict in the index"
        yield from strangers(self._index, self._report)

    def changed_sources(self) -> Iterator[str]:
        for path, expected, is_bundled in self._sources:
            if not is_bundled and os.path.isfile(path) and (change := _change(path, expected)):
                yield change

    def other_versions(self) -> Iterator[str]:
        if self._index.get("versions") != versions():
            yield "other versions of verify or its solvers saved this folder, and may have compiled the model otherwise"

    def doubtful_sources(self) -> Iterator[str]:
        """A warning for each source that is gone, or is bundled and has changed."""
        for path, expected, is_bundled in self._sources:
            if not os.path.isfile(path):
                yield f"the source {path} is gone, so it cannot be compared with what was proved"
            elif is_bundled and (change := _change(path, expected)):  # another release may bundle another text
                yield change

    def _report(self, name: str) -> str | None:
        """A saved report's text, or None if it is absent. An unreadable report is empty, so it matches no index."""
        path = self.folder / name
        if not os.path.lexists(path):
            return None
        with suppress(OSError):
            if path.is_file():
                return path.read_text(encoding="utf-8-sig", errors="replace")
        return ""

    def _source_path(self, entry: Any) -> Path:
        if "bundled" in entry:
            return BUNDLED / _text(entry["bundled"])
        return Path(os.path.normpath(self.folder.resolve() / _text(entry["path"])))

    def _bytes(self, file: str) -> bytes:
        try:
            path = Path(os.path.realpath(self.folder / file))
            if not path.is_relative_to(os.path.realpath(self.folder)):
                raise Damaged("the file is outside the folder")
            if not path.is_file():
                raise Damaged("the file is missing")
            if path.stat().st_size > MAX_FILE_MB * 2**20:
                raise Damaged(f"the file is larger than the limit of {MAX_FILE_MB} MB")
            return path.read_bytes()
        except (OSError, ValueError) as problem:
            raise Damaged(f"the file cannot be read: {problem}") from None


def _may_be_certified(result: Result) -> bool:
    """A proof shows that a property holds, that a state is never reached, or a part of what is left undecided."""
    is_undecided = result.verdict in (Verdict.BOUNDED, Verdict.NOT_INDUCTIVE, Verdict.UNKNOWN)
    return result.verdict in (Verdict.HOLDS, Verdict.VIOLATED) or (is_undecided and bool(result.uncertified))


def _change(path: Path, expected: str) -> str:
    try:
        if checksum(read_source(path).text) != expected:
            return f"the source {path} has changed: the certificates are about its earlier text"
    except InputError as problem:
        return f"a source cannot be compared with what was proved: {problem}"
    return ""


def _obligation(entry: Any) -> Obligation:
    name, file, symbol = _texts([entry["name"], entry["file"], entry.get("symbol", "")])
    return Obligation(name, ObligationKind(entry["kind"]), Status.UNKNOWN, file=file, symbol=symbol)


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
