"""From text to tree-sitter's concrete tree, with syntax errors located.

Comments and prose are blanked first, keeping every line and column. The grammar would otherwise parse PlusCal
inside comments, and scatter comment nodes through the tree.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping
from functools import cache

import tree_sitter_tlaplus
from tree_sitter import Language, LogType, Node, Parser, Point

from verifier.core.errors import InputError, Unsupported
from verifier.core.records import dataclass
from verifier.core.source import Location, Source
from verifier.tla.frontend.capacity import BULLETS, check_capacity
from verifier.tla.frontend.disguising import STRING, TAB_WIDTH, with_lists_closed, with_plain_names, without_tabs
from verifier.tla.frontend.mistakes import mistake_near

HEADER = re.compile(r"----[ \t\xa0]*MODULE\b")
LANDMARK = re.compile(STRING + r"|\\\*.*|\(\*|={4,}|" + HEADER.pattern)
_COMMENT_BRACKET = re.compile(r"\(\*|\*\)")


@dataclass(frozen=True)
class Text:
    """A source as it was parsed. `lines` are what the parser saw, from the row `first_row` on."""

    source: Source
    lines: list[bytes]
    origins: Mapping[int, list[int]]  # for each row that had a tab, where each of its columns is in the source
    first_row: int = 0

    @classmethod
    def of(cls, source: Source, code: str, first_row: int = 0) -> Text:
        lines, origins = code.split("\n"), {}
        for row in [row for row, line in enumerate(lines) if "\t" in line]:
            lines[row], origins[row] = without_tabs(lines[row])
        return cls(source, [line.encode() for line in lines], origins, first_row)

    @property
    def code(self) -> str:
        return b"\n".join(self.lines).decode()

    def locate(self, first: Node, last: Node | None = None) -> Location:
        return self.source.span(*self.place(*first.start_point), *self.place(*self._end(last or first)))

    def _end(self, node: Node) -> tuple[int, int]:
        """Where a node's last token ends. The parser lets a list of bullets run on to the next token, past comments."""
        row, offset = node.end_point
        line = self.lines[row - self.first_row] if 0 <= row - self.first_row < len(self.lines) else None
        if line is None or line[offset - 1 : offset].strip():
            return row, offset
        code = line[:offset].rstrip()
        while not code and row > max(node.start_point[0], self.first_row):
            row -= 1
            code = self.lines[row - self.first_row].rstrip()
        return max((row, len(code)), (*node.start_point,))

    def place(self, row: int, offset: int) -> tuple[int, int]:
        row -= self.first_row
        if not 0 <= row < len(self.lines):
            row, offset = (0, 0) if row < 0 else (len(self.lines) - 1, len(self.lines[-1]))
        line = self.lines[row]
        column = offset if line.isascii() else len(line[:offset].decode(errors="ignore"))
        return row + 1, 1 + (self.origins[row][column] if row in self.origins else column)


def spelling(node: Node) -> str:
    return (node.text or b"").decode()


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child is not None, (node.type, name)
    return child


def fields(node: Node, name: str) -> list[Node]:
    return [child for child in node.children_by_field_name(name) if child.is_named]


def find_module(source: Source, name: str) -> int | None:
    """Where the module of this name starts, in a file that holds several."""
    header = re.search(rf"{HEADER.pattern}\s+{name}\s*----", source.text)
    return header.start() if header else None


def parse_module(source: Source, start: int) -> tuple[Text, Node]:
    header = HEADER.search(source.text, start)
    if not header:
        raise InputError("no module here: one starts with a line such as `---- MODULE Name ----`", source.span(1))
    code = _code_of(source, header.start())
    check_capacity(source, code.expandtabs(TAB_WIDTH), is_module=True)
    text = Text.of(source, code)
    return text, next(child for child in _parse(text, text.code).children if child.type == "module")


def parse_expression(source: Source) -> tuple[Text, Node]:
    code = _code_of(source, None)
    check_capacity(source, code.expandtabs(TAB_WIDTH), is_module=False)
    text = Text.of(source, code, first_row=2)
    root = _parse(text, f"---- MODULE Expression ----\nASSUME (\n{text.code}\n)\n====")
    units = root.children[0].children[4:-1]
    if len(units) != 1 or units[0].children[-1].type != "parentheses":
        raise InputError("this is not a single expression", source.span(1))
    return text, units[0].children[-1].named_children[0]


def comment_end(source: Source, start: int) -> int:
    """Where the `(*` comment that opens at `start` ends. Such comments nest."""
    depth = 0
    for bracket in _COMMENT_BRACKET.finditer(source.text, start):
        depth += 1 if bracket[0] == "(*" else -1
        if not depth:
            return bracket.end()
    raise InputError("this comment is never closed with `*)`", locate_offset(source, start, 2))


