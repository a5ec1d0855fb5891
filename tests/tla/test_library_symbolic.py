"""On arguments that vary from state to state, the compiler gives the library's operators the interpreter's values."""

from contextlib import suppress

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.errors import EvaluationError
from verifier.tla.display import format_value

MODEL = r"""
EXTENDS Integers, Sequences, FiniteSets, TLC, Bags, BagsExt, Bitwise, FiniteSetsExt, SequencesExt
R == INSTANCE Relation
G == INSTANCE Graphs
D == INSTANCE DyadicRationals
C == INSTANCE Combinatorics
VARIABLES s, q, n
Init == s \in SUBSET (1..2) /\ q \in {<<>>, <<2>>, <<1, 1>>, <<2, 1>>, <<2, 3, 2>>} /\ n \in 0..2
Next == UNCHANGED <<s, q, n>>
bag == [item \in ToSet(q) |-> Cardinality({i \in DOMAIN q : q[i] = item})]
graph == [node |-> 1..3, edge |-> {<<q[i - 1], q[i]>> : i \in 2..Len(q)} \cup (s \X {1})]
Digits(digit, sofar) == 4 * sofar + digit
"""
EXPRESSIONS = r"""
Permutations(s)
SortSeq(q, <)
<<bag (+) SetToBag(s), bag (-) SetToBag(s), SetToBag(s) \sqsubseteq bag, IsABag(bag), CopiesIn(n, bag)>>
<<BagCardinality(bag), BagUnion({bag, SetToBag(s)}), BagOfAll(LAMBDA item : item % 2, bag)>>
SubBag(bag)
<<BagAdd(bag, n), BagRemove(bag, n), BagRemoveAll(bag, n), SumBag(bag), ProductBag(bag)>>
<<n & Len(q), n | Len(q), n ^^ Len(q), Not(n), shiftR(Len(q), n)>>
<<RestrictValues(q, LAMBDA item : item \in s), IsInjective(q), AntiFunction(q), SumFunction(q)>>
Restrict(q, s)
<<Injection(s, 1..n), Surjection(s, 1..n), ExistsBijection(s, 1..n)>>
<<FoldSet(Digits, n, s), SumSet(s), ProductSet(s), FoldFunction(Digits, n, q)>>
MapThenFoldSet(Digits, n, LAMBDA item : item + 1, Max, s)
<<Max(s), Min(s \cup {n})>>
<<kSubset(n, s), SymDiff(s, ToSet(q)), Choices({s, {n}})>>
ChooseUnique(s, LAMBDA item : item > n)
<<SetToSeq(s), SetToSortSeq(s \cup {n}, >), SetToSeqs(s)>>
BoundedSeq(s, n)
<<Reverse(q), Remove(q, n), RemoveFirst(q, n), ReplaceAll(q, n, 0), Contains(q, n), Front(q), Zip(q, SetToSeq(s))>>
<<InsertAt(q, n, 0), RemoveAt(q, n), ReplaceAt(q, n, 0), Last(q)>>
<<SelectInSeq(q, LAMBDA item : item \in s), SelectLastInSeq(q, LAMBDA item : item \in s)>>
<<IsPrefix(<<n>>, q), IsStrictSuffix(SetToSeq(s), q), LongestCommonPrefix({q, <<n, 1>>})>>
<<SubSeqs(q), AllSubSeqs(q)>>
<<FoldLeft(Digits, n, q), FoldRight(Digits, q, n), FoldRightDomain(Digits, q, n), FlattenSeq(<<q, SetToSeq(s)>>)>>
Interleave(q, SetToSeq(s))
<<ReplaceFirstSubSeq(SetToSeq(s), <<n>>, q), ReplaceAllSubSeqs(SetToSeq(s), <<n>>, q)>>
<<R!IsTotallyOrderedUnder(LAMBDA a, b : a <= b + n, s), G!ConnectionsIn(graph), G!IsTreeWithRoot(graph, n)>>
D!Add([num |-> 1, den |-> 2 ^ n], D!Half([num |-> 1, den |-> 2 ^ Len(q)]))
C!choose(Len(q), n)
""".strip().split("\n")


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_values_agree(write_tla, text):
    model = api.load(write_tla(MODEL))
    machine, expr = model.machine(), model.specification.expression(text)
    states, values = list(machine.initial_states()), {}
    for state in states:
        with suppress(EvaluationError):
            values[state] = machine.evaluate(expr, state)
    assert len(set(values.values())) > 1
    rows = "{" + ", ".join(map(format_value, values.items())) + "}"
    agrees = rf"\A row \in {rows} : row[1] = <<s, q, n>> => row[2] = ({text})"
    defined = f"({text}) = ({text})"
    report = api.check(model, [agrees, defined], engine="bdd", limits=api.Limits(timeout=AMPLE))
    wanted = ["holds", "holds" if len(values) == len(states) else "error"]
    assert [result.verdict.value for result in report.results] == wanted
