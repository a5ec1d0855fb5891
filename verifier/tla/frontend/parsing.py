"""From text to tree-sitter's concrete tree, with syntax errors located.

Comments and prose are blanked first, keeping every line and column. The grammar would otherwise parse PlusCal
inside comments, and scatter comment nodes through the tree.
"""

from __future__ import annotations

import re
import warnings
from dataclasses import dataclass
from functools import cache

import tree_sitter_tlaplus
from tree_sitter import Language, LogType, Node, Parser

from verifier.core.errors import InputError
from verifier.core.source import Location, Source
from verifier.tla.frontend.capacity import BULLETS, check_capacity

_HEADER = re.compile(r"----[ \t\xa0]*MODULE\b")
_LANDMARK = re.compile(r'"(?:[^"\\\n]|\\.)*"|\\\*.*|\(\*|={4,}|' + _HEADER.pattern)
_COMMENT_BRACKET = re.compile(r"\(\*|\*\)")
_TAB_WIDTH = 8


@dataclass(frozen=True)
class Text:
    """A source as it was parsed. `lines` are what the parser saw, from the row `first_row` on."""

    source: Source
    lines: list[bytes]
    first_row: int = 0

    def locate(self, first: Node, last: Node | None = None) -> Location:
        return self.source.span(*self.place(*first.start_point), *self.place(*(last or first).end_point))

    def place(self, row: int, offset: int) -> tuple[int, int]:
        row -= self.first_row
        if not 0 <= row < len(self.lines):
            return (1, 1) if row < 0 else (len(self.lines), len(self.lines[-1].decode()) + 1)
        line = self.lines[row]
        return row + 1, 1 + (offset if line.isascii() else len(line[:offset].decode(errors="ignore")))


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
    header = re.search(rf"{_HEADER.pattern}\s+{name}\s*----", source.text)
    return header.start() if header else None


def parse_module(source: Source, start: int) -> tuple[Text, Node]:
    header = _HEADER.search(source.text, start)
    if not header:
        raise InputError("no module here: one starts with a line such as `---- MODULE Name ----`", Location(source, 1))
    code = _code_of(source, header.start())
    check_capacity(source, code.expandtabs(_TAB_WIDTH), is_module=True)
    text = Text(source, code.encode().split(b"\n"))
    return text, next(child for child in _parse(text, code).children if child.type == "module")


def parse_expression(source: Source) -> tuple[Text, Node]:
    code = _code_of(source, None)
    check_capacity(source, code.expandtabs(_TAB_WIDTH), is_module=False)
    text = Text(source, code.encode().split(b"\n"), first_row=2)
    root = _parse(text, f"---- MODULE Expression ----\nASSUME (\n{code}\n)\n====")
    units = root.children[0].children[4:-1]
    if len(units) != 1 or units[0].children[-1].type != "parentheses":
        raise InputError("this is not a single expression", Location(source, 1))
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
    while found := _LANDMARK.search(text, position):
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
    parser = Parser(_language())
    root = parser.parse(code.encode()).root_node
    if "\t" in code:
        _check_tabs(text, root, parser.parse(code.expandtabs(_TAB_WIDTH).encode()).root_node)
    if root.has_error:
        raise _syntax_error(text, code.encode())
    return root


def _check_tabs(text: Text, narrow: Node, wide: Node) -> None:
    pending = [(narrow, wide)]
    while pending:
        one, other = pending.pop()
        if (one.type, one.child_count) != (other.type, other.child_count):
            if narrow.has_error and wide.has_error:
                return
            start = text.locate(one).line
            line = next((n for n, line in enumerate(text.lines, 1) if n >= start and b"\t" in line), start)
            raise InputError(
                "the meaning depends on the width of a tab, because /\\ and \\/ lists depend on alignment; "
                "replace the tabs with spaces",
                Location(text.source, line),
            )
        pending += reversed(list(zip(one.children, other.children, strict=True)))


def _syntax_error(text: Text, code: bytes) -> InputError:
    """The tree shows only how the parser recovered, often far from the fault; its log shows where it got stuck."""
    progress: list[str] = []
    stuck: list[str] = []

    def log(_: LogType, message: str) -> None:
        if message.startswith("process "):
            progress[:] = [message]
        elif message.startswith("resume ") and not stuck:
            stuck.extend(progress)

    Parser(_language(), logger=log).parse(code)
    row, offset = map(int, re.findall(r"\d+", (stuck or progress)[0])[-2:])
    line, column = text.place(row, offset)
    rest = b"\n".join(text.lines[line - 1 :]).decode()
    token = re.compile(r"\w+|\S+").search(rest, column - 1)
    if not token or token[0].startswith("===="):
        return InputError("syntax error: the text before this place is unfinished", text.source.span(line, column))
    place = locate_offset(Source(text.source.path, rest), token.start(), len(token[0]))
    line += place.line - 1
    message = f"syntax error at `{token[0][:40]}`"
    if token[0].startswith(BULLETS):
        message += "; /\\ and \\/ lists depend on alignment, so check the indentation"
    elif token[0] == "==" or place.column == 1:
        message += "; is the expression before it unfinished, or a bracket left open?"
    return InputError(message, text.source.span(line, place.column, line, place.end_column))
