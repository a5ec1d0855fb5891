"""The table of a proof's obligations: actions down, conjuncts across."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from verifier.core.results import Obligation, Status
from verifier.report.matrix import Matrix
from verifier.report.page import BAD, GOOD, OPEN, QUIET, STRONG, Page, Piece
from verifier.report.plain import counted, one_line, visible
from verifier.report.wording import obligation_tally

MOST_ROWS = MOST_COLUMNS = 40  # past these, only what is not proved is shown
MOST_USES = 12
LONGEST_HEADING = 24
LONGEST_ACTION = 47
LONGEST_NAME = 150
INDENT, GAP = 2, 2  # before a verdict's evidence, and between columns
NARROWEST = 24  # a terminal with less room than this wraps the lines

_MARKS = {Status.PROVED: ("ok", GOOD), Status.FAILED: ("FAILED", BAD), Status.UNKNOWN: ("unknown", OPEN)}
_MARK_WIDTH = max(len(mark) for mark, _ in _MARKS.values())


def write_obligations(page: Page, obligations: Sequence[Obligation]) -> None:
    matrix = Matrix(obligations)
    first, second = (_write_others, _write_table) if matrix.others_lead else (_write_table, _write_others)
    if hidden := len(obligations) - first(page, matrix) - second(page, matrix):
        page.line((f"Not shown: {counted(hidden, 'proved obligation')}", QUIET))
    page.line((obligation_tally(obligations), QUIET))


def write_uses(page: Page, obligations: Sequence[Obligation]) -> None:
    using, room = [each for each in obligations if each.uses], _room(page)
    for obligation in using[:MOST_USES]:
        user = f"{_fitted(obligation.name, room * 2 // 3)} by "
        page.line((user, QUIET), _fitted(", ".join(obligation.uses or ()), room - cell_len(user)))
    if len(using) > MOST_USES:
        page.line((f"{len(using) - MOST_USES} more obligations use lemmas; --json has them all", QUIET))


def _write_others(page: Page, matrix: Matrix) -> int:
    """Returns how many obligations are shown."""
    shown = [each for each in matrix.others if len(matrix.others) <= MOST_ROWS or each.status is not Status.PROVED]
    for each in shown:
        page.line(_mark(each, _MARK_WIDTH + GAP), _fitted(each.name, _room(page) - _MARK_WIDTH - GAP))
    return len(shown)


def _write_table(page: Page, matrix: Matrix) -> int:
    """Returns how many obligations are shown."""
    cells, room = matrix.cells, _room(page)
    unproved = {cell: each for cell, each in cells.items() if each.status is not Status.PROVED}
    rows = _worth_showing(matrix.rows, {row for row, _ in unproved}, MOST_ROWS)
    columns = _worth_showing(matrix.columns, {column for _, column in unproved}, MOST_COLUMNS)
    if not (rows and columns):
        return 0
    labels = {row: _fitted(row, min(LONGEST_ACTION, room // 2)) for row in rows}
    margin = max(map(cell_len, labels.values())) + GAP
    headings = {column: _as_shown(column) for column in columns}
    numbered = [column for column in columns if cell_len(headings[column]) > min(LONGEST_HEADING, room - margin - GAP)]
    headings |= {column: f"({number})" for number, column in enumerate(numbered, 1)}
    widths = {column: max(cell_len(headings[column]), _MARK_WIDTH) + GAP for column in columns}

    for block in _blocks(widths, room - margin):
        widths[block[-1]] = 0
        page.line(" " * margin, *((_padded(headings[column], widths[column]), STRONG) for column in block))
        for row in rows:
            marks = (_mark(cells.get((row, column)), widths[column]) for column in block)
            page.line(_padded(labels[row], margin), *marks)
    for column in numbered:
        page.line((f"{headings[column]} ", STRONG), _fitted(column, room - len(headings[column]) - 1))
    # A name such as `TypeOK!14` does not say what failed.
    places = {column: each.conjunct_at for (_, column), each in unproved.items() if not each.subject}
    for column in columns:
        if (place := places.get(column)) and place.text not in column:
            text = _fitted(f"{place}  {' '.join(place.text.split())}", room - cell_len(headings[column]) - GAP)
            page.line((headings[column] + " " * GAP, STRONG), text)
    return sum((row, column) in cells for row in rows for column in columns)


def _worth_showing(names: list[str], unproved: set[str], most: int) -> list[str]:
    return names if len(names) <= most else [name for name in names if name in unproved]


def _blocks(widths: dict[str, int], room: int) -> list[list[str]]:
    """The columns in groups that fit side by side."""
    blocks: list[list[str]] = []
    for column, width in widths.items():
        if not blocks or sum(widths[other] for other in blocks[-1]) + width > room:
            blocks.append([])
        blocks[-1].append(column)
    return blocks


def _room(page: Page) -> int:
    return max(NARROWEST, page.width - INDENT)


def _as_shown(text: str) -> str:
    return visible(one_line(text))


def _fitted(text: str, width: int) -> str:
    """The text in at most so many columns. It loses its middle, since names often differ only at the end."""
    if cell_len(text := _as_shown(text)) <= width:
        return text
    kept = max(0, width - len("..."))
    return f"{set_cell_size(text, kept - kept // 3)}...{set_cell_size(text[::-1], kept // 3)[::-1]}"


def _padded(text: str, width: int) -> str:
    return set_cell_size(text, max(width, cell_len(text)))


def _mark(obligation: Obligation | None, width: int) -> Piece:
    text, style = _MARKS[obligation.status] if obligation else ("-", QUIET)
    return text.ljust(width), style
