"""Models whose constants are left open, and values for those constants.

Most properties are true only if some sets do not overlap or lack some value, which the ASSUMEs may or may not say.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from random import Random

from campaign.language import Sample

PROPERTIES = ("P1", "P2", "P3", "P4")

_OF_MODEL_VALUES = ("{}", "{a}", "{a}", "{a, b}", "{a, b}", "{b}", "{b, c}", "{c}", "{Nil}", "{a, Nil}")
_OF_OTHERS = ("{1}", "{1, 2}", '{"none"}')
_OF_SETS = ("{{}}", "{{a}}", "{{a, b}}", "{{a}, {b}}", "{{a}, {a, b}}", "{{1}}")
BEYOND_MODEL_VALUES = (*_OF_OTHERS, *_OF_SETS)
VALUES: Mapping[str, Sequence[str]] = {
    **dict.fromkeys("ABC", (*_OF_MODEL_VALUES, *_OF_OTHERS)),
    "Q": ("{}", *_OF_SETS, "{a}"),
    "N": ("-1", "0", "1", "2", "3"),
}

# `<kind>` is drawn from that entry, and `<Kind>` is the one draw that the whole model shares.
_GRAMMAR = {
    "none": ("Nil", "Nil", '"none"', "0"),
    "second": ("B", "B", "C", "Fixed", r"(A \cup B)", r"(B \ A)"),
    "assumption": (
        r"<None> \notin A",
        r"<None> \notin A \cup B",
        r"Boss \in A",
        r"Boss \notin <open>",
        r"A \cap B = {}",
        r"A \cap Fixed = {}",
        r"\A x \in A : x \notin B",
        r"A \cap B # {}",
        r"Cardinality(A \cap B) >= 1",
        r"IsFiniteSet(<open>)",
        r"B \subseteq A",
        r"C \subseteq A /\ C \subseteq B",
        r"B \subseteq 1..2",
        r"<open> # {}",
        r"Q \subseteq SUBSET A",
        r"\A q \in Q : q \subseteq A /\ Cardinality(q) > 0",
        r"Q \subseteq SUBSET A /\ \A p, q \in Q : p \cap q # {}",
        r"N \in Nat",
        "N > 0",
        r"N > 0 \/ A \cap B = {}",
    ),
    "open": ("A", "B", "C"),
    "action": (
        r"\E x \in A : left' = left \cup {x}",
        r"\E x \in A : (left = {} \/ x = <value>) /\ left' = left \cup {x}",
        r"\E x \in A : x \notin right /\ left' = left \cup {x}",
        r"\E x \in <Second> : right' = right \cup {x}",
        r"right' \in SUBSET <Second>",
        r"\E x \in A : who = <None> /\ who' = x /\ left' = left \cup {x}",
        r"who' = <None> /\ left' = {}",
        r"left \in Q /\ count < 2 /\ count' = count + 1",
        r"<test> /\ count < 2 /\ count' = count + 1",
        r"count < N /\ count' = count + 1",
        r"\E x \in A : seen' = [seen EXCEPT ![x] = TRUE]",
        r"seen' = [seen EXCEPT ![<value>] = TRUE]",
    ),
    "value": ("Nil", "Boss", "<None>", "1"),
    "set": ("left", "right", "left", "right", "A", "B", "C", "Fixed", "{<value>}", r"{x \in A : seen[x]}"),
    "test": (
        r"<set> \cap <set> # {}",
        r"<value> \in <set>",
        r"<set> \in Q",
        r"(\E q \in Q : q \subseteq left)",
        r"ENABLED (\E y \in <set> : who' = y /\ y = <value>)",
        r"who \in <set>",
    ),
    "property": (
        "~(<test>)",
        "~(<test>)",
        r"left \cap right = {}",
        r"\A y, z \in <set> : y = z",
        r"<set> \subseteq <set> \cup <set>",
        r"left \cap right \subseteq <set>",
        r"who = <None> => left = {}",
        r"\A y \in left : y # <value>",
        r"\A y \in left : seen[y] # 0",
        r"<value> \in A => ~seen[<value>]",
        "count # <value>",
        "count = 0",
        r"count <= N \/ count <= 2",
        "count <= N",
        "count % N < 3",
    ),
}
_TYPES = {
    "left": (r"left \subseteq A", "{}"),
    "right": (r"right \subseteq <Second>", "{}"),
    "who": (r"who \in A \cup {<None>}", "<None>"),
    "count": (r"count \in Nat", "0"),
    "seen": (r"seen \in [A -> BOOLEAN]", r"[x \in A |-> FALSE]"),
}


def model(random: Random) -> Sample:
    shared = {"None": random.choice(_GRAMMAR["none"]), "Second": random.choice(_GRAMMAR["second"])}
    names = iter(range(1000))

    def drawn(text: str) -> str:
        def part(found: re.Match[str]) -> str:
            return shared.get(found[1]) or drawn(random.choice(_GRAMMAR[found[1]]))

        bound = f"x{next(names)}"  # TLA+ forbids a name that hides another
        return re.sub(r"<(\w+)>", part, re.sub(r"\bx\b", bound, text))

    assumptions = [drawn("<assumption>") for _ in range(random.randint(0, 4))]
    assumptions += [drawn(r"<None> \notin A")] * (random.random() < 0.5)
    actions = [drawn("<action>") for _ in range(random.randint(2, 4))]
    properties = [drawn("<property>") for _ in PROPERTIES]
    variables = [name for name in _TYPES if name in ("left", *re.findall(r"\w+", " ".join([*actions, *properties])))]

    def whole(action: str) -> str:
        return (
            "("
            + " /\\ ".join([action, *(f"UNCHANGED {name}" for name in variables if f"{name}'" not in _steps(action))])
            + ")"
        )

    body = [
        *(f"ASSUME {each}" for each in assumptions),
        f"VARIABLES {', '.join(variables)}",
        "TypeOK == " + " /\\ ".join(drawn(_TYPES[name][0]) for name in variables),
        "Init == " + " /\\ ".join(f"{name} = {drawn(_TYPES[name][1])}" for name in variables),
        "Next == " + " \\/ ".join(map(whole, actions)),
        *(f"{name} == {text}" for name, text in zip(PROPERTIES, properties, strict=True)),
    ]
    left_open = tuple(name for name in VALUES if re.search(rf"\b(?<!\\){name}\b", " ".join(body)))
    head = [
        "---- MODULE Open ----",
        "EXTENDS Integers, FiniteSets",
        f"CONSTANTS Nil, Boss, Fixed, {', '.join(left_open)}",
    ]
    settings = ["Nil = Nil", f"Boss = {random.choice(('a', 'a', 'c', '1'))}", "Fixed = {b, d}"]
    settings += [f"{name} = {random.choice([each for each in VALUES[name] if each != '-1'])}" for name in left_open]
    config = ["CONSTANTS", *settings, "INIT Init", "NEXT Next", "CHECK_DEADLOCK FALSE", "INVARIANTS", *PROPERTIES]
    files = (("Open.tla", "\n".join([*head, *body, "====", ""])), ("Open.cfg", "\n".join([*config, ""])))
    return Sample(files, options=(("any", left_open),))


def _steps(action: str) -> str:
    """Without what is under ENABLED, which assigns nothing."""
    return re.sub(r"ENABLED \([^)]*\)", "", action)
