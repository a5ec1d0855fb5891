"""An algorithm's tokens. An expression is kept as tokens with their places, since its meaning depends on alignment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from verifier.core.source import Origin, Source
from verifier.tla.frontend.disguising import TAB_WIDTH
from verifier.tla.frontend.parsing import comment_end

MAX_TOKENS = 200_000
TOO_MANY_TOKENS = f"with its macros expanded, the algorithm has more tokens than the limit of {MAX_TOKENS:,}"
IN = ("\\in", "\N{ELEMENT OF}")
OPENING = ("(", "[", "{", "<<", "\N{MATHEMATICAL LEFT ANGLE BRACKET}")
CLOSING = (")", "]", "}", ">>", "]_", ">>_", "\N{MATHEMATICAL RIGHT ANGLE BRACKET}")

_NAME = re.compile(r"[\d_]*[^\W\d_]\w*")
_SYMBOLS = (
    r">>_ ]_ << >> <> ^+ ^* ^# => <=> ~> -+-> /\ \/ || && ++ -- ** // ^^ |- |= -| =| <: :> := ::= (+) (-) (.) (/) (\X)"
    " /= =< <= >= -> |-> <- == [] .. ... $$ ?? %% ## @@ !! -."
)
_AFTER_BACKSLASH = (
    "A AA E EE X approx asymp bigcirc bullet cap cdot circ cong cup div doteq equiv exists forall geq gg in intersect "
    "land leq ll lnot lor neg notin o odot ominus oplus oslash otimes prec preceq propto sim simeq sqcap sqcup "
    "sqsubset sqsubseteq sqsupset sqsupseteq star subset subseteq succ succeq supset supseteq times union uplus wr"
)
_OPERATORS = [*_SYMBOLS.split(), *("\\" + word for word in _AFTER_BACKSLASH.split())]
_TOKEN = re.compile(
    r'\s+|\\\*.*|\(\*|\*\)|"(?:[^"\\\n]|\\.)*"|[WS]F_|\w+|\\[bBoO]\d+|\\[hH][\da-fA-F]+|'
    + "|".join(map(re.escape, sorted(_OPERATORS, key=len, reverse=True)))
    + "|."
)
_AFTER_FIELD = (":", "|->", "\N{RIGHTWARDS ARROW FROM BAR}")


class Malformed(Exception):
    """The translator does not take this algorithm."""

    def __init__(self, message: str, at: Origin | None) -> None:
        super().__init__(message, at)
        self.message, self.at = message, at


class PastLimit(Malformed):
    """The algorithm may be right, but it goes past one of our limits."""


class Token(NamedTuple):
    text: str
    line: int = 0
    column: int = 0  # with tabs expanded
    origin: Origin | None = None  # None if we made it up


Expression = tuple[Token, ...]  # its first line is 0, and so is its least column


def tokens_of(source: Source, start: int, stop: int) -> Iterator[Token]:
    text = source.text
    position, line, line_start = start, text.count("\n", 0, start) + 1, text.rfind("\n", 0, start) + 1
    column = len(text[line_start:start].expandtabs())
    while found := _TOKEN.match(text, position, stop):
        piece = text[position : comment_end(source, position)] if found[0] == "(*" else found[0]
        end = position + len(piece)
        if not piece.isspace() and not piece.startswith(("(*", "\\*")):
            yield Token(piece, line, column, Origin(line, position - line_start + 1, end - line_start + 1))
        if breaks := piece.count("\n"):
            line, line_start, column = line + breaks, text.rfind("\n", position, end) + 1, 0
            piece = text[line_start:end]
        past_stop = column % TAB_WIDTH
        column += len((" " * past_stop + piece).expandtabs(TAB_WIDTH)) - past_stop
        position = end


def expression_of(tokens: Sequence[Token]) -> Expression:
    margin = min((token.column for token in tokens), default=0)
    return tuple(Token(text, line - tokens[0].line, column - margin, origin) for text, line, column, origin in tokens)


@lru_cache(maxsize=1024)
def spelt(text: str) -> Expression:
    """Tokens that we make up."""
    return tuple(Token(each.text, each.line - 1, each.column) for each in tokens_of(Source(Path(), text), 0, len(text)))


def joined(*parts: Expression) -> Expression:
    """Each starts where the one before it ends."""
    tokens: list[Token] = []
    for part in parts:
        last = tokens[-1] if tokens else Token("")
        tokens += _shifted(part, last.line, last.column + len(last.text))
    return tuple(tokens)


def _shifted(expression: Expression, down: int, right: int) -> list[Token]:
    return [Token(text, line + down, column + right, origin) for text, line, column, origin in expression]


def bracketed(expression: Expression) -> Expression:
    return joined(spelt("("), expression, spelt(")"))


def spaced(expression: Expression) -> Expression:
    return tuple(_shifted(expression, 0, 1))


def conjunction(conjuncts: Sequence[Expression]) -> Expression:
    tokens: list[Token] = []
    for each in conjuncts:
        tokens += _shifted(joined(spelt("/\\"), spaced(each)), tokens[-1].line + 1 if tokens else 0, 0)
    return tuple(tokens) if conjuncts[1:] else conjuncts[0]


def words(expression: Expression) -> list[str]:
    return [token.text for token in expression]


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def substituted(expression: Expression, values: Mapping[str, Expression], in_brackets: bool = False) -> Expression:
    """With each name but a record's field replaced. A line moves with the token above its start."""
    if not any(token.text in values for token in expression):
        return expression
    result: list[Token] = []
    anchors: list[tuple[int, int]] = []  # the column and the shift of each token that a later line may start under
    shift = added_lines = 0
    for place, token in enumerate(expression):
        while anchors and anchors[-1][0] > token.column:
            anchors.pop()
        if place and token.line != expression[place - 1].line:
            shift = anchors[-1][1] if anchors else 0
        anchors.append((token.column, shift))
        value = values[token.text] if token.text in values and not _is_field(expression, place) else None
        if value is None:
            result += _shifted((token,), added_lines, shift)
            continue
        if in_brackets and len(value) > 1 and len(expression) > 1:
            value = bracketed(value)
        value = (value[0]._replace(origin=value[0].origin or token.origin), *value[1:])
        result += _shifted(value, token.line + added_lines, token.column + shift)
        added_lines += value[-1].line
        shift += value[-1].column + len(value[-1].text) - len(token.text)
        if len(result) > MAX_TOKENS:
            raise PastLimit(TOO_MANY_TOKENS, token.origin)
    return tuple(result)


def _is_field(expression: Expression, place: int) -> bool:
    before = expression[place - 1].text if place else ""
    after = expression[place + 1].text if place + 1 < len(expression) else ""
    return before == "." or (before in ("[", ",") and after in _AFTER_FIELD)
