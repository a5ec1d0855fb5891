---- MODULE FiniteSetsExt ----
EXTENDS Integers, FiniteSets, Folds, Functions
LOCAL INSTANCE Folding
FoldSet(Combine(_, _), start, set) == Primitive!FOLD_SET
ReduceSet(Combine(_, _), set, start) == FoldSet(Combine, start, set)
SumSet(set) == FoldSet(+, 0, set)
ProductSet(set) == FoldSet(LAMBDA factor, sofar : factor * sofar, 1, set)
MapThenSumSet(Weight(_), set) == Total(Weight, set)
FlattenSet(sets) == UNION sets
SymDiff(one, other) == (one \cup other) \ (one \cap other)
Quantify(set, Counts(_)) == Cardinality({member \in set : Counts(member)})
kSubset(size, set) == {part \in SUBSET set : Cardinality(part) = size + 0}
Max(set) == CHOOSE top \in set : \A member \in set : member <= top
Min(set) == CHOOSE bottom \in set : \A member \in set : bottom <= member
Choices(sets) == OverSet(LAMBDA set, sofar : {some \cup {one} : some \in sofar, one \in set}, {{}}, sets)
ChooseUnique(set, Fits(_)) == CHOOSE only \in set : {member \in set : Fits(member)} = {only}
====
