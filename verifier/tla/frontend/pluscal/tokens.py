"""An algorithm's tokens. An expression is kept as tokens with their places, since its meaning depends on alignment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from verifier.core.source import Source
from verifier.tla.frontend.parsing import comment_end

_SYMBOLS = (
    r">>_ ]_ << >> <> ^+ ^* ^# => <=> ~> -+-> /\ \/ || && ++ -- ** // ^^ |- |= -| =| <: :> := ::= (+) (-) (.) (/) (\X)"
    " /= =< <= >= -> |-> <- == [] .. ... $$ ?? %% ## @@ !! -."
)
_TOKEN = re.compile(
    r'\s+|\\\*.*|\(\*|\*\)|"(?:[^"\\\n]|\\.)*"|[WS]F_|\w+|\\[bBoOhH]\d+|\\[A-Za-z]+|'
    + "|".join(map(re.escape, sorted(_SYMBOLS.split(), key=len, reverse=True)))
    + "|."
)
_AFTER_FIELD = (":", "|->", "\N{RIGHTWARDS ARROW FROM BAR}")


class Token(NamedTuple):
    text: str
    line: int = 0
    column: int = 0


Expression = tuple[Token, ...]  # its first line is 0, and so is its least column


def tokens_from(text: str, start: int) -> Iterator[Token]:
    """Up to the end of the comment that `start` is in. The text has no tabs."""
    position, line, line_start = start, 0, text.rfind("\n", 0, start) + 1
    while (found := _TOKEN.match(text, position)) and found[0] != "*)":
        end = comment_end(Source(Path(), text), position) if found[0] == "(*" else found.end()
        if not found[0].isspace() and not found[0].startswith(("(*", "\\*")):
            yield Token(found[0], line, position - line_start)
        elif breaks := text.count("\n", position, end):
            line, line_start = line + breaks, text.rfind("\n", position, end) + 1
        position = end


def expression_of(tokens: Sequence[Token]) -> Expression:
    margin = min((token.column for token in tokens), default=0)
    return tuple(Token(text, line - tokens[0].line, column - margin) for text, line, column in tokens)


def spelt(text: str) -> Expression:
    return tuple(tokens_from(text, 0))


def joined(*parts: Expression) -> Expression:
    """Each starts where the one before it ends."""
    tokens: list[Token] = []
    for part in parts:
        last = tokens[-1] if tokens else Token("")
        tokens += [Token(text, line + last.line, column + last.column + len(last.text)) for text, line, column in part]
    return tuple(tokens)


def laid_out(expression: Expression) -> str:
    lines = [""] * (expression[-1].line + 1 if expression else 0)
    for text, line, column in expression:
        lines[line] = lines[line].ljust(column) + text
    return "\n".join(lines)


def substituted(expression: Expression, values: Mapping[str, Expression]) -> Expression:
    """With each name but a record's field replaced. A line moves with the token above its start."""
    if not any(token.text in values for token in expression):
        return expression
    if len(expression) == 1:
        return values[expression[0].text]
    result: list[Token] = []
    shifts: list[int] = []
    shift = added_lines = 0
    for place, token in enumerate(expression):
        if place and token.line != expression[place - 1].line:
            anchor = _anchor(expression, place)
            shift = 0 if anchor is None else shifts[anchor]
        shifts.append(shift)
        value = (
            values[token.text] if token.text in values and not _is_field(expression, place) else (Token(token.text),)
        )
        if len(value) > 1:
            value = joined(spelt("("), value, spelt(")"))
        result += [
            Token(text, token.line + added_lines + down, token.column + shift + right) for text, down, right in value
        ]
        added_lines += value[-1].line
        shift += value[-1].column + len(value[-1].text) - len(token.text)
    return tuple(result)


def _anchor(expression: Expression, place: int) -> int | None:
    """In the nearest line above that starts no further right, the last token that starts no further right."""
    return next((at for at in reversed(range(place)) if expression[at].column <= expression[place].column), None)


def _is_field(expression: Expression, place: int) -> bool:
    before = expression[place - 1].text if place else ""
    after = expression[place + 1].text if place + 1 < len(expression) else ""
    return before == "." or (before in ("[", ",") and after in _AFTER_FIELD)
