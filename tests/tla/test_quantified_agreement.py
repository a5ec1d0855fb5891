"""With the open constants and the state pinned, the quantified scripts must agree with the interpreter."""

import re
from collections import Counter
from functools import cache
from random import Random

import pytest
import z3

from tests.logic_helpers import script
from verifier.core.errors import EvaluationError, Unsupported
from verifier.tla.display import format_value
from verifier.tla.frontend import load_specification
from verifier.tla.interpreter import TlaMachine
from verifier.tla.quantified.encoding import OpenEncoding, primed
from verifier.tla.values import TRUE, ordered

EXPRESSIONS, ACTIONS = 30, 8  # for each size
SEED = 0

MODULE = r"""---- MODULE Pinned ----
EXTENDS Integers, TLC
CONSTANTS {constants}
{assumptions}
VARIABLES n, who, some, count, ring, mail, view, groups
Message == [kind : {{"ask"}}, from : S] \cup [kind : {{"stop", "go"}}] \cup [to : S, at : 0..N]
TypeOK == /\ n \in 0..N /\ who \in S \cup {{Nil}} /\ some \subseteq S /\ count \in [S -> 0..2]
          /\ ring \in [1..N -> BOOLEAN] /\ mail \subseteq Message /\ view \in [S -> SUBSET S]
          /\ groups \subseteq SUBSET S
Twice(F(_), a) == F(F(a))
Init == TypeOK
Next == {step}
====
"""
TYPES = {
    "n": "0..N",
    "who": r"S \cup {Nil}",
    "some": "SUBSET S",
    "count": "[S -> 0..2]",
    "ring": "[1..N -> BOOLEAN]",
    "mail": "SUBSET Message",
    "view": "[S -> SUBSET S]",
    "groups": "SUBSET SUBSET S",
}

