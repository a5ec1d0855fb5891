"""A proof's obligations arranged as a table: actions down, conjuncts across, and what is not proved first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.core.results import Obligation, ObligationKind, Result, Status
from verifier.core.source import Location

_WORST_FIRST = (Status.FAILED, Status.UNKNOWN, Status.PROVED)


class Matrix:
    """The worst cell is at the top left. Rows and columns that fare alike keep the model's order."""

    def __init__(self, obligations: Sequence[Obligation]) -> None:
        self.cells: dict[tuple[str, str], Obligation] = {}
        self.others: list[Obligation] = []  # those that have no cell
        for obligation in obligations:
            cell = (obligation.action or "Init", obligation.conjunct)
            has_row = obligation.kind is ObligationKind.INIT or (
                obligation.kind is ObligationKind.STEP and obligation.action
            )
            if has_row and obligation.conjunct and cell not in self.cells:
                self.cells[cell] = obligation
            else:
                self.others.append(obligation)
        self.others.sort(key=_rank)
        cells = sorted(self.cells, key=lambda cell: _rank(self.cells[cell]))
        unproved = [cell for cell in cells if self.cells[cell].status is not Status.PROVED]
        self.rows = list(dict.fromkeys(row for row, _ in (*unproved, *self.cells)))
        self.columns = list(dict.fromkeys(column for _, column in (*unproved, *self.cells)))
        # Whether `others` go before the table, because one of them is worse than any cell.
        self.others_lead = bool(cells and self.others) and _rank(self.others[0]) < _rank(self.cells[cells[0]])

    def row(self, name: str) -> list[Obligation | None]:
        return [self.cells.get((name, column)) for column in self.columns]


def _rank(obligation: Obligation) -> int:
    return _WORST_FIRST.index(obligation.status)


class Quote(NamedTuple):
    role: str
    name: str
    places: tuple[Location, ...]
    is_alone: bool = False  # the rest of its lines is no part of it


def quotes_of(obligation: Obligation) -> Iterator[Quote]:
    """The parts of the model that the obligation is about."""
    if steps := obligation.step_at or tuple(filter(None, [obligation.action_at])):
        is_initial = obligation.kind is ObligationKind.INIT
        yield Quote("Init", "Init", steps) if is_initial else Quote("Action", obligation.action, steps)
    conjunct, claims = obligation.conjunct_at, obligation.claim_at
    if conjunct and not (claims and obligation.conjunct == str(obligation.subject)):
        yield Quote("Conjunct", obligation.conjunct, (conjunct,), is_alone=True)
    if claims:
        yield Quote("Claim", str(obligation.subject), claims)


def obligations_of(result: Result, results: Sequence[Result]) -> list[Obligation]:
    """The result's own, each with its file if it has one, and then the rest of its certificate.

    Where one of `results` has such an obligation as its own, that is taken, since it knows the lemmas used.
    """
    certified = {obligation.name: obligation for obligation in result.certificate}
    own = {obligation.name for obligation in result.obligations}
    decided = {each.place: each for other in results for each in other.obligations if each.file}
    return [
        *(each if each.file else certified.get(each.name, each) for each in result.obligations),
        *(decided.get(each.place, each) for each in result.certificate if each.name not in own),
    ]
