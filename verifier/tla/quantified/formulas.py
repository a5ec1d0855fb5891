"""SMT-LIB terms as text, with the simplifications that keep what is plainly true or false out of a script.

A symbol's first character says what it is: `$` is declared, `?` is bound, and `%` is a string or a model value.
A sort whose name starts with `&` is open: its values may be of any kind.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from verifier.core.errors import Unsupported

BOOL, INT = "Bool", "Int"
TEXT, NAME = "Text", "Name"  # strings, and untyped model values
ANY = "&any"  # an open value that is not known to come from one open set
TRUE, FALSE = "true", "false"
LONGEST_TERM = 4_000_000

BOUND = re.compile(r"\?\d+")
_BINDING = re.compile(r"\((\?\d+) ")
_NUMERAL = re.compile(r"\d+|\(- (\d+)\)")


def is_open(sort: str) -> bool:
    return sort.startswith("&")


def applied(operator: str, *operands: str) -> str:
    if sum(map(len, operands)) > LONGEST_TERM:
        raise Unsupported(f"this formula is longer than the limit of {LONGEST_TERM:,} characters")
    return f"({operator} {' '.join(operands)})" if operands else operator


def numeral(number: int) -> str:
    return str(number) if number >= 0 else f"(- {-number})"


def number_in(term: str) -> int | None:
    found = _NUMERAL.fullmatch(term)
    return None if found is None else -int(found[1]) if found[1] else int(term)


def boolean(holds: bool) -> str:
    return TRUE if holds else FALSE


def not_(formula: str) -> str:
    if formula in (TRUE, FALSE):
        return boolean(formula == FALSE)
    return formula[5:-1] if formula.startswith("(not ") else applied("not", formula)


def _joined(operator: str, neutral: str, formulas: Iterable[str]) -> str:
    parts = [formula for formula in dict.fromkeys(formulas) if formula != neutral]
    if not_(neutral) in parts or not set(parts).isdisjoint(part[5:-1] for part in parts if part.startswith("(not ")):
        return not_(neutral)
    return applied(operator, *parts) if len(parts) > 1 else parts[0] if parts else neutral


def and_(*formulas: str) -> str:
    return _joined("and", TRUE, formulas)


def or_(*formulas: str) -> str:
    return _joined("or", FALSE, formulas)


def implies(premise: str, conclusion: str) -> str:
    if premise == conclusion or {premise, conclusion} & {TRUE, FALSE}:
        return or_(not_(premise), conclusion)
    return applied("=>", premise, conclusion)


def equals(left: str, right: str) -> str:
    if left == right:
        return TRUE
    for constant, other in (left, right), (right, left):
        if constant in (TRUE, FALSE):
            return other if constant == TRUE else not_(other)
    if all(term.startswith("%") or number_in(term) is not None for term in (left, right)):
        return FALSE
    return applied("=", left, right)


def at_most(left: str, right: str) -> str:
    low, high = number_in(left), number_in(right)
    return applied("<=", left, right) if low is None or high is None else boolean(low <= high)


def first_of(options: Sequence[tuple[str, str]]) -> str:
    """The term of the first condition that is true, or else the last term."""
    term = options[-1][1]
    for condition, other in reversed(options[:-1]):
        if condition != FALSE and other != term:
            term = other if condition == TRUE else applied("ite", condition, other, term)
    return term


def free_in(formula: str) -> list[str]:
    """No two quantifiers around one place share a variable, so a variable is never both bound and free."""
    bound = set(_BINDING.findall(formula))
    return [variable for variable in dict.fromkeys(BOUND.findall(formula)) if variable not in bound]


def quantified(quantifier: str, sorts: Mapping[str, str], body: str) -> str:
    used = [f"({variable} {sorts[variable]})" for variable in free_in(body) if variable in sorts] if sorts else []
    return applied(quantifier, f"({' '.join(used)})", body) if used else body
