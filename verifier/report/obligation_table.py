"""The table of a proof's obligations: actions down, conjuncts across."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from verifier.core.results import Obligation, Status
from verifier.report.matrix import Matrix
from verifier.report.page import BAD, GOOD, OPEN, QUIET, STRONG, Page, Piece
from verifier.report.plain import counted, one_line, shortened, visible
from verifier.report.wording import obligation_tally

MOST_ROWS = MOST_COLUMNS = 40  # past these, only what is not proved is shown
LONGEST_HEADING = 24
LONGEST_ACTION = 42
LONGEST_NAME = 150

_MARKS = {Status.PROVED: ("ok", GOOD), Status.FAILED: ("FAILED", BAD), Status.UNKNOWN: ("unknown", OPEN)}
_MARK_WIDTH = max(len(mark) for mark, _ in _MARKS.values())

Cells = dict[tuple[str, str], Status]


def write_obligations(page: Page, obligations: Sequence[Obligation]) -> None:
    matrix = Matrix(obligations)
    if matrix.cells:
        _write_table(page, {cell: obligation.status for cell, obligation in matrix.cells.items()})
    for obligation in matrix.others:
        page.line(_mark(obligation.status, _MARK_WIDTH + 2), shortened(obligation.name, LONGEST_NAME))
    page.line((obligation_tally(obligations), QUIET))


def _write_table(page: Page, cells: Cells) -> None:
    rows, columns = _worth_showing(cells, 0, MOST_ROWS), _worth_showing(cells, 1, MOST_COLUMNS)
    labels = {row: shortened(_as_shown(row), LONGEST_ACTION) for row in rows}
    margin = max(map(cell_len, labels.values()), default=0) + 2
    headings = {column: _as_shown(column) for column in columns}
    numbered = [column for column in columns if cell_len(headings[column]) > LONGEST_HEADING]
    headings |= {column: f"({number})" for number, column in enumerate(numbered, 1)}
    widths = {column: max(cell_len(headings[column]), _MARK_WIDTH) + 2 for column in columns}

    for block in _blocks(widths, page.width - margin - 2) if rows else []:
        widths[block[-1]] = 0
        page.line(" " * margin, *((_padded(headings[column], widths[column]), STRONG) for column in block))
        for row in rows:
            marks = (_mark(cells.get((row, column)), widths[column]) for column in block)
            page.line(_padded(labels[row], margin), *marks)
    for column in numbered:
        page.line((f"{headings[column]} ", STRONG), shortened(column, LONGEST_NAME))
    if hidden := len(cells) - sum((row, column) in cells for row in rows for column in columns):
        page.line((f"Not shown: {counted(hidden, 'proved obligation')}", QUIET))


def _worth_showing(cells: Cells, axis: int, most: int) -> list[str]:
    names = list(dict.fromkeys(cell[axis] for cell in cells))
    unproved = {cell[axis] for cell, status in cells.items() if status is not Status.PROVED}
    return names if len(names) <= most else [name for name in names if name in unproved]


def _blocks(widths: dict[str, int], room: int) -> list[list[str]]:
    """The columns in groups that fit side by side."""
    blocks: list[list[str]] = []
    for column, width in widths.items():
        if not blocks or sum(widths[other] for other in blocks[-1]) + width > room:
            blocks.append([])
        blocks[-1].append(column)
    return blocks


def _as_shown(text: str) -> str:
    return visible(one_line(text))


def _padded(text: str, width: int) -> str:
    return set_cell_size(text, max(width, cell_len(text)))


def _mark(status: Status | None, width: int) -> Piece:
    text, style = _MARKS[status] if status else ("-", QUIET)
    return text.ljust(width), style
