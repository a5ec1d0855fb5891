"""The options of a check, and the two functions that a strategy for checking must offer."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from verifier.core.errors import InputError
from verifier.core.limits import Limits
from verifier.core.model import Model
from verifier.core.records import dataclass
from verifier.core.results import Name, Report
from verifier.portfolio.lineup import AUTO, Entry, lineup
from verifier.portfolio.race import OnEvent
from verifier.proof.focus import EVERYTHING, Focus
from verifier.solvers.choosing import FOR_INDUCTION, SolverName, require_solver


@dataclass(frozen=True)
class Request:
    """The options of the functions in `api/dispatch.py`, which describe them."""

    engine: str = AUTO
    shortest: bool = False
    reach: Sequence[str] = ()
    on_event: OnEvent | None = None
    solver: str = SolverName.AUTO
    k: int = 1
    certify: bool = False
    rank: str | None = None
    suggest: bool = False
    focus: Focus = EVERYTHING
    names_uses: bool = False  # each obligation is to say which lemmas it used
    checkpoints: str | os.PathLike[str] | None = None
    attempts: Sequence[Entry] = ()  # they join the engines' race, and know the model's language

    def __post_init__(self) -> None:
        if self.k < 1:
            raise InputError(f"k must be at least 1, not {self.k}")
        lineup(self.engine)
        require_solver(self.solver, FOR_INDUCTION)


class Strategy(NamedTuple):
    """A way to check and to induct. There is one for fixed sizes, and one in `parametric/` for open constants."""

    check: Callable[[Model, Sequence[Name], Limits, Request], Report]  # given the properties
    induct: Callable[[Model, str, Sequence[Name], Limits, Request], Report]  # given the invariant, and the properties
