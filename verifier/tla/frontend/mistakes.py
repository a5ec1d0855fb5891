"""Hints for the mistakes that a newcomer makes first, most of them habits from other languages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.tla.built_in import LIBRARY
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
    **dict.fromkeys(["WF", "SF"], "write `WF_vars(Next)`, with the variables as a subscript"),
    "**": "write `^` for a power",
    "\\subset": "write `\\subseteq`",
}
# These cannot be TLA+, so they explain any error that follows on their line or the next.
_FOREIGN_SYNTAX = {
    r"//|/\*|^\s*(?:#|--|%)(?=\s*[A-Za-z]+ [A-Za-z])": _COMMENT,
    r"!=|<>(?=\s*\d)|\\neq?\b": 'write `#` or `/=` for "not equal"',
    r"(?<![\w)!])!(?![!\[.=])|\b(?:not|NOT)(?=\s+[a-z])": _NOT,
    r"[-+]=|\w(?:\+\+|--)\s*$": _ASSIGNMENT,
    r"\bif\b(?=.*\bthen\b)|\s\?\s": _CONDITIONAL,
    r"^\s*(?:extends|variables?|constants?|Extends|Variables?|Constants?)\b": "keywords are written in capitals",
    r"^\s*(?:SPECIFICATION|INIT|NEXT|INVARIANTS?|PROPERTY|PROPERTIES)(?=\s+\w)": "this belongs in the .cfg file",
    r"^\s*CONSTANTS?(?=\s+\w+\s*=(?!=))": "a constant gets its value in the .cfg file; to fix one here, write `N == 3`",
    r"^\s*VARIABLES?(?=\s+\w+\s*=(?!=))": "a variable gets its first value in the initial condition",
    r"^\s*(?:VARIABLES?|CONSTANTS?|EXTENDS)(?=\s+(?:\w+\s*,\s*)*\w+ +\w+\s*$)": "names are separated by commas",
    r"(?<![\w\])'>])'[^'\n]*'|[“”]": "a string is written in plain double quotes",
    r"\(\s*\)": "an operator without arguments is written without parentheses",
    r"\bEXCEPT(?=\s*[\[.])": "write `[f EXCEPT ![i] = e]`",
    r"\[\]\[\w+\](?!_)": "write `[][Next]_vars`, with the variables as a subscript",
    r"\\[lg]e\b": "write `<=` or `>=`",
    r";": "TLA+ has no `;`: join the parts of an action with `/\\`",
}
# These can be TLA+, so they are blamed only for an error right after them.
_SUSPECTS = {
    r"\b(?:and|AND)\b": _AND,
    r"\b(?:or|OR)\b": _OR,
    r":=": _ASSIGNMENT,
    r"(?<![\w\\])in\b": 'write `\\in` for "is in", and `IN` after a `LET`',
    r"\bmod\b": "write `%` for a remainder",
    r"(?<![|+])->": 'write `=>` for "implies", and `|->` in a record or a function',
    r"\bUNCHANGED(?=\s+\w+\s*,)": "write `UNCHANGED <<x, y>>`",
    r"(?<![\w\])'!\[])\[(?=\w+\s*=\s*\w+\s*,)|\{(?=\w+\s*\|->)": "a record is written `[a |-> 1, b |-> 2]`",
    r"(?<![\w\])'!])[\[(](?=\w+\s*,)": "a sequence is written `<<1, 2>>`, and a set `{1, 2}`",
}
_MOST_BETWEEN = 3  # tokens before the error, for a suspect whose pattern looks ahead at them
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
        found = list(_mistakes_in(line, "" if above is None else lines[above]))
        found += _mistakes_at(line, column) if each == row else ()
        if found := [candidate for candidate in found if each < row or candidate[0] <= column + 1]:
            return Mistake(each, *min(found))
    return _missing_else(lines, row)


def _mistakes_in(line: str, above: str) -> Iterator[tuple[int, int, str]]:
    yield from ((*match.span(), hint) for form, hint in _FOREIGN_SYNTAX.items() if (match := re.search(form, line)))
    if not above or re.search(r"""[\w"')\]}-]$|>>$""", above.rstrip()):  # what came before is complete
        if head := re.match(rf"{_HEAD}(:?=)(?![=<>|])", line) or re.search(rf"\bLET\s++{_HEAD}(=)(?![=<>|])", line):
            yield *head.span(1), "a definition is written with `==`"
        if "MODULE" not in above and (late := re.match(r"\s*(EXTENDS)\b", line)):
            yield *late.span(1), "a module has one `EXTENDS`, right after its first line"


def _mistakes_at(line: str, column: int) -> Iterator[tuple[int, int, str]]:
    for form, hint in _SUSPECTS.items():
        for match in re.finditer(form, line):
            between = re.findall(r"\w+|[^\w\s]+", line[match.end() : column])
            if len(between) <= (_MOST_BETWEEN if "(?=" in form else 0):
                yield *match.span(), hint
    sign = line.rfind("==", 0, column + 2) if "====" not in line else -1
    if sign >= 0 and not line[sign + 2 : column].strip() and not re.fullmatch(_BEFORE_BODY, line[:sign]):
        yield sign, sign + 2, "write `=` to compare: `==` only starts a definition"


def _missing_else(lines: Sequence[str], row: int) -> Mistake | None:
    """An IF without an ELSE, in the definition before an error at the start of a line."""
    if not re.match(rf"{_HEAD}==|====", lines[row]):
        return None
    elses = 0
    for each in range(row - 1, -1, -1):
        for word in reversed([*re.finditer(rf"{STRING}|\b(?:IF|ELSE)\b", lines[each])]):
            elses += {"ELSE": 1, "IF": -1}.get(word[0], 0)
            if elses < 0:
                return Mistake(each, *word.span(), "every `IF` needs an `ELSE`")
        if re.match(rf"{_HEAD}==", lines[each]):
            break
    return None


def hint_for_name(name: str) -> str:
    """What to write for a name that nothing defines, or which module has it."""
    home = next((module for module, names in _STANDARD_NAMES.items() if name in names.split()), None)
    if name in FOREIGN_NAMES or home:
        return FOREIGN_NAMES.get(name) or f"add `EXTENDS {home}`"
    definition = re.compile(rf"^{re.escape(name)}(?:[(\[].*)? ==", re.MULTILINE)
    paths = sorted(LIBRARY.glob("*.tla")) if len(name) > 2 else []
    homes = [f"`EXTENDS {path.stem}`" for path in paths if definition.search(path.read_text(encoding="utf-8"))]
    return f"add {' or '.join(homes)}" if homes else ""
