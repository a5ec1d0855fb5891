"""The file that `--junit` names. From the start of a run it tells of no pass that this run has not found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from verifier.core.errors import InputError, LocatedError
from verifier.report.junit import Suite, junit_xml, unfinished_suite

_START_BYTES = 500


@contextmanager
def reserved(name: str, subject: str) -> Iterator[None]:
    """Puts an error in the file, which stays if the command fails or is killed before it has verdicts."""
    with _explained(name):
        start = _start_of(Path(name))
    if start and b"<testsuite" not in start:
        raise InputError(f"{name} exists, and is no JUnit report; give --junit another name")
    write_junit(name, [unfinished_suite(subject, "verify did not finish")])
    try:
        yield
    except LocatedError as problem:
        with suppress(InputError):  # the first problem is the one to tell of
            write_junit(name, [unfinished_suite(subject, problem)])
        raise


def write_junit(name: str, suites: Iterable[Suite]) -> None:
    text = junit_xml(list(suites))
    with _explained(name):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def _start_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(_START_BYTES)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        raise InputError(f"cannot write {name}: {problem.strerror}") from None
