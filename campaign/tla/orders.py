"""Specifications whose verdicts hang on what TLA+ leaves open: the order of values, their spelling, and their kinds.

`y` takes the result of one such operation on values that depend on `x`, and the invariant makes a guess about it.
"""

from __future__ import annotations

import re
from random import Random

from campaign.language import Sample
from campaign.tla.modules import behaviour, sample

WORDS = ('"stop"', '"go"', '"a"', '"B"', '"ab"', '"10"', '"9"', '""')
FIELDS = ("to", "from", "a", "n")
# Each has a result and an invariant about it. S is a set of the members m1, m2 and perhaps m3.
ORDERS = (
    (r"CHOOSE m \in S : TRUE", "y = m1"),
    (r"CHOOSE m \in S : m # m1", "y = m2"),
    ("SetToSeq(S)", "y[1] = m1"),
    ("SetToSeq(S)", "y[Len(y)] # m2"),
    ("FoldSet(LAMBDA m, sofar : m, m3, S)", "y = m1"),
    ("FoldSet(LAMBDA m, sofar : Append(sofar, m), <<>>, S)", "y[2] = m2"),
    (r"FoldFunction(LAMBDA m, sofar : <<m>> \o sofar, <<>>, [m \in S |-> m])", "y[1] = m1"),
    ("FoldLeft(LAMBDA sofar, m : IF m = m1 THEN 2 * sofar ELSE sofar + 1, 0, SetToSeq(S))", "y % 2 = 0"),
    ("FoldBag(LAMBDA one, other : one, m3, SetToBag(S))", "y = m3"),
    ("FoldBag(LAMBDA one, other : other, m3, BagAdd(SetToBag(S), m1))", "y # m2"),
    ("ToString(S)", r'y = "{" \o ToString(m1) \o ", " \o ToString(m2) \o "}" \/ x = 2'),
    ("ToString(IF x = 1 THEN m1 ELSE m2)", "Len(y) % 2 = 0"),
    (r"ToString([m \in S |-> x])", "Len(y) % 3 # 0"),
)
# `y` is the text w1, and then what each step makes of it.
TEXTS = ("Tail(y)", "Tail(y)", r"y \o w2", r"w2 \o y", "SubSeq(y, 2, Len(y))", "SubSeq(y, 1, x)", "ToString(x)")
ABOUT_TEXTS = ('y # ""', "Len(y) <= 4", "y # w2", "Len(y) + x # 2", 'y \\in {"", w1} \\/ Tail(y) # ""')
# One value of each kind, some of which TLC will compare and some not.
KINDS = (
    "x", '"a"', "x = 1", "None", "{}", "{x}", '{"a"}', "{None}", "<<>>", "<<x>>", '<<"a">>', '<<x, "a">>', "[a |-> x]",
    '[a |-> "a"]', "[b |-> x]", r"[n \in 0..1 |-> x]", "0..x",
)  # fmt: skip
COMPARISONS = ("y = v1", "y # v1", "v1 # y", r"y \in {v1}", r"y \notin {v1}", "<<x, y>> # <<1, v1>>", "{y} # {v1}")


def _members(random: Random) -> list[str]:
    words, numbers = random.sample(WORDS, 3), random.sample(range(-1, 4), 3)
    one, other = random.sample(FIELDS, 2)
    forms = (
        "{word}", "{word}", "{word}", "({number})", "[{one} |-> {number}, {other} |-> {word}]",
        "[{one} |-> {number}, {other} |-> -({number})]", "<<{word}, {number}>>", "{{{word}}}", "(0..{number})",
    )  # fmt: skip
    form = random.choice(forms)
    return [form.format(word=w, number=n, one=one, other=other) for w, n in zip(words, numbers, strict=True)]


def _named(template: str, letter: str, values: list[str]) -> str:
    return re.sub(rf"\b{letter}(\d)\b", lambda name: values[int(name[1]) - 1], template)


def _order(random: Random) -> tuple[str, str, str]:
    members, (result, claim) = _members(random), random.choice(ORDERS)
    pair = ", ".join(random.sample(("m1", "m2"), 2))
    sets = (f"{{{pair}}}", f"(IF x = 2 THEN {{m3, {pair}}} ELSE {{{pair}}})", f"{{{pair}, IF x = 2 THEN m3 ELSE m1}}")
    result = _named(re.sub(r"\bS\b", random.choice(sets), result), "m", members)
    return result, re.sub(r"\bx\b", "x'", result), _named(claim, "m", members)


def _text(random: Random) -> tuple[str, str, str]:
    words = random.sample(WORDS, 2)
    return words[0], _named(random.choice(TEXTS), "w", words), _named(random.choice(ABOUT_TEXTS), "w", words)


def _kinds(random: Random) -> tuple[str, str, str]:
    start, later, other = (f"({random.choice(KINDS)})" for _ in range(3))
    claim = _named(random.choice(COMPARISONS), "v", [random.choice((start, later, other))])
    return start, random.choice(("y", later)), random.choice(("", r"x = 0 \/ ", r"x # 2 \/ ")) + claim


def order(random: Random) -> Sample:
    start, step, claim = random.choice((_order, _order, _order, _text, _kinds, _kinds))(random)
    actions = {"A1": rf"x < 2 /\ x' = x + 1 /\ y' = {step}"}
    return sample(("x", "y"), behaviour(["x = 0", f"y = {start}"], actions) | {"Inv1": claim}, deadlock=False)
