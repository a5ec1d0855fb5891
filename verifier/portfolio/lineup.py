"""The engines, and how much of the machine each one gets."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module

from verifier.core.errors import InputError
from verifier.engines.job import Engine


class EngineName(StrEnum):
    AUTO = "auto"
    SYMBOLIC = "symbolic"  # all but explicit and enumeration
    BMC = "bmc"
    INDUCTION = "induction"
    IC3 = "ic3"
    BDD = "bdd"
    EXPLICIT = "explicit"
    ENUMERATION = "enumeration"


@dataclass(frozen=True)
class Entry:
    name: str
    engine: Engine
    weight: float = 1
    head_start: float = 0  # seconds, which it gets before those after it get any
    finds_shortest: bool = True  # when the job asks for that
    is_exhaustive: bool = False  # it visits every state, so it can count them and tell what is vacuous
    counts: bool = False  # it can count them, though it does not tell what is vacuous
    certifies: bool = False  # its proofs of safety have certificates


def _imported(module: str) -> Engine:
    """Only its own worker pays for importing an engine."""
    return lambda job: import_module(f"verifier.engines.{module}").run(job)


# Tuning: BDDs decide most models, so they outweigh the rest together and keep one core of two. Explicit search
# needs no compilation, so a tiny model is done within its head start.
ENTRIES = (
    Entry(EngineName.BDD, _imported("bdd.engine"), weight=10, head_start=2.5, is_exhaustive=True, certifies=True),
    Entry(EngineName.EXPLICIT, _imported("explicit.engine"), weight=2, head_start=0.15, is_exhaustive=True),
    Entry(EngineName.BMC, _imported("bmc.engine"), weight=3, head_start=1.0),
    Entry(EngineName.ENUMERATION, _imported("enumeration.engine"), weight=6, head_start=2.0, counts=True),
    Entry(EngineName.IC3, _imported("ic3.engine"), weight=3, head_start=0.5, finds_shortest=False, certifies=True),
    Entry(EngineName.INDUCTION, _imported("induction.engine"), weight=1, head_start=0.5, certifies=True),
)


def lineup(engine: str, counting: bool = False) -> list[Entry]:
    able = [entry for entry in ENTRIES if entry.counts or entry.is_exhaustive or not counting]
    choices = {
        EngineName.AUTO.value: able,
        EngineName.SYMBOLIC.value: [
            entry for entry in able if entry.name not in (EngineName.EXPLICIT, EngineName.ENUMERATION)
        ],
        **{entry.name: [entry] for entry in able},
    }
    if engine not in choices:
        purpose = " that counts states" if counting else ""
        raise InputError(f"there is no engine {engine}{purpose}; choose one of {', '.join(choices)}")
    return choices[engine]
