"""A proof's obligations arranged as a table: actions down, conjuncts across."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.results import Obligation, ObligationKind, Result


class Matrix:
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
        self.rows = list(dict.fromkeys(row for row, _ in self.cells))
        self.columns = list(dict.fromkeys(column for _, column in self.cells))

    def row(self, name: str) -> list[Obligation | None]:
        return [self.cells.get((name, column)) for column in self.columns]


def obligations_of(result: Result) -> list[Obligation]:
    """The result's own, each with its file if it has one, and then the rest of its certificate."""
    certified = {obligation.name: obligation for obligation in result.certificate}
    own = {obligation.name for obligation in result.obligations}
    return [
        *(each if each.file else certified.get(each.name, each) for each in result.obligations),
        *(each for each in result.certificate if each.name not in own),
    ]
