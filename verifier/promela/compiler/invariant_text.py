"""An engine's invariant in the words of Promela.

`P[1]:x` and `P[1]@label` are remote references. A place with no label is given by its line, as in `P[1]@12`, and
`P[1]@none` says that the process does not exist. A value that is never read again counts as its least one.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from verifier.core.regions import Region, Values
from verifier.core.terms import Term
from verifier.promela.compiler.layout import Layout, Process

_RELATIONS = {"=": ("==", "!="), "#": ("!=", "=="), "<=": ("<=", ">"), ">=": (">=", "<")}
_OWNER = re.compile(r"^(\w+)\((\d+)\):")

Fact = tuple[str, str]  # a condition and its opposite


def excluding(layout: Layout, regions: Sequence[Region]) -> list[str]:
    owners = {process.pc.variable: process for process in layout.processes.values()}
    lemmas = []
    for region in regions:
        facts: list[Fact] = []
        for variable, values in region.items():
            facts += [_control(owners[variable], values)] if variable in owners else _data(variable, values)
        conclusion = facts.pop()[1] if facts else "false"
        lemmas.append(f"{' && '.join(text for text, _ in facts)} -> {conclusion}" if facts else conclusion)
    return lemmas


def _data(variable: Term, values: Values) -> list[Fact]:
    name = _OWNER.sub(r"\1[\2]:", variable.name)
    comparisons = values.comparisons(variable)
    return [
        (f"{name} {_RELATIONS[op][0]} {number}", f"{name} {_RELATIONS[op][1]} {number}") for op, number in comparisons
    ]


def _control(process: Process, values: Values) -> Fact:
    on_line = Counter(node.location.line for node in process.codes)
    places = {0: "none"}
    for node, code in process.codes.items():
        line, column = node.location.line, node.location.column
        places[code] = min(node.labels, default=f"{line}.{column}" if on_line[line] > 1 else str(line))
    allowed = [place for code, place in places.items() if values.has(code)]
    others = [place for code, place in places.items() if not values.has(code)]
    named = min(allowed, others, key=len)
    name = f"{process.seat.proctype.name}[{process.seat.pid}]"
    text = " || ".join(f"{name}@{place}" for place in named) or "false"
    text = f"({text})" if len(named) > 1 else text
    return (text, f"!{text}") if named is allowed else (f"!{text}", text)
