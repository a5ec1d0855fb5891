"""Promela programs that pass values at the edges of every type through variables, messages and parameters."""

from __future__ import annotations

import re
from random import Random

from campaign.language import Case, Fault, Sample, Suite
from campaign.native.comparison import FLOORS, Comparison

TYPES = ("bit", "bool", "byte", "short", "int", "pid", "mtype")
WIDTHS = (1, 3, 8, 9, 16, 17, 24, 31)
EDGES = (0, 1, 2, 7, 31, 32, 33, 127, 255, 256, 32767, 32768, 65535, 65536, 2**24, 2**30, 2**31 - 1)
OPERATORS = ("+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", "<=", "==", "!=", "&&", "||")
PLACES = ("x", "y", "u", "own", "a[1]", "a[x & 1]", "r[y & 1].part", "r[0].bits", "r[1].row[u & 1]")


def edge_values(random: Random) -> Sample:
    pick = random.choice

    def number() -> str:
        return pick(("%d", "%d", "(-%d)", "(-%d - 1)")) % pick(EDGES)

    def value(depth: int = 2) -> str:
        if not depth or random.random() < 0.25:
            return pick((number(), pick(PLACES), pick(PLACES), pick(("K", "red", "_pid"))))
        form = pick((*[f"(? {pick(OPERATORS)} ?)"] * 5, "(- ?)", "(~?)", "(! ?)", "(? -> ? : ?)"))
        return re.sub(r"\?", lambda _: value(depth - 1), form)

    def statement() -> str:
        pattern = ", ".join(pick((pick(PLACES), pick(PLACES), "_", f"eval({value(0)})")) for _ in range(2))
        return pick(
            (
                *[f"{pick(PLACES)} = {value()}"] * 4,
                pick(PLACES) + pick(("++", "--")),
                f"if :: c {pick(('!', '!!'))} {value(1)}, {value(1)} :: full(c) fi",
                f"if :: c {pick(('?', '??'))} {pattern} :: c ? <{pattern}> :: skip fi",
                f"x = c {pick(('?', '??'))} [eval({value(0)}), _]",
                f"if :: meet ! {value(1)}, {value(1)} :: skip fi",
            )
        )

    def declared(name: str) -> str:
        return pick((f"{pick(TYPES)} {name}", f"unsigned {name} : {pick(WIDTHS)}"))

    body = ";\n  ".join(statement() for _ in range(7))
    text = f"""mtype = {{ red, green }};
typedef Record {{ {pick(TYPES)} part; unsigned bits : {pick(WIDTHS)}; {pick(TYPES)} row[2] }};
{declared("x")} = {number()}; {declared("y")} = {number()}; unsigned u : {pick(WIDTHS)} = {number()};
{declared("K")} = {number()}; {pick(TYPES)} a[2] = {number()}; Record r[2];
chan c = [2] of {{ {pick(TYPES)}, {pick(TYPES)} }};
chan meet = [0] of {{ {pick(TYPES)}, {pick(TYPES)} }};
proctype A({pick(TYPES)} own) {{
  {body};
  assert({value(1)})
}}
init {{ run A({number()}); end: meet ? {pick(("x, y", "u, a[0]", "_, 1", "eval(x), y"))} }}
"""
    return Sample((("model.pml", text),))


def examine(case: Case) -> list[str]:
    comparison = Comparison(case)
    comparison.count_states()
    return comparison.disagreements()


SUITE = Suite(edge_values, examine, 3000, FLOORS)
FAULTS = [
    Fault(
        "a narrow variable keeps too many bits",
        "promela/native/expressions.py",
        "if kind.bits % 8 or kind.bits == 24:",
        "if kind.bits % 8:",
    ),
]
