---- MODULE DyadicRationals ----
\* A number is a record of `num` and `den`, in lowest terms, where `den` is a power of two.
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC
LOCAL IsPowerOfTwo(n) == \E k \in 0..62 : n = 2^k
LOCAL Lowest(top, bottom) ==
    LET shared == CHOOSE power \in {2^k : k \in 0..62} : top % (2 * power) # 0 \/ bottom % (2 * power) # 0
    IN  CASE IsPowerOfTwo(bottom) -> [num |-> top \div shared, den |-> bottom \div shared]
Zero == [num |-> 0, den |-> 1]
One == [num |-> 1, den |-> 1]
IsDyadicRational(number) == number.den > 0 /\ IsPowerOfTwo(number.den)
Add(one, other) ==
    IF one = Zero THEN other ELSE Lowest(one.num * other.den + other.num * one.den, one.den * other.den)
Half(number) == Lowest(number.num, 2 * number.den)
PrettyPrint(number) ==
    IF number \in {Zero, One} THEN ToString(number.num) ELSE ToString(number.num) \o "/" \o ToString(number.den)
====
