"""Open behaviours: a protocol with at most one slip, and random claims about its states and steps."""

from __future__ import annotations

import re
from random import Random

from campaign.grammar import Grammar
from campaign.language import Sample
from campaign.protocols import PROTOCOLS, Protocol

INVARIANT, BOUNDED = "Inv", "Bounded"
STATE_CLAIMS, STEP_CLAIMS = ("State1", "State2"), ("Step1", "Step2")
INTACT = r"\* Inv is inductive by construction."
SLIP_CHANCE, ACTION_CHANCE = 0.5, 0.8

_SLOT = re.compile(r"\$([^$?]*)(?:\?([^$]*))?\$")
_HEAD = r"""None == CHOOSE k : k \notin Node
First == CHOOSE k \in Node : TRUE
Short(T, most) == UNION {[1..size_ -> T] : size_ \in 0..most}
Items(s) == {s[i] : i \in DOMAIN s}
Kept(s) == SelectSeq(s, LAMBDA e : e > 1)
Prefix(s, t) == Len(s) <= Len(t) /\ $s = SubSeq(t, 1, Len(s)); \A i \in 1..Len(s) : s[i] = t[i]$
Top(T) == CHOOSE e \in T : $\A d \in T : d <= e; ~ \E d \in T : d > e$
Least(T) == CHOOSE e \in T : \A d \in T : e <= d
RECURSIVE Total(_), Added(_, _)
Total(s) == IF s = <<>> THEN 0 ELSE $Head(s) + Total(Tail(s)); Total(SubSeq(s, 1, Len(s) - 1)) + s[Len(s)]$
Added(f, T) == IF T = {} THEN 0 ELSE LET k == CHOOSE l \in T : TRUE IN f[k] + Added(f, T \ {k})
Sum(f, T) == $FoldSet(LAMBDA k, sum : f[k] + sum, 0, T); Added(f, T)$"""
# The leaves of a kind that the protocol has no state of.
_CONSTANT_LEAVES = {"int": "N", "set": "Node", "seq": "<<N>>", "fun": r"[x \in Node |-> 1]"}
_FORMS = {
    "bool": r"""<int> <= <int>; <int> <= <int>; <int> < <int>; <int> = <int>; <int> # <int>; <bool> => <bool>
        ; <set> \subseteq <set>; Prefix(<seq>, <seq>); \E x \in SUBSET <set> : Cardinality(x) >= <int>
        ; \E x \in SUBSET <set> : First \in x; \A x \in Items(<seq>) : x <= <int>; IsFiniteSet(<set>)
        ; \A x \in [Node -> 0..1] : x[First] <= <int>; (CHOOSE x \in <set> \cup {First} : TRUE) \in <set>""",
    "int": r"""Cardinality(<set>); Len(<seq>); Sum(<fun>, <set>); Total(<seq>); <int> + <int>; <fun>[First]
        ; Top(Items(<seq>) \cup {0}); Len(Kept(<seq>)); Head(Append(<seq>, 0))""",
    "set": r"""<set> \cup <set>; <set> \cap <set>; Node \ <set>; <set> \ {First}; {x \in <set> : <fun>[x] > 0}""",
    "seq": r"""Append(<seq>, <int>); <seq> \o <seq>; Tail(Append(<seq>, 0)); Kept(<seq>)""",
    "fun": r"""[<fun> EXCEPT ![First] = <int>]; [x \in Node |-> IF x \in <set> THEN 1 ELSE 0]""",
}
_MEASURES = {
    "int": ("{}",),
    "set": ("Cardinality({})",),
    "seq": ("Len({})", "Total({})", "Len(Kept({}))"),
    "fun": ("Sum({}, Node)", "Top({{{}[y] : y \\in Node}})"),
}
_CHANGES = ("{0}' >= {0}", "{0}' <= {0}", "{0}' <= {0} + 1", "{0}' >= {0} - 1", "{0}' <= {0} + N", "{0}' = {0}")


def model(random: Random) -> Sample:
    protocol, is_numbered = random.choice(PROTOCOLS), random.random() < 0.3
    constants = ("Size" if is_numbered else "S", "N", *["Quorum"] * protocol.has_quorums)
    actions = [each for each in protocol.actions if random.random() < ACTION_CHANCE] or [protocol.actions[0]]
    names = [f"Action{place}" for place in range(1, len(actions) + 1)]
    lines = [
        "---- MODULE Model ----",
        "EXTENDS Integers, Sequences, FiniteSets, FiniteSetsExt, TLC",
        f"CONSTANTS {', '.join(constants)}",
        f"VARIABLES {', '.join(protocol.bounds)}",
        r"ASSUME N \in Nat /\ " + (r"Size \in Nat /\ Size > 0" if is_numbered else r"IsFiniteSet(S) /\ S # {}"),
        "Node == " + ("1..Size" if is_numbered else "S"),
        f"vars == <<{', '.join(protocol.bounds)}>>",
        _HEAD,
        protocol.definitions,
        f"TypeOK == {protocol.types}",
        f"Init == {protocol.initial}",
        *(f"{name} == {_action(protocol, each)}" for name, each in zip(names, actions, strict=True)),
        "Next == " + r" \/ ".join(names),
        rf"{INVARIANT} == TypeOK /\ {protocol.invariant}",
        f"{BOUNDED} == " + r" /\ ".join(rf"{name} \in {bound}" for name, bound in protocol.bounds.items()),
        *_claims(protocol, random),
    ]
    text = _filled(re.sub(r"\n +", " ", "\n".join(lines)), random)
    return Sample((("Model.tla", text + "\n====\n"),), options=(("any", constants),))


def _action(protocol: Protocol, body: str) -> str:
    ranges = {"n": "Node", "m": "Node", "v": "0..N"}
    binders = "".join(rf"\E {name} \in {each} : " for name, each in ranges.items() if re.search(rf"\b{name}\b", body))
    unchanged = "".join(rf"UNCHANGED {name} /\ " for name in protocol.bounds if f"{name}'" not in body)
    return binders + unchanged + body


def _claims(protocol: Protocol, random: Random) -> list[str]:
    rules = {kind: f"{protocol.leaves.get(kind, leaf)} | {_FORMS[kind]}" for kind, leaf in _CONSTANT_LEAVES.items()}
    drawn = Grammar({**rules, "bool": f"N = 0; N > 1 | {_FORMS['bool']}"}, random).drawn

    def change() -> str:
        kind = random.choice(list(protocol.leaves))
        measure = random.choice(_MEASURES[kind]).format(drawn(kind, random.randint(0, 1)))
        return random.choice(_CHANGES).format(f"({measure})")

    states = [f"{name} == {drawn('bool', random.randint(1, 2))}" for name in STATE_CLAIMS]
    return [*states, *(f"{name}Body == {change()}\n{name} == [][{name}Body]_vars" for name in STEP_CLAIMS)]


def _filled(text: str, random: Random) -> str:
    """The text with its slots filled, and with `INTACT` at its end if none has a slip."""
    fallible = [slot.start() for slot in _SLOT.finditer(text) if slot[2]]
    slip = random.choice(fallible) if random.random() < SLIP_CHANCE else None
    filled = _SLOT.sub(lambda slot: random.choice(slot[2 if slot.start() == slip else 1].split(";")).strip(), text)
    return filled + (f"\n{INTACT}" if slip is None else "")
