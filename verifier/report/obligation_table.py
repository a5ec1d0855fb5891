"""The table of a proof's obligations: actions down, conjuncts across."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from verifier.core.results import Obligation, Status
from verifier.report.matrix import Matrix
from verifier.report.page import BAD, GOOD, OPEN, QUIET, STRONG, Page, Piece
from verifier.report.plain import counted, one_line, visible
from verifier.report.wording import obligation_tally

MOST_LINES = 60  # of a taller table, only the rows and columns with something unproved are shown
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
    shown = [each for each in matrix.others if len(matrix.others) <= MOST_LINES or each.status is not Status.PROVED]
    for each in shown:
        page.line(_mark(each, _MARK_WIDTH + GAP), _fitted(each.name, _room(page) - _MARK_WIDTH - GAP))
    return len(shown)


class _Layout:
    """How some rows and columns fit into so much room."""

    def __init__(self, rows: Sequence[str], columns: Sequence[str], room: int) -> None:
        self.labels = {row: _fitted(row, min(LONGEST_ACTION, room // 2)) for row in rows}
        self.margin = max(map(cell_len, self.labels.values()), default=0) + GAP
        longest = min(LONGEST_HEADING, room - self.margin - GAP)
        self.numbered = [column for column in columns if cell_len(_as_shown(column)) > longest]
        self.headings = {column: _as_shown(column) for column in columns}
        self.headings |= {column: f"({number})" for number, column in enumerate(self.numbered, 1)}
        widths = {column: max(cell_len(heading), _MARK_WIDTH) + GAP for column, heading in self.headings.items()}
        self.blocks = _blocks(widths, room - self.margin)
        self.widths = widths | {block[-1]: 0 for block in self.blocks}
        self.height = len(self.blocks) * (len(rows) + 1) + len(self.numbered)


def _write_table(page: Page, matrix: Matrix) -> int:
    """Returns how many obligations are shown."""
    cells, room = matrix.cells, _room(page)
    unproved = {cell: each for cell, each in cells.items() if each.status is not Status.PROVED}
    if (layout := _Layout(matrix.rows, matrix.columns, room)).height > MOST_LINES:
        rows, columns = ({cell[axis] for cell in unproved} for axis in (0, 1))
        layout = _Layout([x for x in matrix.rows if x in rows], [x for x in matrix.columns if x in columns], room)
    headings, widths = layout.headings, layout.widths
    for block in layout.blocks:
        page.line(" " * layout.margin, *((_padded(headings[column], widths[column]), STRONG) for column in block))
        for row, label in layout.labels.items():
            marks = (_mark(cells.get((row, column)), widths[column]) for column in block)
            page.line(_padded(label, layout.margin), *marks)
    for column in layout.numbered:
        page.line((f"{headings[column]} ", STRONG), _fitted(column, room - len(headings[column]) - 1))
    # A name such as `TypeOK!14` does not say what failed.
    places = {column: each.conjunct_at for (_, column), each in unproved.items() if str(each.subject) != column}
    for column, heading in headings.items():
        if (place := places.get(column)) and (text := " ".join(place.text.split())) not in column:
            page.line((heading + " " * GAP, STRONG), _fitted(f"{place}  {text}", room - cell_len(heading) - GAP))
    return sum(row in layout.labels and column in headings for row, column in cells)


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