# `<kind>` is an expression of that kind. `<kind x:other>` may also use the bound name `x`, of the other kind.
GRAMMAR = {
    "bool": r"""TRUE; FALSE; ring[1] | ~<bool>; <bool> /\ <bool>; <bool> \/ <bool>; <bool> => <bool>; <bool> <=> <bool>
        ; <int> < <int>; <int> >= <int>; <int> = <int>; <any> = <any>; <one> # <one>; <one> \in <set>; <int> \in <ints>
        ; <set> = <set>; <set> \subseteq <set>; <ints> = <ints>; <msg> \in <msgs>; <msgs> = <msgs>; ring[<int>]
        ; <msgs> \subseteq Message; <fun> = <fun>; <fun> \in [<set> -> <ints>]; <set> \in <sets>; <sets> = <sets>
        ; \A X \in <set> : <bool X:one>; \E X \in <set> : <bool X:one>; \E X \in <ints> : <bool X:int>
        ; \A X \in <msgs> : <bool X:msg>; \A X \in <sets> : <bool X:set>; <set> \in SUBSET <set>; <any> \in <msgs>
        ; \E X \in <set>, Y \in <ints> : <bool X:one Y:int>; \A <<X, Y>> \in <set> \X <ints> : <bool X:one Y:int>
        ; <msg>.kind = "ask"; ring = <<<bool>, <bool>>>; [ring EXCEPT ![<int>] = ~@] = ring; <any> \in <set>
        ; ENABLED (n' \in <ints> /\ n' > <int>); ENABLED <<\E X \in <set> : who' = X /\ <bool X:one>>>_who""",
    "int": r"""n; N; 0; 1; 2 | <int> + <int>; <int> - <int>; -<int>; 2 * <int>; <int> % <int>; <int> \div 2
        ; <fun>[<one>]; IF <bool> THEN <int> ELSE <int>; CASE <bool> -> <int> [] <bool> -> <int>; <msg>.at
        ; LET X == <int> IN <int X:int>; Twice(LAMBDA X : <int X:int>, <int>); <<<int>, <int>>>[<int>]
        ; CHOOSE X \in <ints> : <bool X:int>; [[a |-> <int>, b |-> <fun>] EXCEPT !.b[<one>] = @ + 1].b[<one>]""",
    "one": r"who; who; Nil | IF <bool> THEN <one> ELSE <one>; <msg>.from; CHOOSE X \in <set> : <bool X:one>",
    "set": r"""S; some; {} | <set> \cup <set>; <set> \cap <set>; <set> \ <set>; {<one>}; view[<one>]; DOMAIN <fun>
        ; {X \in <set> : <bool X:one>}; UNION <sets>; IF <bool> THEN <set> ELSE <set>; {<one X:msg> : X \in <msgs>}
        ; [view EXCEPT ![<one>] = @ \cup <set>][<one>]""",
    "ints": r"0..N; 1..n; {1, 2} | <int>..<int>; {<int X:one> : X \in <set>}; <ints> \ <ints>; DOMAIN ring; {<int>, n}",
    "sets": r"groups; {S} | {view[X] : X \in S}; <sets> \cup {<set>}; {X \in <sets> : <bool X:set>}",
    "fun": r"""count | [X \in <set> |-> <int X:one>]; [<fun> EXCEPT ![<one>] = @ + <int>]; <one> :> <int> @@ <fun>
        ; IF <bool> THEN <fun> ELSE <fun>""",
    "msg": r"""[kind |-> "go"]; [kind |-> "ask", from |-> who]; [to |-> who, at |-> n]
        | [kind |-> "ask", from |-> <one>]
        ; [to |-> <one>, at |-> <int>]; IF <bool> THEN <msg> ELSE <msg>; [<msg> EXCEPT !.kind = "stop"]""",
    "msgs": r"""mail; Message | <msgs> \cup {<msg>}; <msgs> \ <msgs>; {X \in <msgs> : <bool X:msg>}
        ; [to : <set>, at : <ints>]; [kind : {"ask"}, from : <set>]""",
    "any": r"""who; "Nil"; n | <one>; <int>; <set>; <msg>; <fun>; IF <bool> THEN <any> ELSE <any>""",
    "act": r"""n' = n /\ UNCHANGED <<some, count>> | <bool> /\ <act>; <act> \/ <act>; \E X \in <set> : <act X:one>
        ; IF <bool> THEN <act> ELSE <act>; n' \in <ints> /\ some' \subseteq <set> /\ count' = <fun>
        ; \E X \in SUBSET <set> : <act X:set>; n' = <int> /\ some' = <set> /\ count' \in [<set> -> {0, n'}]
        ; <act> /\ (n' > <int> \/ some' = <set>); <act> /\ \A X \in some' : <bool X:one> \/ <bool X:one>
        ; \E X \in <msgs> : <act X:msg>; [<act>]_<<n, some, count>>; <<<act>>>_some; \E X \in <sets> : <act X:set>""",
}


def generate(random, kind, depth, names=()):
    leaves, others = ([form.strip() for form in half.split(";")] for half in GRAMMAR[kind].split(" | ", 1))
    bound = [name for name, its_kind in names if its_kind == kind]
    if depth <= 0 or (kind not in ("bool", "act") and random.random() < 0.4):
        return f"({random.choice(bound if bound and random.random() < 0.8 else leaves)})"
    form = re.sub(r"(?<!\\)\b[XY]\b", lambda found: f"{found[0].lower()}{depth}", random.choice(others))

    def part(found):
        added = [tuple(each.split(":")) for each in found[2].split()]
        return generate(random, found[1], depth - 1, (*names, *added))

    return "(" + re.sub(r"<([a-z]+)((?: \w+:\w+)*)>", part, form) + ")"


