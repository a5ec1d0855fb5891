"""Refusing text that the grammar's scanner has no room for, before it sees any.

The scanner saves its state in 1,024 bytes without a check, 3 for each open list and 4 for each open proof, and crashes
past that. It keeps a column in 16 bits, so further right it would end a list in the wrong place. The depths that are
counted here are upper bounds.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from verifier.core.errors import Unsupported
from verifier.core.source import Source

MAX_LISTS = 200
MAX_PROOFS = 100
MAX_LINE = 32_000
BULLETS = ("/\\", "\\/", "\N{LOGICAL AND}", "\N{LOGICAL OR}")

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|/\\|\\/|<<|>>|\[\]|\\?\w+|\S')
_OPENING = ("(", "[", "{", "<<", "\N{MATHEMATICAL LEFT ANGLE BRACKET}")
_CLOSING = (")", "]", "}", ">>", "\N{MATHEMATICAL RIGHT ANGLE BRACKET}")
_OPERAND = re.compile(r"""\w*[a-z\d]\w*|[A-Z]|TRUE|FALSE|["'].*""")
_PROOF_STEP = re.compile(r"(?<!<)<(\d+)>(?!>)|<\+>|PROOF\s*<\*>|\bQED\b")


def check_capacity(source: Source, code: str, is_module: bool) -> None:
    """`code` is the source without its comments, and with its tabs expanded."""
    _check_proofs(source, code)
    lines = [line.rstrip() for line in code.split("\n")]
    if max(map(len, lines)) > MAX_LISTS:  # each list stands to the right of the one around it
        _check_lines(source, lines, is_module)


def _check_lines(source: Source, lines: Sequence[str], is_module: bool) -> None:
    lists: list[tuple[int, int]] = []  # the column of each, and the number of brackets around it
    brackets, previous = 0, ""
    for number, line in enumerate(lines, 1):
        for token in _TOKEN.finditer(line):
            text, column = token[0], token.start()
            brackets += (text in _OPENING) - (text in _CLOSING)
            is_next_item = False
            while lists and (lists[-1][0] >= column or lists[-1][1] > brackets):
                is_next_item |= lists.pop()[0] == column
            if text in BULLETS and (is_next_item or not (previous in _CLOSING or _OPERAND.fullmatch(previous))):
                lists.append((column, brackets))
            if len(lists) > MAX_LISTS:
                message = f"/\\ and \\/ lists are nested deeper than the limit of {MAX_LISTS}"
                raise Unsupported(message, source.span(number))
            # The scanner's time is also quadratic in a line's length. An invariant that we wrote is one line, though.
            if column > MAX_LINE and (is_module or lists):
                message = f"this line is longer than the limit of {MAX_LINE:,} characters; break it up"
                raise Unsupported(message, source.span(number))
            previous = text


def _check_proofs(source: Source, code: str) -> None:
    levels: set[str] = set()
    unnumbered = 0
    for step in _PROOF_STEP.finditer(code):
        if step[1]:
            levels.add(step[1])
        else:
            unnumbered = max(0, unnumbered + (-1 if step[0] == "QED" else 1))
        if len(levels) + unnumbered > MAX_PROOFS:
            line = code.count("\n", 0, step.start()) + 1
            raise Unsupported(f"proofs have more levels than the limit of {MAX_PROOFS}", source.span(line))
