"""Hints for the mistakes that a newcomer makes first, most of them habits from other languages."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from verifier.tla.frontend.disguising import STRING

_COMMENT = "a comment starts with `\\*`, or lies between `(*` and `*)`"
_AND, _OR, _NOT = 'write `/\\` for "and"', 'write `\\/` for "or"', 'write `~` for "not"'
_ASSIGNMENT = "write `x' = e` for a variable's next value, and `Name == e` for a definition"
_CONDITIONAL = "write `IF c THEN a ELSE b`"

# The operators among these are valid in TLA+, once something defines them.
FOREIGN_NAMES = {
    **dict.fromkeys(["&&", "&", "and", "AND"], _AND),
    **dict.fromkeys(["||", "|", "or", "OR"], _OR),
    **dict.fromkeys(["not", "NOT"], _NOT),
    **dict.fromkeys(["true", "True"], "write `TRUE`"),
    **dict.fromkeys(["false", "False"], "write `FALSE`"),
    **dict.fromkeys(["null", "NULL", "None"], "TLA+ has no null; declare a constant, and make it a model value"),
    ":=": f"{_ASSIGNMENT}; `:=` needs `EXTENDS Apalache`",
    "//": f"{_COMMENT}; integer division is `\\div`",
    "/": "integer division is `\\div`",
    "**": "write `^` for a power",
    "\\subset": "write `\\subseteq`",
}
_FOREIGN_SYNTAX = {
    r"//|/\*|^\s*(?:#|--|%)(?=\s*[A-Za-z]+ [A-Za-z])": _COMMENT,
    r"!=|<>(?=\s*\d)": 'write `#` or `/=` for "not equal"',
    r"(?<![\w)!])!(?![!\[.=])": _NOT,
    r"&&|\b(?:and|AND)\b": _AND,
    r"\|\||\b(?:or|OR)\b": _OR,
    r"\b(?:not|NOT)\b": _NOT,
    r":=|[-+]=|\w(?:\+\+|--)\s*$": _ASSIGNMENT,
    r"\b(?:if|then|else)\b|\s\?\s": _CONDITIONAL,
    r"(?<![\w\\])in\b": 'write `\\in` for "is in", and `IN` after a `LET`',
    r"^\s*(?:extends|variables?|constants?|Extends|Variables?|Constants?)\b": "keywords are written in capitals",
    r"(?<![\w\])'>])'[^'\n]*'": "a string is written in double quotes",
    r";": "TLA+ has no `;`: join the parts of an action with `/\\`",
}
_HEAD = r"\w++\s*+(?:\([\w\s,()]*\)|\[[^=]*\])?\s*+"
_BEFORE_BODY = rf"(?:.*\b(?:LET|LOCAL)\b)?\s*+{_HEAD}"
_STANDARD_NAMES = {
    "Naturals": "Nat + - * ^ < > <= >= % \\div ..",
    "Integers": "Int -.",
    "Sequences": "Seq Len \\o Append Head Tail SubSeq SelectSeq",
    "FiniteSets": "Cardinality IsFiniteSet",
    "TLC": ":> @@",
    "Bags": "\\oplus \\ominus \\sqsubseteq",
}


class Mistake(NamedTuple):
    row: int
    start: int
    end: int
    hint: str


def mistake_near(lines: Sequence[str], row: int, column: int) -> Mistake | None:
    """What may have led the parser to stop at this place. It can be on the line of code before."""
    rows = [row, *[each for each in range(row - 1, -1, -1) if lines[each].strip()][:2]]
    for each, above in zip(rows[:2], [*rows[1:], None], strict=False):
        line = re.sub(STRING, lambda found: '"' * len(found[0]), lines[each])
        last = column if each == row else len(line)
        found = [(*match.span(), hint) for form, hint in _FOREIGN_SYNTAX.items() if (match := re.search(form, line))]
        if each == row and (late := re.match(r"\s*(EXTENDS)\b", line)) and "MODULE" not in lines[above or 0]:
            found.append((*late.span(1), "a module has one `EXTENDS`, right after its first line"))
        starts_unit = above is None or re.search(r"""[\w"')\]}-]\s*$|>>\s*$""", lines[above])
        if starts_unit and (head := re.match(rf"{_HEAD}(=)(?![=<>|])", line)):
            found.append((*head.span(1), "a definition is written with `==`"))
        sign = line.rfind("==", 0, column + 2) if each == row and "====" not in line else -1
        if sign >= 0 and not line[sign + 2 : column].strip() and not re.fullmatch(_BEFORE_BODY, line[:sign]):
            found.append((sign, sign + 2, "write `=` to compare: `==` only starts a definition"))
        if found := [candidate for candidate in found if candidate[0] <= last + 1]:
            return Mistake(each, *min(found))
    return None


def hint_for_name(name: str) -> str:
    """What to write for a name that nothing defines, or which module has it."""
    home = next((module for module, names in _STANDARD_NAMES.items() if name in names.split()), None)
    if name in FOREIGN_NAMES or home:
        return FOREIGN_NAMES.get(name) or f"add `EXTENDS {home}`"
    definition = re.compile(rf"^{re.escape(name)}(?:[(\[].*)? ==", re.MULTILINE)
    paths = sorted((Path(__file__).parent.parent / "library").glob("*.tla")) if len(name) > 2 else []
    homes = [f"`EXTENDS {path.stem}`" for path in paths if definition.search(path.read_text(encoding="utf-8"))]
    return f"add {' or '.join(homes)}" if homes else ""
