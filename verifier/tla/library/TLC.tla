---- MODULE TLC ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE Folding
LOCAL INSTANCE Hosting
key :> value == Primitive!MAPS_TO
preferred @@ other == Primitive!MERGE
Assert(condition, message) == Primitive!ASSERT
ToString(value) == Primitive!TO_STRING
\* These two print when a run is shown, and never during a search.
Print(shown, value) == value
PrintT(shown) == TRUE
TLCEval(value) == value
Permutations(set) ==
    LET Extended(key, partials) ==
            UNION {{p @@ (key :> image) : image \in set \ {p[k] : k \in DOMAIN p}} : p \in partials}
    IN  OverSet(Extended, {<<>>}, set)
\* TLC's insertion sort, which also decides the result where `Before` is no total order.
SortSeq(seq, Before(_, _)) ==
    LET Insert(sorted, item) ==
            LET after == LastThat(LAMBDA i : ~Before(item, sorted[i]), 1, Len(sorted))
            IN  [i \in 1..Len(sorted) + 1 |->
                    IF i <= after THEN sorted[i] ELSE IF i = after + 1 THEN item ELSE sorted[i - 1]]
    IN  OverSeq(Insert, <<>>, seq)
TLCGet(register) == Host1("TLCGet", register)
TLCSet(register, value) == Host2("TLCSet", register, value)
RandomElement(set) == Host1("RandomElement", set)
JavaTime == Host0("JavaTime")
Any == Host0("Any")
====
