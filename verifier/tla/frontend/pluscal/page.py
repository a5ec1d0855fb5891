"""TLA+ text as it is written, token by token, with a mark wherever a token stands for one of the algorithm's."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from verifier.core.files import MAX_FILE_BYTES
from verifier.core.source import Mark, Origin
from verifier.tla.frontend.capacity import BULLETS
from verifier.tla.frontend.pluscal.tokens import CLOSING, OPENING, Expression, PastLimit, bracketed, is_name

_WIDTH = 79
# Outside brackets, anything but these and names, numbers and strings may bind more loosely than `=`.
_TIGHT = "+ - * % ^ . .. ' ! @ \\ \\div \\o \\cup \\cap \\union \\intersect \\X"
_OPEN_ENDED = ("IF", "CASE", "LET", "CHOOSE")


class Page:
    def __init__(self) -> None:
        self.marks: list[Mark] = []
        self.column = 0
        self._line = self._size = 0
        self._pieces: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def write(self, text: str, origin: Origin | None = None) -> None:
        """The text has no line break."""
        if origin:
            self.marks.append(Mark(self._line, self.column + 1, origin))
        self._pieces.append(text)
        self.column += len(text)
        self._size += len(text)
        if self._size > MAX_FILE_BYTES:
            message = f"the translation is larger than the limit of {MAX_FILE_BYTES >> 20} MB"
            raise PastLimit(message, self.marks[-1].origin)

    def newline(self, column: int = 0) -> None:
        self._pieces.append("\n")
        self._line, self.column = self._line + 1, 0
        self.write(" " * column)

    def paragraph(self) -> None:
        self.newline()
        self.newline()

    def put(self, *parts: str | Expression) -> None:
        for part in parts:
            if isinstance(part, str):
                self.write(part)
            else:
                self._expression(part)

    def _expression(self, expression: Expression) -> None:
        margin, last_line = self.column, 0
        # Only the column of a bullet has a meaning, so a first line without one need not keep its indentation.
        is_pinned = any(token.text in BULLETS for token in expression if not token.line)
        slack = 0 if is_pinned or not expression else expression[0].column
        for text, line, column, origin in expression:
            for _ in range(min(line - last_line, 2)):
                self.newline()
            self.write(" " * (margin + column - (0 if line else slack) - self.column))
            self.write(text, origin)
            last_line = line

    def bullets(self, sign: str) -> Callable[[], None]:
        """Returns what starts each item of a list, the first of them here."""
        line, column = self._line, self.column

        def start_item() -> None:
            if (self._line, self.column) != (line, column):
                self.newline(column)
            self.write(f"{sign} ")

        return start_item

    def names(self, names: Iterable[tuple[str, Origin | None]]) -> None:
        """With commas between them, filling the lines."""
        margin = self.column
        for place, (name, origin) in enumerate(names):
            if place and self.column + len(name) + 4 > max(_WIDTH, margin + _WIDTH // 2):
                self.write(",")
                self.newline(margin)
            elif place:
                self.write(", ")
            self.write(name, origin)


def operand(expression: Expression) -> Expression:
    """In brackets, unless it is safe beside `=` or `\\in`."""
    depth, tight = 0, _TIGHT.split()
    for text, *_ in expression:
        is_atom = (is_name(text) and text not in _OPEN_ENDED) or text.isdigit() or text[0] == '"'
        if not (depth or is_atom or text in tight or text in OPENING):
            return bracketed(expression)
        depth += (text in OPENING) - (text in CLOSING)
    return expression
