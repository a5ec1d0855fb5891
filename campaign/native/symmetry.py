"""Specifications over a set of model values. Most treat the members alike but for one expression, which may not."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import permutations
from random import Random

from campaign import engines
from campaign.language import Case, Fault, Sample, Suite
from campaign.native.comparison import FLOORS, Comparison
from campaign.tla.modules import ROOT, behaviour, sample
from verifier.tla.values import Function, Value, function, pairs_of

# In a template, `#m` is a member of P, `#s` a subset, `#n` a number from 0 to 2, `#b` a truth value, `#v` a value of
# any kind and `#k` a digit. `#x` is a bound name, which `#1` repeats. Each has plain forms, and forms that can tell
# members apart or are undefined for some.
PLAIN = {
    "m": ("o", "o", "r.at", "(IF #b THEN #m ELSE #m)", r"(CHOOSE #x \in P : #1 = #m)", "g[#m]"),
    "s": (
        *("s", "s", "{#m}", r"(P \ #s)", r"(#s \cup {#m})", r"(s \ {#m})", r"{#x \in P : f[#1] = #k}", "P"),
        *(r"{g[#x] : #1 \in #s}", r"UNION {{#x, g[#1]} : #1 \in #s}", "Range(q)", r"(#s \cap #s)"),
    ),
    "n": ("n", "#k", "f[#m]", "(Cardinality(#s) % 3)", "Len(q)", "r.count", "(Total(f, #s) % 3)"),
    "b": (
        *("#m = #m", "#m # #m", r"#m \in #s", r"#m \notin #s", "#n = #k", "#n < #n", "#n # #k", "#s = #s", "#s # {}"),
        *(r"#s \subseteq #s", r"\E #x \in #s : f[#1] = #k", r"\A #x \in #s : f[#1] <= #n", r"(#b) \/ (#b)"),
        *(r"f \in [P -> 0..1]", r"#s \in SUBSET #s", r"<<#m, #m>> \in #s \X #s", r"\E #x \in SUBSET #s : #1 = s"),
    ),
    "v": ("#m", "#n", "#s", "None", "<<#m>>", "[at |-> #m]"),
}
TELLING = {
    "m": (
        *("First", "Last", "Last", r"(CHOOSE #x \in P : TRUE)", r"(CHOOSE #x \in P : #1 # #m)", "SetToSeq(P)[2]"),
        *(r"(CHOOSE #x \in #s \cup {o} : TRUE)", r"(CHOOSE #x \in P : \A y \in P : f[#1] >= f[y])", "Ring[#m]"),
        *("FoldSet(LAMBDA #x, z : #1, o, #s)", r"(CHOOSE #x \in {<<y, f[y]>> : y \in P} : TRUE)[1]", "Pick(#s)"),
        *(r"(CHOOSE #x \in [{1} -> P] : #1[1] # o)[1]", r"(CHOOSE #x \in #s : TRUE)", "Line[1 + (#n % 2)]"),
    ),
    "s": (r"(CHOOSE #x \in SUBSET P : Cardinality(#1) = 1)", "Some", r"(CHOOSE #x \in {#s, #s} : TRUE)"),
    "n": (
        *("FoldSet(LAMBDA #x, z : (2 * z + f[#1]) % 3, 0, P)", "FoldFunction(LAMBDA #x, z : #1, 0, f)", "Rank[#m]"),
        *("(FoldSet(LAMBDA #x, z : z + f[#1], 0, #s) % 3)", "Weighed(f, P)", r"(CHOOSE #x \in {f, Zero} : TRUE)[#m]"),
    ),
    "b": (
        *('ToString(#m) = "b"', 'ToString(#s) # "{b}"', r"\E #x \in P : #1 = #m \/ 1 \div f[#1] = 1"),
        *(r"\E #x \in P : #1 = o \/ <<>>[1]", r"\A #x \in P : #1 # o /\ <<TRUE>>[n]", r"{#v, #v} # {#v, #v}"),
        *(r"[#x \in P |-> IF #1 = o THEN #v ELSE #v] # f", r"#v \in {#v, #v}", r"{<<o, 1>>, <<#m, #v>>} # {}"),
        *(
            r"ENABLED (\E #x \in P : o' = #1 /\ (#1 = o \/ 1 \div f[#1] = 1))",
            r"<<#m, #v>> \in {<<#m, #v>>, <<#m, 0>>}",
        ),
        r"#n \in UNION {IF #x = o THEN Nat ELSE {#v} : #1 \in P}",
        r"Cardinality({[#x \in P |-> IF #1 = y THEN #v ELSE f[#1]] : y \in {o, #m}}) = 1",
        r"f \in [P -> {#x \in Nat : #1 > 0 /\ 1 \div (#1 - 1) = 1}]",
        r"#s \subseteq {#x \in P : #1 # o /\ 1 \div f[#1] = 1}",
    ),
    "v": ("#m", "TRUE", '"a"'),
}
# Each variable's initial values, and its updates by the member `p`.
VARIABLES = {
    "o": ((r"o \in P", r"o \in P", "o = First", "o = Last"), ("p", "p", "#m")),
    "s": (("s = {}", "s = {}", r"s \in SUBSET P", "s = {Last}"), (r"s \cup {p}", r"s \ {p}", "#s")),
    "f": (
        ("f = Zero", "f = Zero", "f = Rank"),
        ("[f EXCEPT ![p] = 1]", "[f EXCEPT ![p] = #n]", "[f EXCEPT ![#m] = 1]"),
    ),
    "n": (("n = 0",), ("#n", "(n + 1) % 3", "IF #b THEN 1 ELSE 2")),
    "q": (("q = <<>>",), ("IF Len(q) < 2 THEN Append(q, p) ELSE Tail(q)", "<<#m>>")),
    "g": ((r"g = [x \in P |-> x]",), ("[g EXCEPT ![p] = #m]", r"[x \in P |-> p]")),
    "r": ((r"r \in [at : P, count : {0}]",), ("[r EXCEPT !.at = p]", "[at |-> #m, count |-> #n]")),
}
# What stands for a variable that a model lacks.
ABSENT = {
    "s": "{o}",
    "f": r"[x \in P |-> IF x = o THEN 1 ELSE 0]",
    "n": "1",
    "q": "<<o>>",
    "g": r"[x \in P |-> x]",
    "r": "[at |-> o, count |-> 0]",
}
HELPERS = r"""CONSTANTS P, First, Last
Zero == [x \in P |-> 0]
Rank == [x \in P |-> IF x = Last THEN 1 ELSE 0]
Ring == [x \in P |-> IF x = Last THEN First ELSE Last]
Line == <<First, Last>>
Some == {Last}
Pick(S) == IF S = {} THEN o ELSE CHOOSE x \in S : TRUE
RECURSIVE Total(_, _), Weighed(_, _)
Total(h, S) == IF S = {} THEN 0 ELSE LET x == CHOOSE y \in S : TRUE IN h[x] + Total(h, S \ {x})
Weighed(h, S) == IF S = {} THEN 0 ELSE LET x == CHOOSE y \in S : TRUE IN (h[x] + 2 * Weighed(h, S \ {x})) % 3"""
# One model in so many has each.
CLAIMS = {
    "Inv1": (1, ("#b", "#b", r"#b \/ #b", "o # #m", r"#b \/ TRUE")),
    "Inv2": (3, (r"#b \/ #b \/ #b", r"(IF #b THEN 1 ELSE 2) > 0", r"n # 2 \/ #b")),
    "Prop": (3, (r"[][#b \/ o' = o]_vars", r"[][o' # #m \/ #b]_vars", "#b", r"[](#b \/ #b)", "[]<>#b")),
    "Inside": (6, (r"#b \/ #b",)),
    "Allowed": (8, (r"o' = o \/ #b", "o' # #m")),
}
TRAPS = ("o = #m", "o # #m", r"o \in #s", r"o \notin #s", "#n = #k", "#n # #k", "#b")
HOLE = re.compile(r"#([msnbvkx1])")


class _Writer:
    def __init__(self, random: Random) -> None:
        self._random, self._names, self._has_member = random, 0, False

    def filled(self, template: str, tells: bool = False, depth: int = 2) -> str:
        """If `tells` is set, one of the holes is filled with something that may tell members apart."""
        holes = [found.start() for found in HOLE.finditer(template) if found[1] in PLAIN]
        chosen = self._random.choice(holes) if tells and holes else None
        self._names += 1
        name = f"x{self._names}"

        def part(hole: re.Match[str]) -> str:
            kind = hole[1]
            if kind not in PLAIN:
                return str(self._random.randrange(3)) if kind == "k" else name
            if hole.start() == chosen:
                form = self._random.choice(PLAIN[kind])
                passes_on = depth > 0 and re.search("#[msnb]", form) and self._random.random() < 0.5
                form = form if passes_on else self._random.choice(TELLING[kind])
                text = self.filled(re.sub(r"\b[yz]\b", rf"\g<0>{self._names}", form), bool(passes_on), depth - 1)
            elif kind == "m" and self._has_member and self._random.random() < 0.5:
                text = "p"
            else:
                forms = PLAIN[kind] if depth > 0 or kind in "bv" else PLAIN[kind][:2]
                text = self.filled(self._random.choice(forms), depth=depth - 1)
            return f"({text})" if kind == "b" else text

        return HOLE.sub(part, template)

    def action(self, variables: list[str], tells: bool) -> str:
        random = self._random
        changed = random.sample(variables, random.choice((1, 1, min(2, len(variables)))))
        parts = ["#b"] * (random.random() < 0.5)
        parts += [f"{each}' = ({random.choice(VARIABLES[each][1])})" for each in changed]
        parts += [f"UNCHANGED {each}" for each in variables if each not in changed]
        domain = self.filled(random.choice(("P", "P", "P", "#s")), depth=1)
        self._has_member = True
        text = rf"\E p \in {domain} : " + self.filled(r" /\ ".join(parts), tells, 1)
        self._has_member = False
        return text


def symmetric(random: Random) -> Sample:
    pick, writer = random.choice, _Writer(random)
    variables = ["o", *random.sample(sorted(ABSENT), pick((0, 1, 1, 2)))]
    actions = ["A1", "A2", "A3"][: pick((1, 2, 2, 3))]
    asked = [name for name, (odds, _) in CLAIMS.items() if not random.randrange(odds)]
    telling = pick((None, pick(actions), pick(asked), "Trap", "Trap"))
    steps = {name: writer.action(variables, name == telling) for name in actions}
    claims = {name: writer.filled(pick(CLAIMS[name][1]), name == telling, 1) for name in asked}
    initial = [pick(VARIABLES[each][0]) for each in variables]
    if telling == "Trap":  # its test is first evaluated where the answer makes no difference
        kept, test = rf"UNCHANGED <<{', '.join(variables)}>>", writer.filled(pick(TRAPS), True, 0)
        steps = {name: rf"({step}) /\ UNCHANGED stage" for name, step in steps.items()}
        steps["Arm"] = rf"stage = 0 /\ stage' = 1 /\ {kept}"
        steps["Trap"] = rf"{test} /\ stage = 1 /\ stage' = 2 /\ {kept}"
        variables, initial = [*variables, "stage"], [*initial, "stage = 0"]
        claims["Inv1"] = pick(("stage # 2", "stage < 3"))
    group = pick((None, None, "Permutations(P)", "Permutations(P)", r"Permutations(P \ {First})"))
    absent = {name: text for name, text in ABSENT.items() if name not in variables}
    definitions = {"": HELPERS, **absent, **behaviour(initial, steps), **claims, "Group": group or "{}"}
    made, members = sample(variables, definitions, deadlock=random.random() < 0.3), pick(("a, b", "a, b, c"))
    constants = f"CONSTANTS P = {{{members}}} First = a Last = {members[-1]}"
    return configured(made, constants, *["SYMMETRY Group"] * bool(group))


def configured(made: Sample, *lines: str) -> Sample:
    root, (_, config) = made.files
    return Sample((root, (f"{ROOT}.cfg", config + "\n".join([*lines, ""]))))


def _image(value: Value, permutation: Mapping[Value, Value]) -> Value:
    if isinstance(value, frozenset):
        return frozenset(_image(member, permutation) for member in value)
    if isinstance(value, tuple | Function):
        return function({_image(key, permutation): _image(item, permutation) for key, item in pairs_of(value).items()})
    return permutation.get(value, value)


def examine(case: Case) -> list[str]:
    with engines.reusing():
        comparison = Comparison(case)
        problems, model = comparison.disagreements(), comparison.model
    members = model.machine().evaluate(model.specification.expression("P"))
    group = [dict(zip(members, order, strict=True)) for order in permutations(members)]
    comparison.count_classes(lambda state: frozenset(_image(state, each) for each in group))
    case.count("symmetry", comparison.has_noted("proved sound here"))
    case.tally["unproved"] += comparison.has_noted("no proof")
    return problems


SUITE = Suite(symmetric, examine, 5000, FLOORS | {"symmetry": 0.2})
FAULTS = [
    Fault(
        "an asked symmetry need not fix the constants",
        "tla/native/symmetry.py",
        "all(_fixes(each, constants) for each in generators)",
        "True",
    ),
    Fault(
        "a found symmetry need not fix the constants",
        "tla/native/symmetry.py",
        "if _fixes({each[0]: atom, atom: each[0]}, constants)",
        "if True",
    ),
    Fault(
        "CHOOSE raises no doubt",
        "tla/native/binders.py",
        "domain.doubt_order(expressions)\n                out.jump(end)",
        "out.jump(end)",
    ),
    Fault(
        "a fold raises no doubt",
        "tla/native/binders.py",
        "    domain.doubt_order(expressions)\n    with members",
        "    with members",
    ),
    Fault(
        "a quantifier over permuted values stops early",
        "tla/native/binders.py",
        "out.jump_if(domain.order_matters(expressions), onward)",
        "pass",
    ),
    Fault("a memo forgets its doubt", "kernel/memos.py", "own.doubts += head >> 31 & 1", "own.doubts += 0"),
]
