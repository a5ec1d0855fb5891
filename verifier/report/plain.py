"""A model's text made safe and short enough for a terminal."""

from __future__ import annotations

import re
from unicodedata import combining, east_asian_width

from verifier.core.errors import LocatedError
from verifier.core.source import Remark

LONGEST_VALUE = 600
QUOTED_AROUND_ERROR = 100  # characters of a very long source line, either side of the place

# Five or more neighbouring entries of a function from integers, all with one simple value.
_EQUAL_ENTRIES = re.compile(r'(?<=[( ])(\d+ :> (\w+|"\w*") @@ )(?:\d+ :> \2 @@ ){3,}(?=\d+ :> \2(?: @@|\)))')
# Nine or more equal simple items of a sequence.
_EQUAL_ITEMS = re.compile(r'(?<=[<\[ ])(\w+|"\w*")(?:, \1){8,}(?=[,>\]])')


def visible(text: str) -> str:
    """The text with escapes for whatever a terminal would obey or hide."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text) if "\n" in text else text


def shortened(text: str, longest: int = LONGEST_VALUE) -> str:
    if len(text) <= longest:
        return text
    return f"{text[: longest * 2 // 3]} ... {text[-longest // 3 :]}"


def clipped(text: str, columns: int) -> str:
    """The start of the text, in at most so many columns of a terminal."""
    if width_of(text) <= columns:
        return text
    dots, text = "..."[:columns], text[:columns]
    while width_of(text + dots) > columns:
        text = text[:-1]
    return text + dots


def abridged(value: str) -> str:
    """A long value with its repetitions folded, so that the few entries that differ stand out."""
    if len(value) <= LONGEST_VALUE // 2:
        return value
    value = _EQUAL_ENTRIES.sub(r"\1...same... @@ ", value)
    value = _EQUAL_ITEMS.sub(lambda run: f"{run[1]} ({run[0].count(',') + 1} times)", value)
    if len(value) <= LONGEST_VALUE:
        return value
    # It is cut at spaces, since part of a number reads as another number.
    head, tail = value[: LONGEST_VALUE * 2 // 3], value[-LONGEST_VALUE // 3 :]
    return f"{head.rpartition(' ')[0] or head} ... {tail.partition(' ')[2] or tail}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def diagnostic(severity: str, text: str) -> str:
    """`file:line:column: severity: message`, as editors and CI read it, or with no place if the text has none."""
    return f"{text.location.in_full}: {severity}: {text.message}" if isinstance(text, Remark) else f"{severity}: {text}"


def error_text(error: LocatedError) -> str:
    """`file:line:column: error: cause`, then the source line with the place marked."""
    cause = "\n  ".join(visible(line) for line in error.message.split("\n"))
    place = error.location
    if place is None:
        return f"error: {cause}"
    line = place.source.line(place.line).replace("\t", " ")
    start = place.column - 1
    end = place.end_column - 1 if place.end_line == place.line else len(line) if place.end_line else start + 1
    left, right = max(0, start - QUOTED_AROUND_ERROR), start + QUOTED_AROUND_ERROR
    before = ("..." if left else "") + visible(line[left:start])
    after = visible(line[start:right]) + ("..." if line[right:] else "")
    carets = "^" * max(1, width_of(visible(line[start : min(end, right)])))
    return (
        f"{visible(place.in_full)}: error: {cause}\n"
        f"{place.line:>5} | {before}{after}\n"
        f"{'':>5} | {' ' * width_of(before)}{carets}"
    )


def width_of(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
