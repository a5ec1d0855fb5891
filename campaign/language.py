"""What the campaign needs of a language, and the drawing of its models."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.strategies import SearchStrategy

from verifier.core.results import Result

LANGUAGES = ("tla", "promela")  # each is a module of this package, with a LANGUAGE and its FAULTS
BATCH = 100


@dataclass(frozen=True)
class Sample:
    files: tuple[tuple[str, str], ...]  # names and texts; the first is the model
    fair: bool = False

    def write(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files:
            (folder / name).write_text(text, encoding="utf-8")
        return folder / self.files[0][0]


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
    models: SearchStrategy[Sample]
    counts_states: bool
    peer: str  # a program on PATH
    peer_models: SearchStrategy[Sample]  # these avoid our documented differences from the peer
    # Given a model in a scratch folder and what explicit search says: the disagreements, or None if it cannot tell.
    ask_peer: Callable[[Path, Sample, Outcome], Sequence[str] | None]


def language_named(name: str) -> Language:
    language: Language = import_module(f"campaign.{name}").LANGUAGE
    return language


def faults_of(name: str) -> Sequence[Fault]:
    faults: Sequence[Fault] = import_module(f"campaign.{name}").FAULTS
    return faults


def samples(strategy: SearchStrategy[Sample], first_seed: int) -> Iterator[Sample]:
    """Models without end, no two alike."""
    seen: set[Sample] = set()
    for batch in count():
        for sample in _batch(strategy, f"{first_seed} {batch}"):
            if sample not in seen:
                seen.add(sample)
                yield sample


def _batch(strategy: SearchStrategy[Sample], batch_seed: str) -> list[Sample]:
    drawn: list[Sample] = []

    @seed(batch_seed)
    @settings(
        max_examples=BATCH, database=None, deadline=None, phases=[Phase.generate], suppress_health_check=[*HealthCheck]
    )
    @given(strategy)
    def collect(sample: Sample) -> None:
        drawn.append(sample)

    collect()
    return drawn[BATCH // 10 :]  # Hypothesis opens with its simplest examples, which are nearly alike
