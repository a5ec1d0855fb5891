"""Long values broken over lines, between their outermost parts where that is possible."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from verifier.report.page import Page, Piece
from verifier.report.plain import one_line, visible, width_of

NARROWEST = 30  # columns that a value gets, however deep its margin

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|(?P<open><<|[\[{(])|(?P<close>>>|[\]})])|(?P<between>[,;] | @@ )|(?P<space> +)')
_WITHIN_A_PART = 100  # the cost of a break at a plain space, where that of a break between parts is their depth


def write_wrapped(page: Page, *pieces: Piece, hanging: int = 4) -> None:
    """Writes one line, or several if it is too long. Those after the first are indented by `hanging`."""
    room = max(page.room, NARROWEST)
    texts = [piece if isinstance(piece, str) else piece[0] for piece in pieces]
    if len(whole := "".join(texts)) <= room and whole.isascii():
        page.line(*pieces)
        return
    texts = [visible(one_line(text)) for text in texts]
    whole, hanging = "".join(texts), hanging if hanging <= room // 3 else 4
    offsets = [0, *accumulate(map(len, texts))]
    for start, end in _lines(whole, room, hanging):
        line: list[Piece] = [" " * hanging] if start else []
        for piece, left, right in zip(pieces, offsets, offsets[1:], strict=False):
            if text := whole[max(start, left) : min(end, right)]:
                line.append(text if isinstance(piece, str) else (text, piece[1]))
        page.line(*line)


def _lines(text: str, room: int, hanging: int) -> list[tuple[int, int]]:
    breaks = _breaks(text)
    ends = [end for end, _, _ in breaks]
    widths = range(len(text) + 1) if text.isascii() else [0, *accumulate(map(width_of, text))]
    lines, start, width = [], 0, room
    while widths[-1] - widths[start] > width:
        limit = bisect_right(widths, widths[start] + width) - 1
        # A break that would leave most of the line empty is a last resort.
        early = start + (limit - start) // 3
        fitting = breaks[bisect_right(ends, start + hanging * (not start)) : bisect_right(ends, limit)]
        end, following, _ = min(fitting, key=lambda x: (x[0] < early, x[2], -x[0]), default=(limit, limit, 0))
        lines.append((start, end))
        start, width = following, room - hanging
    return [*lines, (start, len(text))]


def _breaks(text: str) -> list[tuple[int, int, int]]:
    """Each place for a break outside a string: where the line would end, where the next would start, and its cost."""
    found, depth = [], 0
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "open":
            depth += 1
        elif token.lastgroup == "close":
            depth -= 1
        elif token.lastgroup == "between":
            found.append((token.end() - 1, token.end(), depth))
        elif token.lastgroup == "space":
            found.append((token.start(), token.end(), depth + _WITHIN_A_PART))
    return found
