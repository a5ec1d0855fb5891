"""What the grammar is shown in place of text that SANY reads and it does not. Every byte keeps its place."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from verifier.core.errors import Unsupported
from verifier.tla.frontend.capacity import BULLETS

TAB_WIDTH = 8
MAX_CLOSED_LISTS = 100  # in one definition, which is parsed again for each
STRING = r'"(?:[^"\\\n]|\\.)*"'

_NAMES = re.compile(
    rf"""{STRING} | <[\d*+]+>\w*\.*  # a string and the name of a proof step stay as they are
    | \b(Nat|Int|Real)\b  # names like any other, which the grammar reserves
    | [\[,]\s*([A-Z]+)(?=\s*(?:\|->|↦|:)) | (?<=[\w\])'!@])\.([A-Z]+)\b  # a keyword as a record's field
    | (?<=\w)!(?!(?:@|:|<<|>>)\s*[,)])([-+*/^<>=|&%$@:.?]+|\\[a-z]+)(?=\s*[,)])  # an instance's operator as an argument
    """,
    re.VERBOSE,
)
_BOXED_SEQUENT = re.compile(r"\[\](?=ASSUME\b|PROVE\b)")
_BULLET = re.compile("|".join(map(re.escape, (*BULLETS, "\\land", "\\lor"))))
# These end a list wherever they stand. The grammar's scanner knows that only of closing brackets and a few keywords.
_ENDS_LIST = re.compile(r"\[\]|□|(?:EXCEPT|RECURSIVE|INSTANCE|LOCAL)\b|\w[^=\n]*(?:==|≜)")
_UNIT = re.compile(r"^\w[^=\n]*==", re.MULTILINE)
_PROBE_HEADER = "---- MODULE Probe ----\n"


def without_tabs(line: str) -> tuple[str, list[int]]:
    """The line with SANY's tab stops, and for each of its columns the one in `line`. A string keeps its tabs."""
    quoted = {place for found in re.finditer(STRING, line) for place in range(found.start() + 1, found.end())}
    wide: list[str] = []
    origins: list[int] = []
    column = 0
    for place, character in enumerate(line):
        column += TAB_WIDTH - column % TAB_WIDTH if character == "\t" else 1
        if place in quoted:
            wide.append(character)
        else:
            wide += " " * (column - len(wide) - 1) + character.replace("\t", " ")
        origins += [place] * (len(wide) - len(origins))
    return "".join(wide), [*origins, len(line)]


def with_plain_names(code: str) -> str:
    def plain(found: re.Match[str]) -> str:
        name = found[found.lastindex] if found.lastindex else ""
        return found[0].removesuffix(name) + "x" * len(name)

    return _BOXED_SEQUENT.sub("  ", _NAMES.sub(plain, code))


def with_lists_closed(code: str, stuck: int | None, stuck_in: Callable[[str], int | None]) -> str:
    """Puts in parentheses each list that the parser should have ended at the offset `stuck`, and at later ones."""
    units, closed_in = [unit.start() for unit in _UNIT.finditer(code)], Counter[int]()
    while stuck is not None and code[stuck - 1] == " " and _ENDS_LIST.match(code, stuck):
        # To parse from the definition at hand keeps the time linear.
        start = max((unit for unit in units if unit < stuck), default=0)
        closed_in[start] += 1
        if closed_in[start] > MAX_CLOSED_LISTS:
            message = f"more lists than the limit of {MAX_CLOSED_LISTS} end to the right of their bullets"
            raise Unsupported(f"{message} in one definition; put them in parentheses")
        header = _PROBE_HEADER if start else ""
        for bullet in _open_lists(code, start, stuck):
            closed = f"{code[: bullet - 1]}({code[bullet : stuck - 1]}){code[stuck:]}"
            found = stuck_in(header + closed[start:])
            further = None if found is None else found + start - len(header)
            if further is None or further > stuck:
                code, stuck = closed, further
                break
        else:
            break
    return code


def _open_lists(code: str, start: int, end: int) -> list[int]:
    """The offsets of the bullets that may begin a list which is still open at `end`, the innermost first."""
    firsts: dict[int, int] = {}
    least = len(code)  # the indentation of the lines below
    for line in reversed(code[start:end].split("\n")):
        end -= len(line)
        for bullet in _BULLET.finditer(line):
            if bullet.start() <= least and line[bullet.start() - 1 : bullet.start()] == " ":
                firsts[bullet.start()] = end + bullet.start()
        least = min(least, len(line) - len(line.lstrip())) if line.strip() else least
        end -= 1
    return sorted(firsts.values(), reverse=True)