def locate_offset(source: Source, offset: int, length: int) -> Location:
    line = source.text.count("\n", 0, offset) + 1
    column = offset - source.text.rfind("\n", 0, offset)
    return source.span(line, column, line, column + length)


def _code_of(source: Source, header: int | None) -> str:
    text, position, open_modules = source.text, header or 0, 0
    pieces = [_blank(text[:position])]
    while found := LANDMARK.search(text, position):
        end = comment_end(source, found.start()) if found[0] == "(*" else found.end()
        piece = text[found.start() : end]
        seen = _blank(piece) if piece[0] in "(\\" else piece if piece[0] == '"' else _spaced(piece)
        pieces += _spaced(text[position : found.start()]), seen
        position = end
        open_modules += (piece[0] == "-") - (piece[0] == "=")
        if header is not None and not open_modules:
            return "".join(pieces)
    if header is not None:
        raise InputError("this module is never closed with a line of `====`", locate_offset(source, header, 4))
    return "".join(pieces) + _spaced(text[position:])


def _spaced(code: str) -> str:
    """Text pasted from a web page often has no-break spaces."""
    return code.replace("\N{NO-BREAK SPACE}", " ")


def _blank(text: str) -> str:
    return "\n".join("\t".join(" " * len(part) for part in line.split("\t")) for line in text.split("\n"))


@cache
def _language() -> Language:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the grammar's binding hands over a bare address
        return Language(tree_sitter_tlaplus.language())


def _parse(text: Text, code: str) -> Node:
    shown = with_plain_names(code)
    while True:
        buffer = bytearray(shown.encode())
        root = Parser(_language()).parse(buffer).root_node
        if not root.has_error:
            buffer[:] = code.encode()  # nodes read their text from here, so each is spelt as it was written
            return root
        stuck = _stuck_in(shown)
        try:
            closed = with_lists_closed(shown, stuck, _stuck_in)
        except Unsupported as problem:
            raise problem.placed(text.source.span(*text.place(code.count("\n", 0, stuck), 0))) from None
        if closed == shown:
            raise _syntax_error(text, code, len(code) if stuck is None else stuck)
        shown = closed


def _stuck_in(code: str) -> int | None:
    """The offset of the first token that does not fit.

    The tree shows only how the parser recovered, often far from the fault; its log shows where it got stuck.
    """
    data, progress, stuck = code.encode(), [""], list[str]()

    def log(_: LogType, message: str) -> None:
        if message.startswith("process "):
            progress[0] = message
        elif message.startswith("resume ") and not stuck:
            stuck.extend(progress)

    def read(offset: int, _: Point) -> bytes:
        return b"" if stuck else data[offset : data.find(b"\n", offset) + 1 or None]

    if not Parser(_language(), logger=log).parse(read).root_node.has_error:
        return None
    row, offset = map(int, re.findall(r"\d+", (stuck or progress)[0])[-2:])
    before = data[: sum(len(line) + 1 for line in data.split(b"\n", row)[:row]) + offset].decode(errors="ignore")
    return len(code) - len(code[len(before) :].lstrip())


def _syntax_error(text: Text, code: str, stuck: int) -> InputError:
    lines = code.split("\n")
    row, column = code.count("\n", 0, stuck), stuck - code.rfind("\n", 0, stuck) - 1

    def span(row: int, start: int, end: int) -> Location:
        first, last = (text.place(row, len(lines[row][:each].encode())) for each in (start, end))
        return text.source.span(*first, *last)

    token = re.compile(r"\w+|\S+").match(code, stuck)
    if mistake := mistake_near(lines, row, column):
        written = lines[mistake.row][mistake.start : mistake.end].split()[0]
        return InputError(f"syntax error at `{written[:40]}`; {mistake.hint}", span(*mistake[:3]))
    if not token or token[0].startswith("====") or row - text.first_row >= len(text.lines):
        end = code[:stuck].rstrip()
        place = text.place(end.count("\n"), len(end.rpartition("\n")[2].encode()))
        return InputError("syntax error: the text before this place is unfinished", text.source.span(*place))
    message = f"syntax error at `{token[0][:40]}`"
    if token[0].startswith(BULLETS):
        message += "; /\\ and \\/ lists depend on alignment, so check the indentation"
        message += f", where a tab stop is every {TAB_WIDTH} columns" if text.origins else ""
    elif token[0] == "==" or column == 0:
        message += "; is the expression before it unfinished, or a bracket left open?"
    return InputError(message, span(row, column, column + len(token[0])))
