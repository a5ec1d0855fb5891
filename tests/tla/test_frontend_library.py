"""The library modules compute the right values. TLC, with the Community modules, accepts the same facts."""

import pytest

from verifier.core.errors import EvaluationError
from verifier.tla.frontend import load_specification
from verifier.tla.interpreter import TlaMachine
from verifier.tla.values import TRUE

HEAD = r"""
EXTENDS Integers, Sequences, FiniteSets, TLC, Bags, BagsExt, Bitwise, Functions, Folds, FiniteSetsExt, SequencesExt
R == INSTANCE Relation
G == INSTANCE Graphs
D == INSTANCE DyadicRationals
C == INSTANCE Combinatorics
X == INSTANCE TLCExt
bag == (3 :> 2) @@ (5 :> 1)
seq == <<4, 7, 4, 1>>
next == [a, b \in 1..3 |-> b = a + 1]
tree == [node |-> 1..3, edge |-> {<<2, 1>>, <<3, 2>>}]
"""
FACTS = r"""
Permutations({1, 2}) = {<<1, 2>>, <<2, 1>>} /\ Cardinality(Permutations({"a", "b", "c"})) = 6
SortSeq(seq, <) = <<1, 4, 4, 7>> /\ SortSeq(seq, LAMBDA a, b : a >= b) = <<7, 4, 4, 1>>
SortSeq(<<21, 10, 20, 11>>, LAMBDA a, b : a \div 10 < b \div 10) = <<10, 11, 21, 20>>
IsABag(bag) /\ ~IsABag(3 :> 0) /\ BagCardinality(bag) = 3 /\ CopiesIn(4, bag) = 0
bag (+) bag = (3 :> 4) @@ (5 :> 2) /\ bag (-) SetToBag({3, 5, 6}) = 3 :> 1
BagUnion({bag, 3 :> 1}) = (3 :> 3) @@ (5 :> 1) /\ BagOfAll(LAMBDA n : n % 2, bag) = <<3>>
(3 :> 1) \sqsubseteq bag /\ ~((5 :> 2) \sqsubseteq bag) /\ Cardinality(SubBag(bag)) = 6
BagAdd(bag, 5)[5] = 2 /\ BagRemove(bag, 5) = 3 :> 2 /\ BagRemoveAll(bag, 3) = 5 :> 1
SumBag(bag) = 11 /\ ProductBag(bag) = 45
<<12 & 10, 12 | 10, 12 ^^ 10, Not(10), shiftR(12, 2)>> = <<8, 14, 6, 5, 3>>
Not(0) = 0 /\ Not(1) = 0 /\ Not(8) = 7
Range(seq) = {1, 4, 7} /\ Restrict(seq, {1}) = <<4>> /\ RestrictValues(seq, LAMBDA n : n > 5) = 2 :> 7
AntiFunction(<<2, 3, 1>>) = <<3, 1, 2>> /\ ~IsInjective(seq) /\ Cardinality(Surjection(1..3, 1..2)) = 6
FoldFunction(LAMBDA n, sofar : 10 * sofar + n, 0, seq) = 4741 /\ FoldFunctionOnSet(+, 0, seq, {2, 4}) = 8
FoldSet(LAMBDA n, sofar : 10 * sofar + n, 0, {2, 1, 3}) = 123 /\ ReduceSet(+, 1..3, 1) = 7
MapThenFoldSet(LAMBDA n, sofar : 10 * sofar + n, 0, LAMBDA n : n + 1, Min, 1..3) = 432
<<SumSet(1..4), ProductSet(1..4), Max(1..4), Min(1..4), Quantify(1..4, LAMBDA n : n > 1)>> = <<10, 24, 4, 1, 3>>
kSubset(2, 1..3) = {{1, 2}, {1, 3}, {2, 3}} /\ SymDiff(1..2, 2..3) = {1, 3}
Choices({{1, 2}, {2, 3}}) = {{2}, {1, 2}, {1, 3}, {2, 3}} /\ ChooseUnique(1..3, LAMBDA n : n > 2) = 3
SetToSeq({2, 1}) = <<1, 2>> /\ SetToSortSeq(1..3, >) = <<3, 2, 1>> /\ SetToSeqs({4, 5}) = {<<4, 5>>, <<5, 4>>}
Cardinality(BoundedSeq(1..2, 2)) = 7 /\ Cardinality(SetToAllKPermutations(1..2)) = 5
Reverse(seq) = <<1, 4, 7, 4>> /\ Remove(seq, 4) = <<7, 1>> /\ RemoveFirst(seq, 4) = <<7, 4, 1>>
InsertAt(seq, 2, 9) = <<4, 9, 7, 4, 1>> /\ RemoveAt(seq, 2) = <<4, 4, 1>> /\ ReplaceAll(seq, 4, 0) = <<0, 7, 0, 1>>
SelectInSeq(seq, LAMBDA n : n = 4) = 1 /\ SelectLastInSeq(seq, LAMBDA n : n = 4) = 3
SelectInSubSeq(seq, 2, 4, LAMBDA n : n = 4) = 3 /\ SelectLastInSubSeq(seq, 2, 4, LAMBDA n : n = 7) = 2
IsPrefix(<<4, 7>>, seq) /\ IsSuffix(<<4, 1>>, seq) /\ ~IsStrictPrefix(seq, seq) /\ ~IsPrefix(<<7>>, seq)
Suffixes(<<1, 2>>) = {<<>>, <<2>>, <<1, 2>>} /\ SubSeqs(<<1, 2>>) = {<<>>, <<1>>, <<2>>, <<1, 2>>}
LongestCommonPrefix({seq, <<4, 7, 0>>}) = <<4, 7>> /\ SeqMod(6, 3) = 3
FoldLeft(LAMBDA sofar, n : 10 * sofar + n, 0, seq) = 4741 /\ FoldRight(LAMBDA n, sofar : 10 * sofar + n, seq, 0) = 1474
FoldSeq(LAMBDA n, sofar : 10 * sofar + n, 0, seq) = 4741 /\ FlattenSeq(<<<<1>>, <<>>, <<2>>>>) = <<1, 2>>
Zip(<<1, 2>>, <<3>>) = <<<<1, 3>>>>
R!TransitiveClosure(next, 1..3) = [a, b \in 1..3 |-> a < b] /\ ~R!IsConnected(next, 1..3)
R!ReflexiveTransitiveClosure(next, 1..3) = [a, b \in 1..3 |-> a <= b] /\ R!IsAsymmetric(next, 1..3)
G!IsTreeWithRoot(tree, 1) /\ ~G!IsTreeWithRoot(tree, 3) /\ G!AreConnectedIn(3, 1, tree) /\ ~G!IsStronglyConnected(tree)
Cardinality(G!SimplePath(tree)) = 6 /\ Cardinality(G!DirectedSubgraph(tree)) = 13
Snoc(1, <<2>>) = <<2, 1>> /\ AllSubSeqs(<<1, 2, 1>>) = SubSeqs(<<1, 2, 1>>) \cup {<<1, 1>>}
FoldLeftDomain(LAMBDA sofar, i : 10 * sofar + i, 0, seq) = 1234
FoldRightDomain(LAMBDA i, sofar : 10 * sofar + i, seq, 0) = 4321
Interleave(<<1, 2>>, <<3, 4>>) = <<<<1>>, <<3>>, <<2>>, <<4>>>> /\ Interleave(<<>>, <<>>) = <<<<>>, <<>>>>
IndexFirstSubSeq(<<4, 1>>, seq) = 3 /\ IndexFirstSubSeq(<<>>, seq) = 1
ReplaceFirstSubSeq(<<0, 0>>, <<4>>, seq) = <<0, 0, 7, 4, 1>> /\ ReplaceFirstSubSeq(<<0>>, <<5>>, seq) = seq
ReplaceAllSubSeqs(<<0>>, <<1, 1>>, <<1, 1, 1>>) = <<0, 1>> /\ ReplaceAllSubSeqs(<<0>>, <<>>, <<1, 2>>) = <<0, 1, 0, 2>>
R!IsStrictlyTotallyOrderedUnder(<, 1..3) /\ R!IsTotallyOrderedUnder(<=, 1..3) /\ ~R!IsPartiallyOrderedUnder(<, 1..3)
R!IsPartiallyOrderedUnder(\subseteq, SUBSET {1, 2}) /\ ~R!IsTotallyOrderedUnder(\subseteq, SUBSET {1, 2})
D!Add(D!Half(D!One), D!Half(D!One)) = D!One /\ D!PrettyPrint(D!Add(D!Half(D!Half(D!One)), D!Half(D!One))) = "3/4"
D!IsDyadicRational([num |-> 3, den |-> 8]) /\ ~D!IsDyadicRational([num |-> 1, den |-> 6])
C!factorial[5] = 120 /\ C!choose(5, 2) = 10 /\ X!AssertEq(X!TLCNoOp(1), 1)
FoldBag(LAMBDA sofar, n : 10 * sofar + n, 0, bag) = 335 /\ MapThenFoldBag(+, 0, LAMBDA n : n + 1, Min, bag) = 14
~BagIn(3, 3 :> 0) /\ BagRemove(3 :> 0, 3) = 3 :> -1 /\ BagRemove((3 :> 0) @@ (5 :> 1), 5) = 3 :> 0
SortSeq(<<1, 2, 3>>, LAMBDA a, b : a = 3 /\ b = 1) = <<1, 2, 3>> /\ IsSorted(<<1, 1, 2>>, <=) /\ ~IsSorted(seq, <=)
SelectInSeq(<<1, 0>>, LAMBDA n : 1 \div n = 1) = 1 /\ SelectLastInSeq(<<0, 1>>, LAMBDA n : 1 \div n = 1) = 2
RemoveFirstMatch(<<1, 0>>, LAMBDA n : 1 \div n = 1) = <<0>> /\ ToBag(seq) = (4 :> 2) @@ (7 :> 1) @@ (1 :> 1)
<<(-6) & 7, (-6) | 1, (-6) ^^ (-1), Not(-6), shiftR(-1, 31), shiftR(5, 32)>> = <<2, -5, 5, 0, 1, 5>>
C!choose(2, 3) = 0 /\ D!Half(D!Zero) = D!Zero /\ D!Add(D!One, [num |-> -1, den |-> 1]) = D!Zero
FlattenSeq(<<"to", "p">>) = "top" /\ IsPrefix("to", "top") /\ LongestCommonPrefix({"top", "toe"}) = "to"
~G!IsTreeWithRoot(G!EmptyGraph, 1) /\ G!IsDag(tree) /\ G!HasCycle(G!GraphUnion(tree, G!Transpose(tree)))
<<G!Roots(tree), G!Leaves(tree), G!Ancestors(tree, 1), G!Descendants(tree, 2)>> = <<{3}, {1}, {2, 3}, {1}>>
""".strip().split("\n")
UNDEFINED = r"""
BagCardinality(3 :> 0)
bag (+) (3 :> 0)
FoldBag(+, 0, 3 :> 0)
SubBag(3 :> 0)
AntiFunction(<<1, 1>>)
IsStrictSuffix("pear", <<>>)
SelectInSubSeq(seq, 1, 5, LAMBDA n : TRUE)
Zip(2 :> 1, 2 :> 1)
""".strip().split("\n")


@pytest.mark.parametrize("fact", FACTS)
def test_fact(write_tla, fact):
    specification = load_specification(write_tla(HEAD))
    assert TlaMachine(specification).evaluate(specification.expression(fact)) is TRUE


@pytest.mark.parametrize("text", UNDEFINED)
def test_undefined(write_tla, text):
    specification = load_specification(write_tla(HEAD))
    with pytest.raises(EvaluationError):
        TlaMachine(specification).evaluate(specification.expression(text))


def test_a_community_module_brings_what_it_extends_and_gives_way_to_the_user(write_tla):
    specification = load_specification(write_tla("EXTENDS SequencesExt\nPrint(a, b) == a\nMax(set) == Len(<<set>>)"))
    assert TlaMachine(specification).evaluate(specification.expression("Print(1, 5) + Max({7})")) == 2
