"""The engines, and how much of the machine each one gets. A new engine needs its folder and one entry here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from verifier.core.errors import InputError
from verifier.engines.job import Job

AUTO, SYMBOLIC = "auto", "symbolic"
EXPLICIT = "explicit"  # the engine that needs no compiler, so that nothing has to check it against the interpreter


@dataclass(frozen=True)
class Entry:
    name: str  # of its folder in `engines/`, whose `engine.py` has the function `run`
    weight: float = 1
    head_start: float = 0  # seconds that the engine gets before later engines get any
    is_symbolic: bool = True  # it does not list the states one by one
    finds_shortest: bool = True  # when the job asks for that
    counts: bool = False  # it can count the states
    finds_vacuity: bool = False
    certifies: bool = False  # its proofs of safety have certificates
    engine: Callable[[Job], None] | None = None  # a function to call in place of the folder's `run`

    def run(self, job: Job) -> None:
        with job.budget.statistics.phase("starting"):  # only the engine's own worker pays for the import
            engine = self.engine or import_module(f"verifier.engines.{self.name}.engine").run
        with job.budget.statistics.phase("search"):
            engine(job)


# Tuning: BDDs decide most models, so they outweigh the rest together and keep one core of two. Explicit search
# needs no compilation, so a tiny model is done within its head start.
ENTRIES = (
    Entry("bdd", weight=10, head_start=2.5, counts=True, finds_vacuity=True, certifies=True),
    Entry(EXPLICIT, weight=2, head_start=0.15, is_symbolic=False, counts=True, finds_vacuity=True),
    Entry("bmc", weight=3, head_start=1.0),
    Entry("enumeration", weight=6, head_start=2.0, is_symbolic=False, counts=True),
    Entry("ic3", weight=3, head_start=0.5, finds_shortest=False, certifies=True),
    Entry("induction", weight=1, head_start=0.5, certifies=True),
)


def choices(counting: bool = False) -> dict[str, list[Entry]]:
    """What `--engine` takes, with the engines that each word stands for."""
    able = [entry for entry in ENTRIES if entry.counts or not counting]
    symbolic = [entry for entry in able if entry.is_symbolic]
    return {AUTO: able, SYMBOLIC: symbolic, **{entry.name: [entry] for entry in able}}


def lineup(engine: str, counting: bool = False) -> list[Entry]:
    if engine not in (known := choices(counting)):
        purpose = " that counts states" if counting else ""
        raise InputError(f"there is no engine {engine}{purpose}; choose one of {', '.join(known)}")
    return known[engine]
