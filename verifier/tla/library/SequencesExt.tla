---- MODULE SequencesExt ----
EXTENDS Folds, Functions
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE FiniteSetsExt
LOCAL INSTANCE Folding
LOCAL INSTANCE TLC
ToSet(seq) == Range(seq)
SetToSeq(set) == OverSet(LAMBDA member, sofar : Append(sofar, member), <<>>, set)
SetToSortSeq(set, Before(_, _)) == SortSeq(SetToSeq(set), Before)
SetToSeqs(set) == Injection(1..Cardinality(set), set)
SetToAllKPermutations(set) == UNION {SetToSeqs(part) : part \in SUBSET set}
TupleOf(set, length) == [1..length -> set]
SeqOf(set, longest) == UNION {TupleOf(set, length) : length \in 0..longest}
BoundedSeq(set, longest) == SeqOf(set, longest)
Contains(seq, item) == item \in Range(seq)
Reverse(seq) == [i \in 1..Len(seq) |-> seq[Len(seq) + 1 - i]]
Remove(seq, item) == SelectSeq(seq, LAMBDA other : other # item)
ReplaceAll(seq, old, new) == [i \in 1..Len(seq) |-> IF seq[i] = old THEN new ELSE seq[i]]
InsertAt(seq, i, item) == Append(SubSeq(seq, 1, i - 1), item) \o SubSeq(seq, i, Len(seq))
ReplaceAt(seq, i, item) == [seq EXCEPT ![i] = item]
RemoveAt(seq, i) == SubSeq(seq, 1, i - 1) \o SubSeq(seq, i + 1, Len(seq))
Cons(item, seq) == <<item>> \o seq
Front(seq) == SubSeq(seq, 1, Len(seq) - 1)
Last(seq) == seq[Len(seq)]
SelectInSubSeq(seq, first, last, Fits(_)) ==
    LET places == {i \in first..last : Fits(seq[i])} IN IF places = {} THEN 0 ELSE Min(places)
SelectLastInSubSeq(seq, first, last, Fits(_)) == Max({0} \cup {i \in first..last : Fits(seq[i])})
SelectInSeq(seq, Fits(_)) == SelectInSubSeq(seq, 1, Len(seq), Fits)
SelectLastInSeq(seq, Fits(_)) == SelectLastInSubSeq(seq, 1, Len(seq), Fits)
RemoveFirstMatch(seq, Fits(_)) == LET i == SelectInSeq(seq, Fits) IN IF i = 0 THEN seq ELSE RemoveAt(seq, i)
RemoveFirst(seq, item) == RemoveFirstMatch(seq, LAMBDA other : other = item)
IsPrefix(part, seq) == Len(part) <= Len(seq) /\ \A i \in 1..Len(part) : part[i] = seq[i]
IsSuffix(part, seq) == Len(part) <= Len(seq) /\ \A i \in 1..Len(part) : part[i] = seq[Len(seq) - Len(part) + i]
IsStrictPrefix(part, seq) == Len(part) < Len(seq) /\ IsPrefix(part, seq)
IsStrictSuffix(part, seq) == Len(part) < Len(seq) /\ IsSuffix(part, seq)
Prefixes(seq) == {SubSeq(seq, 1, last) : last \in 0..Len(seq)}
Suffixes(seq) == {SubSeq(seq, skipped + 1, Len(seq)) : skipped \in 0..Len(seq)}
SubSeqs(seq) == UNION {Prefixes(rest) : rest \in Suffixes(seq)}
CommonPrefixes(seqs) == {part \in UNION {Prefixes(seq) : seq \in seqs} : \A seq \in seqs : IsPrefix(part, seq)}
LongestCommonPrefix(seqs) ==
    LET shared == CommonPrefixes(seqs) IN CHOOSE part \in shared : \A other \in shared : Len(other) <= Len(part)
SeqMod(n, period) == IF n % period = 0 THEN period ELSE n % period
FoldLeft(Combine(_, _), start, seq) == OverSeq(Combine, start, seq)
FoldRight(Combine(_, _), seq, start) == OverSeq(LAMBDA sofar, item : Combine(item, sofar), start, Reverse(seq))
FoldSeq(Combine(_, _), start, seq) == FoldFunction(Combine, start, seq)
FlattenSeq(seqs) == OverSeq(LAMBDA sofar, seq : sofar \o seq, <<>>, seqs)
Zip(one, other) == [i \in DOMAIN one \cap DOMAIN other |-> <<one[i], other[i]>>]
====
