"""Specifications whose states form a short ring with a few ways off it: lassos, fairness, and undefined steps."""

from __future__ import annotations

import re
from random import Random

from campaign.language import Sample
from campaign.tla.modules import behaviour, sample

# P and Q are state predicates, A is an action of the specification, and B is any action.
FORMULAS = (
    "<>P", "[]<>P", "<>[]P", "P ~> Q", "P ~> Q", "[](P => []Q)", "[](P => <>Q)", r"[]<>P \/ <>[]Q", "[]<>P => []<>Q",
    r"<>P /\ []<>Q", "[]P", "P => <>Q", "~<>[]P", r"<>(P /\ <>Q)", "[](P => <>[]Q)", "[]<><<A>>_vars",
    "<>[][B]_vars", "[][B]_vars", "[][B]_vars", "[][B]_x", "WF_vars(A)", "SF_vars(A)",
    r"\A n \in 0..1 : (x = n) ~> (x # n)", r"\E n \in 0..2 : <>[](x = n)", r"P /\ [][B]_vars",
)  # fmt: skip
LETTER = re.compile(r"(?<!\\)\b[PQAB]\b")
STEPS = ("x' > x", "x' = x", "y' = y", "y'", "x' # 0")
# Each is undefined where x is `?`, and otherwise true.
UNDEFINED = (r"6 \div ((x - ?) * (x - ?)) >= 0", "<<TRUE>>[IF x = ? THEN 2 ELSE 1]", 'Assert(x # ?, "no")')


def ring(random: Random) -> Sample:
    pick, size = random.choice, random.choice((2, 3, 3, 4, 5, 6))
    is_risky = random.random() < 0.3

    def place() -> int:
        return pick((size - 1, random.randrange(size), random.randrange(size)))

    def predicate() -> str:
        forms = ("x = ?", "x = ?", "x # ?", "x < ?", "y", "~y", r"y /\ x = ?", r"y \/ x # ?")
        return f"({pick(forms).replace('?', str(place()))})"

    def risk() -> str:
        return pick(UNDEFINED).replace("?", str(place()))

    def side_step() -> str:
        effect = pick(("y' = TRUE", "y' = ~y", r"y' \in BOOLEAN", "UNCHANGED y"))
        step = rf"{predicate()} /\ x' = {pick(('x', 'x', str(place())))} /\ {effect}"
        return rf"{step} /\ {risk()}" if is_risky and random.random() < 0.6 else step

    advance = pick((f"x' = (x + 1) % {size}",) * 4 + (rf"x < {size - 1} /\ x' = x + 1",))
    flag = pick(("UNCHANGED y", "UNCHANGED y", f"y' = (x = {place()})", f"y' = (y # (x = {place()}))"))
    actions = {"A1": rf"{advance} /\ {flag}"}
    if is_risky and random.random() < 0.4:
        hidden = pick((r"? /\ (x = 0 \/ !)", r"(? \/ (! /\ UNCHANGED vars))", r"\E n \in 0..1 : ? /\ (n = 0 \/ !)"))
        actions["A1"] = hidden.replace("?", f"({actions['A1']})").replace("!", risk())
    actions |= {name: side_step() for name in ("A2", "A3")[: pick((0, 0, 1, 1, 2))]}
    fairness = [pick(("WF_vars(A1)", "WF_vars(A1)", "WF_vars(A1)", "WF_vars(Next)", "SF_x(A1)", ""))]
    fairness += [pick(("WF_vars(?)", "SF_vars(?)", "")).replace("?", name) for name in list(actions)[1:]]
    is_fleeting = random.random() < 0.2
    if is_fleeting:  # A2 is enabled now and then, which is where weak and strong fairness differ
        actions["A2"] = rf"x = {place()} /\ x' = x /\ y' = ~y"
        fairness = ["WF_vars(A1)", pick(("SF_vars(A2)", "SF_vars(A2)", "SF_y(A2)", "WF_vars(A2)"))]
    definitions = behaviour([pick(("x = 0", "x = 0", r"x \in 0..1")), "y = FALSE"], actions, fairness)

    def part(letter: re.Match[str]) -> str:
        if letter[0] == "A":
            return pick(list(actions))
        if letter[0] == "B":
            return rf"({predicate()} \/ {pick(STEPS)})"
        return f"(ENABLED {pick(list(actions))})" if random.random() < 0.1 else predicate()

    if is_risky or random.random() < 0.2:
        claim = rf"{predicate()} \/ {predicate()}"
        definitions["Inv1"] = rf"({claim}) /\ {risk()}" if is_risky and random.random() < 0.3 else claim
    if is_fleeting:
        definitions["Prop"] = pick(("[]<><<A2>>_vars", "SF_vars(A2)", "[]<>y", "~y ~> y", "<>y", "<>[]~y"))
    elif not is_risky or random.random() < 0.5:
        definitions["Prop"] = LETTER.sub(part, pick(FORMULAS))
    if random.random() < 0.1:
        definitions["Inside"] = rf"x # {place()} \/ {pick(('y', '~y', 'x = 0'))}"
    if random.random() < 0.1:
        definitions["Allowed"] = rf"x' > x \/ {predicate()}"
    return sample(("x", "y"), definitions, deadlock=random.random() < 0.4)
