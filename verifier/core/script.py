"""An SMT-LIB script in parts, so that the obligations of a proof can share their definitions. Plain data."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from verifier.core.records import dataclass

LINEAR, NONLINEAR = "QF_LIA", "QF_NIA"


class Role(IntEnum):
    """A definition mentions only symbols of an earlier role."""

    FUNCTION = 0
    CONSTANT = 1
    ASSUMPTION = 2


class Definition(NamedTuple):
    symbol: str
    text: str  # the command that defines or declares the symbol
    role: Role
    logic: str = LINEAR


@dataclass(frozen=True)
class Reference:
    """A definition, before its library has a file."""

    library: int
    symbol: str


class Witness(NamedTuple):
    """A function from a saved file, which is used without being read. It mentions only its parameters."""

    parameters: tuple[tuple[str, str], ...]  # each one's symbol and sort
    sort: str
    body: str


@dataclass(frozen=True)
class Script:
    """It is unsatisfiable if its assumptions imply its conclusion."""

    definitions: tuple[Definition, ...]
    assumptions: tuple[str, ...]
    conclusion: str
    # Scripts of one library mean the same by each symbol, so they can share a file.
    library: int = field(default=0, compare=False)

    def __str__(self) -> str:
        """The script as a text that stands alone."""
        assumed = "".join(f"(assert {each})\n" for each in self.assumptions)
        denied = f"; The conclusion, denied\n(assert (not {self.conclusion}))\n(check-sat)\n"
        return f"{preamble(self.definitions)}; Assumed\n{assumed}\n{denied}"


def preamble(definitions: Iterable[Definition]) -> str:
    """The logic, and each definition once."""
    ordered = sorted(dict.fromkeys(definitions), key=lambda each: each.role)
    sections = [f"(set-logic {LINEAR if all(each.logic == LINEAR for each in ordered) else NONLINEAR})"]
    for role, some in groupby(ordered, key=lambda each: each.role):
        sections.append(("\n\n" if role is Role.FUNCTION else "\n").join(each.text for each in some))
    return "\n\n".join(sections) + "\n\n"
