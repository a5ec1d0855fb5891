---- MODULE SequencesExt ----
EXTENDS Naturals, Sequences, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, TLC
LOCAL INSTANCE Folding
ToSet(seq) == Range(seq)
ToBag(seq) == BagOfAll(LAMBDA i : seq[i], SetToBag(DOMAIN seq))
SetToSeq(set) == Listed(set)
SetToSortSeq(set, Before(_, _)) == SortSeq(SetToSeq(set), Before)
SetToSeqs(set) == Injection(1..Cardinality(set), set)
SetToAllKPermutations(set) == UNION {SetToSeqs(part) : part \in SUBSET set}
TupleOf(set, length) == [1..length -> set]
SeqOf(set, longest) == UNION {TupleOf(set, length) : length \in 0..longest}
BoundedSeq(set, longest) == SeqOf(set, longest)
Contains(seq, item) == \E i \in 1..Len(seq) : seq[i] = item
IsSorted(seq, Before(_, _)) == \A i \in 1..Len(seq) : \A later \in i + 1..Len(seq) : Before(seq[i], seq[later])
Reverse(seq) == [i \in 1..Len(seq) |-> seq[Len(seq) + 1 - i]]
Remove(seq, item) == SelectSeq(seq, LAMBDA other : other # item)
ReplaceAll(seq, old, new) == [i \in 1..Len(seq) |-> IF seq[i] = old THEN new ELSE seq[i]]
InsertAt(seq, i, item) == Append(SubSeq(seq, 1, i - 1), item) \o SubSeq(seq, i, Len(seq))
ReplaceAt(seq, i, item) == [seq EXCEPT ![i] = item]
RemoveAt(seq, i) == SubSeq(seq, 1, i - 1) \o SubSeq(seq, i + 1, Len(seq))
Cons(item, seq) == <<item>> \o seq
Snoc(item, seq) == Append(seq, item)
Front(seq) == SubSeq(seq, 1, Len(seq) - 1)
Last(seq) == seq[Len(seq)]
LOCAL IsWithin(seq, first, last) ==
    Assert(first > last \/ (1 <= first /\ last <= Len(seq)), "the range leaves the sequence")
SelectInSubSeq(seq, first, last, Fits(_)) ==
    CASE IsWithin(seq, first, last) -> FirstThat(LAMBDA i : Fits(seq[i]), first, last)
SelectLastInSubSeq(seq, first, last, Fits(_)) ==
    CASE IsWithin(seq, first, last) -> LastThat(LAMBDA i : Fits(seq[i]), first, last)
SelectInSeq(seq, Fits(_)) == FirstThat(LAMBDA i : Fits(seq[i]), 1, Len(seq))
SelectLastInSeq(seq, Fits(_)) == LastThat(LAMBDA i : Fits(seq[i]), 1, Len(seq))
RemoveFirstMatch(seq, Fits(_)) == LET i == SelectInSeq(seq, Fits) IN IF i = 0 THEN seq ELSE RemoveAt(seq, i)
RemoveFirst(seq, item) == RemoveFirstMatch(seq, LAMBDA other : other = item)
IsPrefix(part, seq) == SubSeq(seq, 1, IF Len(part) <= Len(seq) THEN Len(part) ELSE 0) = part
IsSuffix(part, seq) == Len(Reverse(part)) <= Len(Reverse(seq)) \* so that a string is undefined, as in TLC
                       /\ \A i \in 1..Len(part) : part[i] = seq[Len(seq) - Len(part) + i]
IsStrictPrefix(part, seq) == IsPrefix(part, seq) /\ Len(part) < Len(seq)
IsStrictSuffix(part, seq) == IsSuffix(part, seq) /\ Len(part) < Len(seq)
Prefixes(seq) == {SubSeq(seq, 1, last) : last \in 0..Len(seq)}
Suffixes(seq) == {SubSeq(seq, skipped + 1, Len(seq)) : skipped \in {0} \cup DOMAIN seq}
SubSeqs(seq) == UNION {Prefixes(SubSeq(seq, skipped + 1, Len(seq))) : skipped \in 0..Len(seq)}
CommonPrefixes(seqs) == {part \in UNION {Prefixes(seq) : seq \in seqs} : \A seq \in seqs : IsPrefix(part, seq)}
LongestCommonPrefix(seqs) ==
    LET shared == CommonPrefixes(seqs) IN CHOOSE part \in shared : \A other \in shared : Len(other) <= Len(part)
SeqMod(n, period) == IF n % period = 0 THEN period ELSE n % period
FoldLeft(Combine(_, _), start, seq) == OverSeq(Combine, start, seq)
FoldRight(Combine(_, _), seq, start) == OverSeq(LAMBDA sofar, item : Combine(item, sofar), start, Reverse(seq))
FoldLeftDomain(Combine(_, _), start, seq) == OverSeq(Combine, start, [place \in DOMAIN seq |-> place])
FoldRightDomain(Combine(_, _), seq, start) ==
    OverSet(LAMBDA back, sofar : Combine(Len(seq) + 1 - back, sofar), start, DOMAIN seq)
FoldSeq(Combine(_, _), start, seq) == FoldFunction(Combine, start, seq)
FlattenSeq(seqs) == IF Len(seqs) = 0 THEN seqs ELSE OverSeq(\o, Head(seqs), Tail(seqs))
Zip(one, other) == [i \in 1..Min({Len(one), Len(other)}) |-> <<one[i], other[i]>>]
Interleave(one, other) ==
    CASE Len(one) = Len(other) ->
        IF Len(one) = 0 THEN <<one, other>>
        ELSE [i \in 1..2 * Len(one) |-> <<IF i % 2 = 1 THEN one[(i + 1) \div 2] ELSE other[i \div 2]>>]
AllSubSeqs(seq) == OverSeq(LAMBDA sofar, item : sofar \cup {Append(part, item) : part \in sofar}, {<<>>}, seq)
LOCAL Occurrences(part, seq) == {i \in 1..(Len(seq) + 1) - Len(part) : SubSeq(seq, i, (i + Len(part)) - 1) = part}
IndexFirstSubSeq(part, seq) == Min(Occurrences(part, seq))
ReplaceSubSeqAt(i, new, old, seq) == SubSeq(seq, 1, i - 1) \o new \o SubSeq(seq, i + Len(old), Len(seq))
ReplaceFirstSubSeq(new, old, seq) ==
    IF old = seq THEN new
    ELSE IF Occurrences(old, seq) = {} THEN seq ELSE ReplaceSubSeqAt(IndexFirstSubSeq(old, seq), new, old, seq)
ReplaceAllSubSeqs(new, old, seq) ==
    LET RECURSIVE From(_)
        From(i) ==
            CASE i > Len(seq) -> SubSeq(seq, 1, 0)
              [] Len(old) = 0 -> new \o SubSeq(seq, i, i) \o From(i + 1)
              [] i \in Occurrences(old, seq) -> new \o From(i + Len(old))
              [] OTHER -> SubSeq(seq, i, i) \o From(i + 1)
    IN  IF old = seq THEN new ELSE IF new = old THEN seq ELSE From(1)
====
