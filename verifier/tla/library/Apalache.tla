---- MODULE Apalache ----
\* The operators that Apalache has built in. The loader gives `Guess` and `Gen` their meaning where they are used.
LOCAL INSTANCE Integers
LOCAL INSTANCE Folding
target := value == Primitive!EQ
Guess(set) == CHOOSE member \in set : TRUE
LOCAL GenOutsideInitAndNext == Refused
Gen(size) == LET value == GenOutsideInitAndNext IN value
\* Of several pairs with one key, any may count.
SetAsFun(pairs) == [key \in {pair[1] : pair \in pairs} |-> (CHOOSE pair \in pairs : pair[1] = key)[2]]
MkSeq(length, Item(_)) == [place \in 1..length |-> Item(place)]
FunAsSeq(function, length, capacity) == [place \in {each \in 1..capacity : each <= length} |-> function[place]]
ApaFoldSet(Combine(_, _), start, set) == OverSet(LAMBDA member, sofar : Combine(sofar, member), start, set)
ApaFoldSeqLeft(Combine(_, _), start, seq) == OverSeq(Combine, start, seq)
Repeat(Step(_, _), times, start) == OverSet(LAMBDA round, sofar : Step(sofar, round), start, 1..times)
\* Hints to Apalache's encoding, which change no value.
Skolem(formula) == formula
Expand(set) == set
ConstCardinality(formula) == formula
====
