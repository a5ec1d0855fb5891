"""What a test of the interpreter asks, as data from which machine code can be written."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from verifier.promela import program as p
from verifier.promela.properties import BuiltIn, Reading


class AnyOf(NamedTuple):
    """One of these has the truth beside it. They are tried in order."""

    cases: tuple[tuple[Meaning, bool], ...]


class RunsClaim:
    """The state belongs to the search with a claim."""


class CanMove(NamedTuple):
    pid: int


class TakesPart(NamedTuple):
    """The process has a part in the step."""

    pid: int


# An expression stands for its truth. A built-in property stands for any of its goals.
Meaning: TypeAlias = "p.Expr | Reading | BuiltIn | AnyOf | RunsClaim | CanMove | TakesPart"


def leaves(meaning: Meaning) -> list[Meaning]:
    return [leaf for case, _ in meaning.cases for leaf in leaves(case)] if isinstance(meaning, AnyOf) else [meaning]