def load(folder, size, step="UNCHANGED n"):
    """The same module twice: under the interpreter, and with every constant but Nil open."""
    members = [f"m{place}" for place in range(size)]
    assumptions = [r"Nil \notin S", *(rf"{member} \in S" for member in members)]
    assumptions += [r'"Nil" \notin S', r"\A x \in S : x \notin Int"]
    assumptions += [f"{one} # {other}" for one in members for other in members if one < other]
    assumptions += [rf"\A x \in S : x \in {{{', '.join(members)}}}", rf"N >= {size} /\ N <= {size}"]
    constants = ["S", "N", *members]
    path = folder / "Pinned.tla"
    assumed = "\n".join(f"ASSUME {each}" for each in assumptions)
    path.write_text(MODULE.format(constants=", ".join([*constants, "Nil"]), assumptions=assumed, step=step))
    settings = " ".join(f"{name} = {name}" for name in [*members, "Nil"])
    path.with_suffix(".cfg").write_text(f"CONSTANTS {settings} N = {size} S = {{{', '.join(members)}}}")
    opened = load_specification(path, open_constants=constants)
    return TlaMachine(load_specification(path)), opened, OpenEncoding(opened, [opened.expression("TypeOK")], constants)


def random_state(random, machine):
    @cache
    def members(text):
        return ordered(machine.evaluate(machine.specification.expression(text)))

    def member(text):
        if text.startswith("SUBSET "):
            return frozenset(each for each in members(text.removeprefix("SUBSET ")) if random.random() < 0.4)
        return random.choice(members(text))

    return tuple(map(member, TYPES.values()))


def pin(state):
    return "(" + r" /\ ".join(f"{name} = {format_value(value)}" for name, value in zip(TYPES, state, strict=True)) + ")"


def answer(claim):
    solver = z3.SimpleSolver()
    solver.set("rlimit", 1_000_000)
    solver.from_string(script(claim.denial))
    return solver.check()


@pytest.mark.parametrize("size", range(4))
def test_a_predicate_is_proved_only_if_the_interpreter_finds_it_true(tmp_path, size):
    random, seen = Random(4 * SEED + size), Counter()
    machine, opened, encoding = load(tmp_path, size)
    for _ in range(EXPRESSIONS):
        state, text = random_state(random, machine), generate(random, "bool", random.randint(1, 4))
        try:
            holds = machine.evaluate(machine.specification.expression(text), state) is TRUE
        except EvaluationError:
            holds = None
        given = [opened.expression(pin(state))]
        try:
            true, false = (encoding.query(given, opened.expression(sign + text)) for sign in ("", "~"))
        except Unsupported:
            seen["refused"] += 1
            continue
        if answer(true.defined) != z3.unsat:
            seen["undefined" if holds is None else "doubted"] += 1
            continue
        assert holds is not None, (text, pin(state))
        right, wrong = (true, false) if holds else (false, true)
        assert answer(wrong.truth) != z3.unsat, (text, pin(state))
        assert answer(right.truth) != z3.sat or "CHOOSE" in text, (text, pin(state))
        seen["decided"] += 1
    assert seen["refused"] + seen["doubted"] < EXPRESSIONS / 8 < seen["decided"]


@pytest.mark.parametrize("size", range(4))
def test_an_action_has_the_successors_that_the_interpreter_finds(tmp_path, size):
    random, compared = Random(4 * SEED + size), 0
    for _ in range(ACTIONS):
        text = generate(random, "act", random.randint(1, 3)) + r" /\ UNCHANGED <<who, ring, mail, view, groups>>"
        machine, opened, encoding = load(tmp_path, size, text)
        state = random_state(random, machine)
        try:
            successors = list(dict.fromkeys(pin(move.state) for move in machine.moves(state)))
        except EvaluationError:
            successors = None
        given = [opened.expression(pin(state)), encoding.next]
        try:
            query = encoding.query(given, primed(opened.expression(r" \/ ".join(successors or ["FALSE"]))))
        except Unsupported:
            continue
        if answer(query.defined) != z3.unsat:
            continue
        assert successors is not None, (text, pin(state))
        assert answer(query.truth) != z3.sat or "CHOOSE" in text, (text, pin(state))
        for successor in random.sample(successors, min(len(successors), 2)):
            never = encoding.query(given, primed(opened.expression(f"~{successor}")))
            assert answer(never.truth) != z3.unsat, (text, pin(state), successor)
        compared += 1
    assert compared > ACTIONS / 4
