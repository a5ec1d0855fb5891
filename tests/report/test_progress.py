from io import StringIO

import pytest
from rich.text import Text

from verifier.core.results import Progress
from verifier.portfolio.link import Board
from verifier.report import progress

STATUS = "123,456,789,012 states, 12,345,678 a second, depth 1,234,567, 123,456,789,012 queued, 1,234,567 MB"
WAITING = {"A": {"enumeration": STATUS, "bdd": ""}, "B": {"enumeration": STATUS, "bmc": "depth 3"}}


class Terminal(StringIO):
    def isatty(self):
        return True


def test_a_pipe_gets_one_line_for_the_run_ever_more_seldom(monkeypatch):
    monkeypatch.setattr(progress, "FIRST_LINES_SECONDS", 1)
    display = progress.ProgressDisplay(file := StringIO())
    for seconds in range(10):
        display.show(Progress(seconds, WAITING))
    line = "2 open (A, B)  enumeration: 123G states, 12.3M/s, depth 1.2M, 123G queued"
    assert file.getvalue().splitlines() == [f"{seconds} s, {line}" for seconds in (1, 3, 9)]


def test_a_terminal_shows_each_engine_once(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    display = progress.ProgressDisplay(file := Terminal())
    display.show(Progress(1, WAITING))
    shown = file.getvalue()
    display.clear()
    assert (shown.count("enumeration"), shown.count("depth 3"), shown.count("A, B")) == (1, 1, 1)


def test_a_line_with_room_has_the_names_and_exact_figures():
    progress.ProgressDisplay(file := StringIO()).show(
        Progress(100, {"A": {"explicit": "1,234 states", "bmc": "depth 3"}})
    )
    assert file.getvalue() == "100 s, 1 open (A)  explicit: 1,234 states | bmc: depth 3\n"


@pytest.mark.parametrize(("kind", "columns"), [(StringIO, 200), (Terminal, 200), (Terminal, 50), (Terminal, 12)])
@pytest.mark.parametrize("status", [STATUS, "状態" * 100, ""])
def test_progress_fits_80_columns_and_the_terminal(kind, columns, status, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", str(columns))
    display = progress.ProgressDisplay(file := kind())
    display.show(Progress(1000, {name * 90: {"enumeration": status, "bdd": status} for name in "性質A"}))
    lines = Text.from_ansi(file.getvalue()).split()
    display.clear()
    assert 0 < max(line.cell_len for line in lines) <= min(columns, 80)


def test_the_longest_status_fits_and_a_longer_one_is_cut():
    board = Board()
    board.status = "é" * 1000
    assert set(board.status) == {"é"}
    board.status = STATUS
    assert board.status == STATUS
