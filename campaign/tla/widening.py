"""Specifications in which rare branches assign far-apart values, so that the compiler's guess is widened repeatedly.

A frozen `key` picks the branch, `t` counts the steps, and `y` holds the value, bare or inside a structure.
"""

from __future__ import annotations

from dataclasses import replace
from random import Random
from typing import NamedTuple

from campaign.language import Sample
from campaign.tla.modules import behaviour, sample


class Holder(NamedTuple):
    """`?` stands for the value."""

    start: str
    write: str
    has: str


HOLDERS = (
    *[Holder("?", "?", "y = ?")] * 4,
    Holder("[a |-> ?, b |-> 0]", "[y EXCEPT !.a = ?]", "y.a = ?"),
    Holder(r"[n \in 0..1 |-> ?]", "[y EXCEPT ![key % 2] = ?]", "y[key % 2] = ?"),
    Holder("<<?>>", "Append(y, ?)", "y[Len(y)] = ?"),
    Holder("{?}", r"y \cup {?}", r"? \in y"),
    Holder("(? :> 0)", "(? :> 1)", r"? \in DOMAIN y"),
)
FAR = (50, 64, 100, 127, 256, -50, -100, -129)


def _literal(number: int) -> str:
    return f"({number})" if number < 0 else str(number)


def widening(random: Random) -> Sample:
    pick, holder = random.choice, random.choice(HOLDERS)
    keys, steps, low = pick((3, 3, 4, 5)), pick((2, 3, 3, 4)), pick((0, 0, 1, -3))
    high = low + pick((2, 3, 5, 5, 9))
    # One value lies between those that the guess has seen, so it needs no widening, and a wider guess must keep it.
    values = [random.randint(low + 1, high - 1), *random.sample(FAR, pick((1, 1, 2, 3)))]
    if random.random() < 0.3:
        random.shuffle(values)
    rare = random.sample(range(keys), min(keys, len(values)))
    ends = f"(IF key % 2 = 0 THEN {_literal(low)} ELSE {_literal(high)})"
    start = pick((ends, ends, ends, _literal(low), "None"))
    branches = []
    for place, (key, value) in enumerate(zip(rare, values, strict=False)):
        when = min(place, steps - 1) if random.random() < 0.7 else random.randrange(steps)
        written = pick((_literal(value), f"(key + {_literal(value - key)})", f"(t + {_literal(value - when)})"))
        branches.append((rf"t = {when} /\ key = {key}", holder.write.replace("?", written)))
    if start != ends:
        branches.append((rf"t = 0 /\ key > {pick((0, 1))}", holder.write.replace("?", ends)))
    tick = rf"t < {steps} /\ t' = t + 1 /\ UNCHANGED key"
    if random.random() < 0.7:
        chosen = "".join(f"IF {guard} THEN {value} ELSE " for guard, value in branches)
        actions = {"A1": rf"{tick} /\ y' = {chosen}y"}
    else:
        either = r" \/ ".join(rf"({guard} /\ y' = {value})" for guard, value in branches)
        actions = {"A1": rf"{tick} /\ UNCHANGED y", "A2": rf"{tick} /\ ({either})"}

    def has() -> str:
        return holder.has.replace("?", _literal(pick((values[0], values[0], pick(values), pick(values) + 1))))

    initial = [rf"key \in 0..{keys - 1}", "t = 0", f"y = {holder.start.replace('?', start)}"]
    is_live = random.random() < 0.15
    definitions = behaviour(initial, actions, ["WF_t(Next)"] * is_live)
    definitions["Inv1"] = rf"~(t = {pick((steps, steps, steps - 1))} /\ {has()})"
    if is_live:
        definitions["Prop"] = pick(("<>[]~(?)", "(?) ~> t = 0", "[][~(?)]_t")).replace("?", has())
    if random.random() < 0.1:
        definitions["Inside"] = rf"t < {steps} \/ key # {pick(rare)}"
    types = rf"key \in 0..{keys - 1} /\ t \in 0..{steps}"
    if random.random() < 0.9:
        definitions["TypeOK"] = types  # the compiler takes the hint, so that only `y` needs widening
    written = sample(("key", "t", "y"), definitions, deadlock=random.random() < 0.1)
    return replace(written, candidates=(rf"{types} /\ Inv1",), widens=True)
