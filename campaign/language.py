"""What the campaign needs of a generator, a comparison and a language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from verifier import api
from verifier.core.model import Model
from verifier.core.results import Result


@dataclass(frozen=True)
class Sample:
    files: tuple[tuple[str, str], ...]  # names and texts; the first is the model
    fair: bool = False
    options: tuple[tuple[str, Any], ...] = ()  # further arguments of `api.load`, with hashable values
    candidates: tuple[str, ...] = ()  # state predicates to give to `induct`, true or not
    widens: bool = False  # it is about widening, so the compiler should sample it as little as it can

    def write(self, folder: Path) -> Path:
        for name, text in self.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder / self.files[0][0]


Generator = Callable[[Random], Sample]  # its sample depends on nothing but what it draws


@dataclass(frozen=True)
class Case:
    """A sample under examination, written to a scratch folder."""

    number: int
    sample: Sample
    path: Path
    tally: Counter[str] = field(default_factory=Counter)  # what was compared; the run adds these up

    def load(self) -> Model:
        return api.load(self.path, fair=self.sample.fair, **dict(self.sample.options))

    def count(self, who: str, decided: bool) -> None:
        """Counts one answer towards the floor of `who`."""
        self.tally[f"{who} {'decided' if decided else 'unknown'}"] += 1


@dataclass(frozen=True)
class Suite:
    generate: Generator
    # The disagreements. The last line of each sums it up. An exception is one too, but Unsupported is a refusal.
    examine: Callable[[Case], Iterable[str]]
    models: int  # how many by default
    floors: Mapping[str, float] = field(default_factory=dict)  # the least share of answers that must be decided
    needs: str = ""  # a program on PATH


@dataclass(frozen=True)
class Outcome:
    """What one engine says of a model."""

    results: Mapping[str, Result]
    states: int | None = None


@dataclass(frozen=True)
class Fault:
    """One wrong edit to our source. `right` occurs once in the file, whose path starts at `verifier/`."""

    name: str
    file: str
    right: str
    wrong: str


@dataclass(frozen=True)
class Language:
    """It makes two suites: one for our engines, and one for the peer."""

    models: Generator
    counts_states: bool
    peer: str  # a program on PATH
    peer_models: Generator
    # Given a model in a scratch folder and what explicit search says: the disagreements, or None if it cannot tell.
    ask_peer: Callable[[Path, Sample, Outcome], Sequence[str] | None]
