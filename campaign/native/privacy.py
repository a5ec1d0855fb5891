"""Promela programs that are mostly private steps, with a few ways for another process or a property to see them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random

from campaign import engines
from campaign.language import Case, Fault, Sample, Suite
from campaign.native.comparison import FLOORS, Comparison, stored
from campaign.promela_programs import CLAIMS, FORMULAS, NEXT_FORMULAS

# `g` and `f` are shared, `K` is never written and `w` is never read. `t`, `d` and the array `e` are local.
DECLARATIONS = "unsigned g : 2; bit f; byte K = 2; unsigned w : 2; bit a[2];"
LOCALS = "unsigned t : 2; unsigned d : 2; bit e[2];"
PRIVATE = (
    *("t++", "t = #", "t = K", "skip", "d = t + 1", "d = #", "t = d", "w = t", "e[t % 2] = 1", "t = e[#%2]", "t != 3"),
    *("if :: t = 0 :: t = 1 fi", "if :: t == # -> d = 1 :: else -> t = 2 fi", "atomic { t++; d = t }", "t = _pid"),
    *("do :: t < K -> t++ :: else -> break od; skip", "do :: t = 1 - t % 2 :: break od; skip", 'printf("%d", d)'),
    *("d_step { d = t; t = d + 1 }; skip", "if :: t == 1 -> do :: d++ od :: else fi", "assert(t != 3 || d != #)"),
)
SHARED = (
    *("g = t", "g = #", "g++", "f = 1", "f = 1 - f", "t = g", "d = g", "w = g", "g == #", "f == 1", "g = 2; g = 0"),
    *("assert(g != 2)", "assert(t != 2 || f == 0)", "atomic { t++; g = t }", "atomic { g = 2; t++; g = 0 }"),
    *("atomic { t = 1; f == 1; t = 2 }", "if :: f == 1 -> g = 2 :: t = 1 fi", "if :: g == 1 :: else -> t = 3 fi"),
)
# A program has one or two of these groups, each of which limits what may be reduced.
EXTRAS = {
    "rendezvous": (
        *("c ! t", "c ! 1", "c ? t", "c ? d", "c ? _", "c ? 1", "t = 1; c ? _", "if :: c ! 1 :: else -> g = 2 fi"),
        *("atomic { g = 2; c ! 1; g = 0 }", "{ g = 2; g = 0 } unless { c ! 1 }", "atomic { c ? t; g = t }"),
        *("if :: c ? t :: t = 2 fi", "{ t = 1; t = 2 } unless { c ? d }", "if :: c ? _ :: else -> g = 2 fi"),
    ),
    "buffer": ("c ! t", "c ! d", "c ? t", "c ? d", "c ? w", "c ? eval(d)", "t = len(c)", "nempty(c)", "c ? [1]"),
    "timeout": (
        "timeout",
        "timeout -> g = 2",
        "if :: timeout -> g = 2 :: t == 1 fi",
        "t = timeout",
        "atomic { timeout; t++ }",
    ),
    "remote": ("A[0]@here -> g = 2", "assert(!A[0]@here)", "assert(A[0]:t != 2)", "g = A[0]:d", "!A[0]@here"),
    "unless": ("{ t = 1; t = 2; t = 0 } unless { f == 1 -> g = t }", "{ t++; f = 1 } unless { t == 1 -> d = 2 }"),
    "undefined": (
        "w = a[t]",
        "d = e[t]",
        "d = 2 / t",
        "w = 2 / d",
        "e[d] = 1",
        "w = (d && a[g])",
        'printf("%d", a[d])',
    ),
    "watchers": ("_last == 0 -> g = 2", "_nr_pr == 1 -> g = 2", "assert(enabled(0) || f)", "g = (pc_value(0) > 2)"),
    "provided": (),
    "run": (),
}
ATOMS = ("(g == 2)", "(g != 2)", "(g == 0)", "(f == 1)", "(f == 0)", "(g < K)")
REMOTE_ATOMS = ("(A[0]@here)", "(!A[0]@here)", "(A[0]:t != 2)", "(A[0]:d == 0)")

# A step that looks private, and what another process may do just before it. `?` is a test whose success sets g to 2.
RACES = (
    *(("g = 1", "?g == 0"), ("t = g; ?t == 1", "g = 1"), ("atomic { t++; g = 1 }", "?g == 0")),
    *(("d_step { t++; g = 1 }; skip", "?g == 0"), ("if :: t = 1 :: g == 1 -> g = 2 fi", "g = 1")),
    *(("t++; end: c ? _", "if :: c ! 1 :: else -> g = 2 fi"), ("t++; end: c ? _", "{ g = 2 } unless { c ! 1 }")),
    *(("t++; end: c ? t", "atomic { g = 2; c ! 1; g = 0 }"), ("if :: t = 1 :: c ? _ -> g = 2 fi", "skip; end: c ! 1")),
    *(("t = 3", "?A[0]:t != 3"), ("d = 1; d = 0", "?A[0]:d == 1"), ("here: t++", "?A[0]@here")),
    *(("skip", "t = 1; g = A[0]:t % 2; ?t == 1"), ("t++", "d = 2; w = A[0]:d; g = d")),
    *(("t++; here: f == 0", "?!A[0]@here"), ("t++; f == 0", "?enabled(0)"), ("t++", "?_last == 0")),
    *(("{ t = 1 } unless { g == 1 -> g = 2 }", "g = 1"), ("t = timeout; ?t", "f == 0")),
    *(("d = 1; w = 2 / d", "g = 2"), ("e[0] = 1; e[1] = 1; ?e[0]", "skip"), ("d = 1; w = a[d + 1]", "skip")),
)


def race(random: Random, races: Sequence[tuple[str, str]], capacity: int = 0) -> Sample:
    """The first step from a stored state is never merged, so the race comes after one."""
    pick = random.choice
    bodies = [re.sub(r"(^|; )\?(.*)", r"\1if :: \2 -> g = 2 :: else fi", each) for each in pick(races)]
    noise = [_numbered(random, pick(("skip", *PRIVATE[:8]))) for _ in range(3)]
    lines = [DECLARATIONS, f"chan c = [{capacity}] of {{ byte }};" * bool(re.search(r"\bc\b", " ".join(bodies)))]
    lines.append(f"active proctype A() {{\n  {LOCALS}\n  {noise[0]}; f = 1;\n  {bodies[0]}\n}}")
    lines.append(f"active proctype B() {{\n  {LOCALS}\n  {noise[1]}; f == 1; {noise[2]};\n  {bodies[1]}\n}}")
    formula = pick(("[] (g != 2)", "<> [] (g != 2)", "[] (f -> [] (g != 2))", "[] (!f -> X X (g != 2))"))
    lines += [f"ltl wanted {{ {formula} }}"] * pick((0, 1))
    return Sample((("model.pml", "\n".join(lines) + "\n"),), candidates=("g != 2",))


def _numbered(random: Random, text: str) -> str:
    return re.sub("#", lambda _: str(random.randrange(3)), text)


def mostly_private(random: Random) -> Sample:
    if random.random() < 0.3:
        return race(random, RACES)
    pick = random.choice
    extras = random.sample([*EXTRAS, "rendezvous", "rendezvous"], pick((0, 1, 1, 1, 2)))
    kind = pick(("plain", "plain", "ltl", "ltl", "next", "never", "accept", "progress"))
    special = [each for name in extras for each in EXTRAS[name]]
    if "rendezvous" in extras:  # SPIN refuses the combination
        special = [each for each in special if "enabled" not in each]

    def body(size: int, marks: list[str]) -> str:
        parts = [pick(pick((PRIVATE, PRIVATE, SHARED, special or SHARED))) for _ in range(size)]
        for mark in marks:
            parts.insert(random.randint(1, len(parts)), f"{mark}: {pick(PRIVATE[:8])}")
        text = _numbered(random, ";\n  ".join(parts))
        return pick(("%s", "%s", "end: do :: %s od", "do :: %s :: break od")) % text

    def process(head: str, size: int, marks: list[str], start: str = "") -> str:
        marks = marks + [kind] * (kind in ("accept", "progress") and random.random() < 0.7) + ["end1"] * pick((0, 1))
        return f"{head} {{\n  {LOCALS}\n  {start}{body(size, marks)}\n}}"

    lines = [DECLARATIONS, f"chan c = [{int('rendezvous' not in extras)}] of {{ byte }};"]
    clause = f" provided {pick(ATOMS)}" * ("provided" in extras)
    lines.append(process(f"active proctype A(){clause}", pick((2, 3)), ["here"] * ("remote" in extras)))
    if "run" in extras:
        lines.append(process("proctype B(byte k)", 2, [], pick(("t = k; ", "d = k; ", ""))))
        lines.append(process("init", 1, [], f"d = {pick((0, 2))}; run B({pick(('d', 'g', '1'))}); "))
    else:
        lines.append(process("active proctype B()", pick((2, 3)), []))
    templates = {"ltl": FORMULAS, "next": NEXT_FORMULAS, "never": CLAIMS}
    if kind in templates:
        atoms = ATOMS + REMOTE_ATOMS * 2 * ("remote" in extras) + ("(timeout)",) * ("timeout" in extras)
        claim = re.sub("[PQ]", lambda _: pick(atoms), pick(templates[kind]))
        lines.append(f"{'never' if kind == 'never' else 'ltl wanted'} {{ {claim} }}")
    return Sample(
        (("model.pml", "\n".join(lines) + "\n"),),
        fair=kind != "plain" and random.random() < 0.25,
        candidates=(f"!(g == {pick((0, 1, 2, 3))} && f == {pick((0, 1))})",),
    )


def examine(case: Case) -> list[str]:
    """A search for shortest traces merges no steps, so all that it leaves out is due to dead variables."""
    with engines.reusing():
        comparison = Comparison(case, case.sample.candidates)
        if holding := comparison.holding:
            unmerged, merged = (stored(comparison.search(holding[:1], shortest)) for shortest in (True, False))
            case.count("clearing", unmerged < (comparison.reference.states or 0))
            case.count("merging", merged < unmerged)
        return comparison.disagreements()


SUITE = Suite(mostly_private, examine, 5000, FLOORS | {"clearing": 0.4, "merging": 0.4})
FAULTS = [
    Fault(
        "steps are merged under X",
        "engines/enumeration/program.py",
        "(Connective.NEXT, Connective.NEVER)",
        "(Connective.NEVER,)",
    ),
    Fault(
        "a step on a global is private",
        "promela/native/privacy.py",
        "not part.variable.is_global or part.variable not in layout.offsets",
        "True",
    ),
    Fault(
        "a private step may arrive at an awaited receive",
        "promela/native/privacy.py",
        "watched | _awaited(layout)",
        "watched",
    ),
    Fault(
        "a private step may pass an observed label",
        "promela/native/privacy.py",
        "        and node not in watched\n",
        "",
    ),
    Fault(
        "a private step may write what is read remotely", "promela/native/privacy.py", "not is_read_elsewhere and ", ""
    ),
    Fault("an atomic is private if its first statement is", "promela/native/privacy.py", "private -= leaking", "break"),
    Fault(
        "writing one element makes an array dead",
        "promela/native/usage.py",
        "if place and not place.variable.dimensions:",
        "if place:",
    ),
    Fault("a remote variable is cleared in its reader's frame", "promela/native/usage.py", "before &= own", "pass"),
    Fault(
        "a divisor of an unread value is dead",
        "promela/native/usage.py",
        "_deciding(expr.left) | variables_in(expr.right)",
        "_deciding(expr.left)",
    ),
]
