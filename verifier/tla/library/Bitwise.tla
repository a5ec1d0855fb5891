---- MODULE Bitwise ----
LOCAL INSTANCE Integers
LOCAL INSTANCE Folding
LOCAL INSTANCE TLC
\* TLC's numbers have 31 bits; anything else is an error here, never a wrong result.
LOCAL Fits(n) == Assert(0 <= n /\ n < 2^31, "bitwise operators take numbers from 0 to 2^31 - 1")
LOCAL Bit(n, place) == (n \div 2^place) % 2
LOCAL Shared(a, b) ==
    Total(LAMBDA place : IF Bit(a, place) = 1 /\ Bit(b, place) = 1 THEN 2^place ELSE 0, 0..30)
a & b == CASE Fits(a) /\ Fits(b) -> Shared(a, b)
a | b == (a + b) - (a & b)
a ^^ b == (a + b) - 2 * (a & b)
\* Only the bits up to the highest one are flipped.
Not(a) == CASE Fits(a) -> Total(LAMBDA place : IF 2^place <= a /\ Bit(a, place) = 0 THEN 2^place ELSE 0, 0..30)
shiftR(n, places) == n \div 2^places
====
