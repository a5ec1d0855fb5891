---- MODULE TLC ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE Folding
key :> value == Primitive!MAPS_TO
preferred @@ other == Primitive!MERGE
Assert(condition, message) == Primitive!ASSERT
ToString(value) == Primitive!TO_STRING
Print(shown, value) == value
PrintT(shown) == TRUE
TLCEval(value) == value
Permutations(set) ==
    LET Extended(key, partials) ==
            UNION {{p @@ (key :> image) : image \in set \ {p[k] : k \in DOMAIN p}} : p \in partials}
    IN  OverSet(Extended, {<<>>}, set)
SortSeq(seq, Before(_, _)) ==
    LET Insert(sorted, item) ==
            SelectSeq(sorted, LAMBDA other : ~Before(item, other))
                \o <<item>> \o SelectSeq(sorted, LAMBDA other : Before(item, other))
    IN  OverSeq(Insert, <<>>, seq)
TLCGet(register) == Refused
TLCSet(register, value) == Refused
RandomElement(set) == Refused
JavaTime == Refused
Any == Refused
====
