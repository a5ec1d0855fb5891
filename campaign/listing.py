"""Promela programs whose variables and queues hold a few scattered values, or channels, some of them only late."""

from __future__ import annotations

import re
from collections.abc import Iterable
from random import Random

from campaign.comparison import FLOORS, against_engines
from campaign.language import Case, Fault, Sample, Suite
from campaign.promela import LANGUAGE
from verifier.core.model import Purpose

VALUES = (-100, -7, 0, 1, 5, 9, 40, 41, 200, 300)  # a byte wraps some of them
# `#` is one of the program's values, and `$` one of its channels.
STEPS = (
    *("$ ! #", "$ ! x", "$ !! #", "$ ? x", "$ ? y", "$ ? #", "$ ?? #", "$ ? <y>", "way ! y", "way ? x", "way = $"),
    *("x = #", "y = #", "x = y", "y = x", "x == # -> y = #", "y < # -> x = #", "y = (x == # -> # : x)"),
    *("x == # -> y = x + 1", "a[x == #] = y", "x = a[1]", "ways ! $", "ways ? way", "len(way) == 1 -> y = #"),
)
LATE = "n < 6 -> n++ :: n == 6 -> n++; "  # a short sample never gets past this
CLAIMS = ("x != # || y != #", "x != #", "y < #", "a[0] != y || y != #", "x == # || x == # || x == #", "!(way ? [#])")


def program(random: Random) -> Sample:
    values = random.sample(VALUES, 3)

    def filled(template: str) -> str:
        return re.sub(r"[#$]", lambda at: str(random.choice(values if at[0] == "#" else "cde")), template)

    def process(name: str, prefix: str) -> str:
        first, *others = map(filled, random.choices(STEPS, k=3))
        return f"active proctype {name}() {{ end: do :: {' :: '.join([prefix + first, *others])} od }}"

    kinds = [random.choice(("byte", "short")) for _ in range(3)]
    lines = [
        f"chan c = [2] of {{ {kinds[0]} }}; chan d = [1] of {{ short }}; chan e = [1] of {{ byte }};",
        f"chan ways = [1] of {{ chan }}; chan way; {kinds[1]} x, a[2]; {kinds[2]} y; byte n;",
        process("P", LATE * random.randrange(2)),
        process("Q", ""),
        f"active proctype Watch() {{ assert({filled(random.choice(CLAIMS))}) }}",
    ]
    # No process may use `way` before it is set.
    text = "\n".join(lines).replace("active proctype", "proctype")
    return Sample((("m.pml", f"{text}\ninit {{ atomic {{ {filled('way = $')}; run P(); run Q(); run Watch() }} }}\n"),))


def examine(case: Case) -> Iterable[str]:
    model = case.load()
    variables = model.compile(Purpose(model.property_names)).system.variables
    case.tally["listed"] += any(" among " in each.name for each in variables)
    return against_engines(LANGUAGE, case)


SUITE = Suite(program, examine, 2000, {engine: FLOORS[engine] for engine in ("bdd", "bmc", "ic3")})

FAULTS = [
    Fault(
        "a value in a gap of a list fits",
        "promela/compiler/layout.py",
        "self.listing.has(value) if self.listing else terms.within",
        "terms.within",
    ),
    Fault(
        "lists of one length share their positions",
        "promela/compiler/listing.py",
        "self._positions: dict[Term, Term] = {}",
        'self._positions = vars(terms).setdefault(f"positions {len(values)}", {})',
    ),
]
