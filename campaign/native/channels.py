"""Promela programs in which each end of a channel is one process's own, but for a statement or a property or two."""

from __future__ import annotations

import re
from random import Random

from campaign.language import Fault, Sample, Suite
from campaign.native.comparison import FLOORS
from campaign.native.privacy import examine, race
from campaign.promela_programs import FORMULAS

# `$` is a channel: the process's way out in a send, its way in in a receive, and any in the rest.
SENDS = ("$ ! t", "$ ! #", "$ ! 1; $ ! 0", "if :: $ ! 1 :: t = 1 fi", "atomic { $ ! t; t++ }")
RECEIVES = ("$ ? t", "$ ? t", "$ ? _", "$ ? #", "if :: $ ? 0 :: $ ? t; g = t fi", "if :: $ ? eval(t) :: t = 2 fi")
OTHERS = ("g = t", "g = #", "f = 1", "f = 1; f = 0", "g == #", "f == 1", "t++", "assert(t != 2)", "assert(g != 1)")
INTRUSIONS = (
    *(
        "$ ! 2",
        "$ ? t",
        "$ !! #",
        "$ ?? 1",
        "$ ? <t>",
        "g = len($)",
        "f == 1 && empty($)",
        "full($)",
        "$ ? [1] -> g = 2",
    ),
    *("if :: $ ! 2 :: else -> g = 2 fi", "if :: $ ? t :: else -> g = 2 fi", "atomic { g = 2; $ ? t; g = 0 }"),
    *("atomic { g = 2; $ ! 1; g = 0 }", "{ g = 2; g = 0 } unless { $ ? t }", "{ g = 2; g = 0 } unless { $ ! 0 }"),
    *("if :: f == 1 -> $ ? t :: else fi", "if :: g == 1 -> $ ! 2 :: else fi", "timeout -> $ ! 2", "timeout -> g = 2"),
    *("if :: assert(false) :: f = 1; f = 0 fi", "t = 2 / t", "d_step { f = 1; $ ! 1 }; skip"),
)
ATOMS = ("(g == 2)", "(g != 2)", "(g == 0)", "(f == 1)", "(f == 0)")
OBSERVATIONS = ("!(f == 1 && len($) == #)", "!(g == # && len($) == #)", "(g != # || $ ? [1])", "(len($) != #)")

# As in `privacy.py`.
RACES = (
    *(("c ! 1", "?len(c) == 0"), ("c ! 1", "?!(c ? [1])"), ("c ! 1", "if :: c ? t :: else -> g = 2 fi")),
    *(("c ! 1", "{ g = 2 } unless { c ? t }"), ("c ! 1", "atomic { g = 2; c ? t; g = 0 }"), ("c ! 1", "c ! 2; c ? g")),
    *(("c ! 2; c ? t", "c ? g"), ("c ! 1; c ? t", "?len(c) == 1"), ("c ! 2", "c !! 1; c ? g")),
    *(("c ! 1; c ? t", "if :: c ? <t> -> g = 2 :: timeout fi"), ("c ! 1; c ! 2", "if :: c ?? 2 :: else -> g = 2 fi")),
    *(("c ? t", "c ! 1; if :: c ! 1 :: else -> g = 2 fi"), ("c !! 3; c !! 2", "c ? t; ?t == 3")),
    *(("c !! 3; g = 1; c !! 2", "c ? t; ?t == 2"), ("if :: c ? t -> g = 2 :: t = 1 fi", "g = 1; c ! 1")),
)


def pipeline(random: Random) -> Sample:
    if random.random() < 0.3:
        return race(random, RACES, random.choice((1, 2)))
    pick = random.choice
    shape = pick(("pair", "pair", "three", "started"))

    def filled(template: str, *channels: str) -> str:
        return re.sub("#", lambda _: str(random.randrange(3)), template.replace("$", pick(channels or ("c", "d"))))

    def process(head: str, way_in: str, way_out: str, start: str = "") -> str:
        kinds = [(OTHERS, ""), *[(SENDS, way_out)] * bool(way_out), *[(RECEIVES, way_in)] * bool(way_in)]
        parts = [filled(pick(forms), channel) for forms, channel in random.choices(kinds, k=pick((2, 3, 3)))]
        if random.random() < 0.35:
            parts.insert(random.randint(0, len(parts)), filled(pick(INTRUSIONS), way_in or way_out, way_out or way_in))
        reserved = pick((f"xr {way_in or way_out}; ", f"xs {way_out or way_in}; ", *[""] * 14))
        body = pick(("%s", "%s", "%s;\n  end: false", "end: do :: %s od")) % ";\n  ".join(parts)
        return f"{head} {{\n  unsigned t : 2; {reserved}{start}\n  {body}\n}}"

    lines = ["unsigned g : 2; bit f;", *(f"chan {name} = [{pick((1, 1, 2))}] of {{ byte }};" for name in "cd")]
    if shape == "started":
        lines.append(process("proctype A(chan from, onward)", "from", "onward"))
        runs = pick(
            ("run A(own, c);", "run A(c, own);", "run A(own, d); run A(d, c);", "run A(own, c); run A(own, d);")
        )
        lines.append(process("active proctype B()", "c", "own", runs).replace("{", "{ chan own = [1] of { byte };", 1))
    else:
        lines.append(process("active proctype A()", "d" * (shape == "pair"), "c"))
        lines.append(process("active proctype B()", "c", "d"))
        lines += [process("active proctype C()", "d", "")] * (shape == "three")
    if random.random() < 0.4:
        atoms = ATOMS + OBSERVATIONS[:2]
        lines.append(f"ltl wanted {{ {re.sub('[PQ]', lambda _: f'({filled(pick(atoms))})', pick(FORMULAS))} }}")
    candidates = filled("!(g == # && f == 1)"), filled(pick(OBSERVATIONS))
    return Sample((("model.pml", "\n".join(lines) + "\n"),), candidates=candidates)


SUITE = Suite(pipeline, examine, 5000, FLOORS | {"merging": 0.4})
FAULTS = [
    Fault(
        "a second user does not share a channel's end",
        "promela/native/kernel/sharing.py",
        "user & ~RELIED_ON != pid + 1",
        "False",
    ),
    Fault(
        "a blocked send or receive is never observed",
        "promela/native/kernel/options.py",
        "if transition.is_observed:",
        "if False:",
    ),
    Fault(
        "asking a channel's length shares no end",
        "promela/native/kernel/channels.py",
        "    share(number, RECEIVING)\n    share(number, SENDING)\n",
        "",
    ),
]
