"""Specifications with a counter `x`, one or two variables of any type, and random expressions over them."""

from __future__ import annotations

import re
from dataclasses import replace
from random import Random

from campaign.language import Sample
from campaign.tla.expressions import LITERALS, PARTIAL, TOTAL, Writer
from campaign.tla.modules import behaviour, sample
from campaign.tla.rings import FORMULAS, LETTER

# For each type, what brings any value `v` of it into a small set.
CLAMPS = {
    "int": "Small(v)",
    "bool": "v",
    "set": r"v \cap 0..2",
    "fun": r"[z \in DOMAIN v \cap 0..1 |-> v[z] % 3]",
    "rec": "[v EXCEPT !.a = @ % 3]",
    "seq": r"IF Len(v) <= 2 /\ \A z \in DOMAIN v : v[z] \in 0..2 THEN v ELSE <<>>",
    "name": "v",
    "option": r"IF v = None THEN v ELSE v % 3",
    "sets": r"{z \in v : z \subseteq 0..1}",
    "recs": r"{z \in v : z.a \in 0..1}",
    "table": r"[z \in 0..1 |-> v[z] \cap 0..1]",
    "names": "v",
    "bag": r"[z \in DOMAIN v \cap 0..1 |-> IF v[z] > 1 THEN 2 ELSE 1]",
}
COUNTER_STEPS = (
    "x' = (x + 1) % 3",
    "x' = (x - 2) % (2 + (<int> % 2))",
    "x' = <int> % 3",
    "x' = x",
    r"x' \in {z % 3 : z \in <set>}",
    "x' = Small(x - 1)",
)
CONSTRAINED_STEPS = ("x' = x + 1", "x' = <int>", "x' = x - 1", r"x' \in <set>")


def _update(writer: Writer, name: str, kind: str) -> str:
    if writer.one_in(3):
        return f"UNCHANGED {name}"
    value = f"Fit_{name}({writer.expression(kind, 2)})"
    return rf"{name}' \in {{{name}, {value}}}" if writer.one_in(6) else f"{name}' = {value}"


def _action(writer: Writer, variables: dict[str, str], steps: tuple[str, ...]) -> str:
    opening = ""
    if writer.one_in(3):
        opening, writer = rf"\E i \in {writer.expression('set', 1)} : ", writer.knowing("int", "i")
    parts = [writer.expression("bool", 1)] if writer.one_in(2) else []
    step = writer.fill(writer.pick(steps), 1)
    if writer.one_in(5):
        other = writer.fill(writer.pick(steps), 0)
        step = rf"({step} \/ {other})" if writer.one_in(2) else f"(IF {_predicate(writer)} THEN {step} ELSE {other})"
    if writer.one_in(4):
        writer = writer.knowing("int", "x'")
    parts += [step, *(_update(writer, name, kind) for name, kind in variables.items())]
    if writer.one_in(8):
        parts.append(writer.knowing("int", "x'").expression("bool", 1))
    return opening + r" /\ ".join(parts)


def _predicate(writer: Writer, depth: int = 1) -> str:
    """It names a variable, since TLC treats a constant formula differently."""
    text = writer.expression("bool", depth)
    return text if re.search(r"\b[xyw]\b", text) else f"({text} <=> x = 1)"


def _invariant(writer: Writer, actions: list[str]) -> str:
    excuse = writer.pick(["x = 0", "x # 2", "x < 1", "x # 1", f"ENABLED {actions[-1]}", f"~ENABLED {actions[0]}"])
    return rf"({excuse}) \/ {_predicate(writer, 2)}"


def _formula(writer: Writer, variables: dict[str, str], actions: list[str]) -> str:
    def part(letter: re.Match[str]) -> str:
        if letter[0] == "A":
            return writer.pick(actions)
        if letter[0] == "B":
            primed = writer.knowing("int", "x'")
            for name, kind in variables.items():
                primed = primed.knowing(kind, f"{name}'")
            return rf"(x' = x \/ {primed.expression('bool', 1)})"
        return f"(ENABLED {writer.pick(actions)})" if writer.one_in(8) else _predicate(writer)

    return LETTER.sub(part, writer.pick(FORMULAS))


def typed(random: Random) -> Sample:
    constant = Writer(random, {})
    variables = {name: constant.pick(list(CLAMPS)) for name in ("yw" if constant.one_in(8) else "y")}
    total = constant.knowing("int", "x")
    for name, kind in variables.items():
        total = total.knowing(kind, name)
    is_constrained = total.one_in(5)
    stepping, asking = replace(total, partial=total.one_in(5)), replace(total, partial=total.one_in(3))
    actions = ["A1", "A2"][: int(total.pick("112"))]
    starting = replace(constant.knowing("int", "x"), partial=total.one_in(10))
    initial = [total.pick(["x = 0", "x = 0", r"x \in 0..1"])]
    initial += [
        f"{name} = Fit_{name}({starting.expression(kind, 1) if total.one_in(3) else total.pick(LITERALS[kind])})"
        for name, kind in variables.items()
    ]
    is_temporal = total.one_in(4)
    fairness = [total.pick(["WF_vars(?)", "SF_vars(?)", "", "WF_x(?)"]).replace("?", action) for action in actions]
    steps = CONSTRAINED_STEPS if is_constrained else COUNTER_STEPS
    definitions = {
        **{f"Fit_{name}(v)": CLAMPS[kind] for name, kind in variables.items()},
        **behaviour(initial, {name: _action(stepping, variables, steps) for name in actions}, fairness * is_temporal),
        "Inv1": _invariant(asking, actions),
    }
    if is_temporal:
        definitions["Prop"] = _formula(total, variables, actions)
    elif total.one_in(2):
        definitions["Inv2"] = _invariant(total, actions)
    if is_constrained:
        definitions["Inside"] = r"x \in -1..2"
    if total.one_in(10):
        definitions["Allowed"] = rf"x' > x \/ {_predicate(total)}"
    return sample(("x", *variables), definitions, deadlock=total.one_in(2))


def computed(random: Random) -> Sample:
    """One run, which stores the values of expressions. Its replay checks each, where a verdict would show few."""
    writer = Writer(random, {}).knowing("int", "x")
    kinds = {"y": writer.pick(list(CLAMPS)), "w": writer.pick(["int", "bool"])}
    reading = writer.knowing(kinds["y"], "y") if writer.one_in(3) else writer
    grammar = TOTAL | PARTIAL if writer.one_in(4) else TOTAL
    values = {name: reading.fill(writer.pick(grammar[kind]), 1) for name, kind in kinds.items()}
    step = r" /\ ".join([r"x < 2 /\ x' = x + 1", *(f"{name}' = {value}" for name, value in values.items())])
    initial = [f"x = {writer.pick(['-1', '0'])}", *(f"{v} = {writer.pick(LITERALS[k])}" for v, k in kinds.items())]
    return sample(("x", *kinds), behaviour(initial, {"A1": step}) | {"Inv1": "x < 2"}, deadlock=False)
