"""Random graphs whose actions are sets of edges, each with weak or strong fairness or none."""

from __future__ import annotations

import re
from random import Random

from campaign.language import Fault, Sample, Suite
from campaign.native.comparison import FLOORS
from campaign.native.engine import examine
from campaign.tla.modules import behaviour, sample

# P is a state predicate and A is an action, another at each mention.
FORMULAS = (
    *("<>P", "[]<>P", "[]<>P", "<>[]P", "P ~> P", r"[]<>P \/ <>[]P", "[]<>P => []<>P", "[](P => <>[]P)"),
    *("[]<><<A>>_x", "<>[][A]_x", "WF_x(A)", "SF_x(A)", r"[]<>P /\ (P ~> P)", r"\A n \in 0..2 : (x = n) ~> P"),
)
MANY = 70  # conditions, which is more than a word has bits


def graph(random: Random) -> Sample:
    pick, size = random.choice, random.randint(3, 7)

    def edges(count: int) -> str:
        pairs = sorted({(random.randrange(size), random.randrange(size)) for _ in range(count)})
        return r" \/ ".join(rf"(x = {source} /\ x' = {target})" for source, target in pairs)

    def part(letter: re.Match[str]) -> str:
        members = random.sample(range(size), random.randint(1, size - 1))
        return pick(list(actions)) if letter[0] == "A" else rf"(x \in {{{', '.join(map(str, members))}}})"

    actions = {"A0": rf"x' = (x + 1) % {size - 1} /\ x < {size - 1}", "A1": edges(size)}
    actions |= {f"A{number}": edges(pick((1, 1, 2))) for number in range(2, pick((3, 4, 5)))}
    fairness = [pick(("WF_x(Next)", "WF_x(Next)", "WF_x(A0)", ""))]
    fairness += [pick(("SF_x(?)", "SF_x(?)", "WF_x(?)", "")).replace("?", name) for name in list(actions)[2:]]
    if random.random() < 0.1:
        fairness.insert(0, rf"(\A n \in 1..{MANY} : {pick('WS')}F_x(A2 /\ x = n))")
    claim = re.sub(r"(?<!\\)\b[PA]\b", part, pick(FORMULAS))
    return sample(
        ("x",), behaviour([pick(("x = 0", r"x \in 0..1"))], actions, fairness) | {"Prop": claim}, deadlock=False
    )


SUITE = Suite(graph, examine, 3000, FLOORS)
FAULTS = [
    Fault(
        "strong fairness asks nothing of a smaller component",
        "engines/enumeration/components.py",
        "if strong and not others and not _owes(product, node, unmet):",
        "if False:",
    ),
    Fault(
        "a strong condition is owed even if it is never enabled",
        "engines/enumeration/components.py",
        "owed = ~I64[rules.strong + offset]",
        "owed = -1",
    ),
]
