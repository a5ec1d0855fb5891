"""Statements about sequences, counts, sums, subsets, choice and recursion: each proof against instances."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from random import Random

from campaign.grammar import Grammar
from campaign.language import Case, Fault, Sample, Suite
from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.limits import Limits, Undecided
from verifier.core.results import Verdict
from verifier.parametric.discharging import PLAIN
from verifier.parametric.model import OpenModel
from verifier.parametric.theorems.statements import Statement
from verifier.tla.frontend.theorems import Theorems
from verifier.tla.interpreter import TlaMachine
from verifier.tla.values import TRUE

STATEMENTS, INSTANCES = 6, 12
PROOF_SECONDS = 0.3
INFINITE_CHANCE = 0.05

_HEAD = r"""---- MODULE Model ----
EXTENDS Integers, Sequences, FiniteSets, FiniteSetsExt
CONSTANTS S, A, B, X, N, W, P, Q
ASSUME IsFiniteSet(S) /\ A \subseteq S /\ B \subseteq S /\ X \in S /\ N \in Nat
ASSUME W \in [S -> Nat] /\ P \in Seq(Nat) /\ Q \in Seq(Nat)
Weight(f, T) == FoldSet(LAMBDA m, sum : f[m] + sum, 0, T)
Top(T) == CHOOSE m \in T : \A k \in T : k <= m
Final(s) == s[Len(s)]
Bigger(a, b) == IF a > b THEN a ELSE b
Lowest(T, k) == FoldSet(LAMBDA m, low : IF m # 1 /\ m <= low THEN m ELSE low, k, T)
RECURSIVE Total(_), Steps(_), Peak(_), Highest(_)
Peak(s) == IF s = <<>> THEN 1 ELSE Bigger(Head(s), Peak(Tail(s)))
Highest(T) == IF T = {} THEN 1 ELSE LET m == CHOOSE m \in T : TRUE IN Bigger(Highest(T \ {m}), m)
Total(s) == IF s = <<>> THEN 0 ELSE Head(s) + Total(Tail(s))
Steps(k) == IF k <= 0 THEN 1 ELSE 2 * Steps(k - 1)
"""
_GRAMMAR = {
    "bool": r"""N = 0; A = {}; X \in A; P = <<>> | <int> <= <int>; <int> <= <int>; <int> < <int>; <int> = <int>
        ; <int> # <int>; <bool> => <bool>; <int> + <int> > Cardinality(S) => <set> \cap <set> # {}; <seq> = <seq>
        ; \E x \in SUBSET <set> : Cardinality(x) >= <int>; \E x \in SUBSET <set> : <set> \subseteq x
        ; \E x \in SUBSET <set> : x \cap <set> = {} /\ X \in x; <seq> \in Seq(0..N); IsFiniteSet(<ints>)
        ; \A x \in DOMAIN P : P[x] <= <int>; \A x \in 1..Len(Kept) : Kept[x] > <int>; <pick> \in <set>
        ; LET x == <set> IN Cardinality(x \cup {X}) > Cardinality(x \cap <set>)
        ; <extreme> <= <int>; <extreme> \in <ints>; \A x \in <ints> : <extreme> <= x
        ; LET x == <int> IN Final(Append(Append(<seq>, x), <int>)) <= x""",
    "int": r"""0; 1; N; Len(P); Cardinality(A); Cardinality(S); Steps(N); Len(Kept) | Cardinality(<set>); Len(<seq>)
        ; Cardinality(<set>); Weight(<fun>, <set>); <int> + <int>; Total(<seq>); Steps(<int>); Top(<ints> \cup {0})
        ; Cardinality(<ints>); <fun>[<pick>]; Head(Append(<seq>, N)); <extreme>; <extreme>""",
    "extreme": r"""Peak(P); Highest(1..N) | Peak(<seq>); Highest(<ints>); Lowest(<ints>, <int>)""",
    "set": r"""S; A; B | <set> \cup <set>; <set> \cap <set>; <set> \ <set>; <set> \cup {X}; <set> \ {X}
        ; {x \in <set> : W[x] > <int>}""",
    "ints": r"""1..N; DOMAIN P | {W[x] : x \in <set>}; {x \in DOMAIN P : P[x] > <int>}; <int>..<int>""",
    "infinite": r"""Nat; Int \ (1..N) | <ints> \cup <infinite>; <infinite> \ <ints>; {x \in Int : x = N \/ x > <int>}
        ; {x \in Int : x \in <ints> \/ x < 0}; {x + 1 : x \in <infinite>}""",
    "seq": r"""P; Q; Kept | Append(<seq>, <int>); <seq> \o <seq>; Tail(Append(<seq>, 0))
        ; SelectSeq(<seq>, LAMBDA x : x > <int>); SubSeq(Append(<seq>, 1), 1, 1)""",
    "fun": r"""W | [<fun> EXCEPT ![X] = @ + <int>]; [x \in S |-> <int>]""",
    "pick": r"""X | CHOOSE x \in <set> \cup {X} : TRUE; CHOOSE x \in S : x \in <set> \cup {X}""",
}


def model(random: Random) -> Sample:
    drawn = Grammar(_GRAMMAR, random).drawn

    def statement() -> str:
        if random.random() < INFINITE_CHANCE:  # it is known to be false, which the interpreter cannot tell
            return f"IsFiniteSet({drawn('infinite', 2)})"
        return drawn("bool", random.randint(1, 3))

    lines = [f"THEOREM T{place} == {statement()}" for place in range(STATEMENTS)]
    kept = "Kept == SelectSeq(P, LAMBDA m : m > 1)"
    return Sample((("Model.tla", "\n".join([_HEAD + kept, *lines, "===="])),))


def _values(random: Random) -> dict[str, str]:
    members = [f"m{place}" for place in range(random.randint(1, 3))]

    def some() -> str:
        return "{" + ", ".join(each for each in members if random.random() < 0.5) + "}"

    def numbers() -> str:
        return "<<" + ", ".join(str(random.randrange(4)) for _ in range(random.randrange(4))) + ">>"

    weights = " @@ ".join(f"{each} :> {random.randrange(3)}" for each in members)
    values = {"S": "{" + ", ".join(members) + "}", "A": some(), "B": some(), "X": random.choice(members)}
    return values | {"N": str(random.randrange(4)), "W": weights, "P": numbers(), "Q": numbers()}


def examine(case: Case) -> Iterator[str]:
    theorems, random = Theorems(case.path, (), {}), Random(case.number)
    opened = OpenModel(partial(theorems.load, ""), theorems.open_constants)
    drawn = [_values(random) for _ in range(INSTANCES)]
    machines = [TlaMachine(theorems.load("", (), values)) for values in drawn]
    for name in opened.specification.properties:
        against = [values for values, machine in zip(drawn, machines, strict=True) if not _is_true(machine, name)]
        is_proved = False
        with suppress(Undecided, Unsupported):
            result = Statement(opened, name, ()).decided(Limits().budget(), PLAIN, PROOF_SECONDS)
            is_proved = result.verdict is Verdict.HOLDS
        if not against:
            case.count("proof", is_proved)
        elif is_proved:
            yield f"{name} is proved for every value, and the interpreter does not find it true with {against[0]}"
        case.tally["refuted" if against else "unrefuted"] += 1


def _is_true(machine: TlaMachine, name: str) -> bool:
    with suppress(EvaluationError, Unsupported):
        return machine.evaluate(machine.specification.expression(name)) is TRUE
    return False


SUITE = Suite(model, examine, models=300, floors={"proof": 0.4})

_AXIOMS = "logic/axioms/"
FAULTS = (
    Fault(
        "all fits a CHOOSE if anything does",
        _AXIOMS + "choice.py",
        "yield implies(exists(point, fits), is_met)",
        "yield implies(exists(point, fits), forall(point, fits))",
    ),
    Fault(
        "a union is finite if one part is",
        _AXIOMS + "finiteness.py",
        "return and_(*(finite(variables, part, conditions) for",
        "return or_(*(finite(variables, part, conditions) for",
    ),
    Fault(
        "a recursive call is at the same point",
        _AXIOMS + "recursion.py",
        "application.head(*arguments, other), arbitrary)",
        "application.head(*arguments, at), arbitrary)",
    ),
    Fault(
        "a selection leaves something out",
        _AXIOMS + "selection.py",
        "yield between(ZERO, count, greatest(ZERO, length))",
        "yield less(count, greatest(ONE, length))",
    ),
    Fault(
        "the set of a formula is empty",
        _AXIOMS + "subsets.py",
        "yield forall(point, equals(has, self",
        "yield forall(point, not_(has))\n        yield forall(point, equals(has, self",
    ),
    Fault(
        "a changed point is counted twice",
        _AXIOMS + "sums.py",
        "conditions), minus(there, instead))",
        "conditions), there)",
    ),
    Fault(
        "a range has no other condition",
        _AXIOMS + "supports.py",
        "            rest.append(part)\n",
        "            rest.append(TRUE)\n",
    ),
    Fault(
        "a maximum is one of the members",
        "tla/quantified/folds.py",
        "or_(equals(number, start), algebra.some(",
        "or_(algebra.some(",
    ),
    Fault(
        "an appended item comes one place late",
        "tla/quantified/sequences.py",
        "last = plus(end, ONE)",
        "last = plus(end, ONE, ONE)",
    ),
)
