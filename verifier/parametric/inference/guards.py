"""The conditions of actions that speak of many members at once, such as that a quorum has voted.

IC3 can say these only case by case, in whatever facts it meets first, and such lemmas seldom carry over to other sizes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from verifier.tla import syntax as s
from verifier.tla.traversal import parts, reachable

MAX_PARAMETERS = 3

_WORD = re.compile(r'"(?:\\.|[^"\\])*"|(?<![\w\\])(?<![\w\])]\.)\w+\b(?! *\|->)')  # and not a field


class Guard(NamedTuple):
    text: str
    parameters: tuple[str, ...]  # the names that it leaves free

    def given(self, arguments: Mapping[str, str]) -> str:
        return _WORD.sub(lambda word: arguments.get(word[0], word[0]), self.text)

    @property
    def words(self) -> list[str]:
        return _WORD.findall(self.text)


def guards_of(relation: s.Expr) -> list[Guard]:
    conditions = (
        part
        for expr in reachable(relation)
        if expr.level is s.Level.ACTION and isinstance(expr, s.Builtin) and expr.op in (s.Op.AND, s.Op.IF)
        for part in expr.arguments
        if part.level is s.Level.STATE and any(map(_is_collective, reachable(part)))
    )
    guards = {Guard(each.text, tuple(sorted(set(_free(each))))) for each in conditions}
    return sorted(guard for guard in guards if len(guard.parameters) <= MAX_PARAMETERS)


def _is_collective(expr: s.Expr) -> bool:
    return isinstance(expr, s.Quantified) or (isinstance(expr, s.Builtin) and expr.op is s.Op.SUBSET_EQ)


def _free(expr: s.Expr) -> Iterator[str]:
    if isinstance(expr, s.ParameterRef):
        yield expr.parameter.name
    bindings = expr.bindings if isinstance(expr, s.Quantified) else ()
    bound = {parameter.name for binding in bindings for parameter in binding.names}
    yield from (name for part in parts(expr) for name in _free(part) if name not in bound)
