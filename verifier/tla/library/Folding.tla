---- MODULE Folding ----
\* The folds that the other library modules are built on.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
OverSet(Combine(_, _), start, set) == Primitive!FOLD_SET
\* Members come in ascending order, so folding over the indices goes from left to right.
OverSeq(Combine(_, _), start, seq) == OverSet(LAMBDA i, sofar : Combine(sofar, seq[i]), start, 1..Len(seq))
Total(Weight(_), set) == OverSet(LAMBDA member, sofar : sofar + Weight(member), 0, set)
====
