---- MODULE Bitwise ----
LOCAL INSTANCE Integers
LOCAL INSTANCE Folding
LOCAL INSTANCE TLC
\* TLC's numbers have 32 bits, in two's complement. Anything else is an error here, never a wrong result.
LOCAL Fits(n) == Assert(-(2^31) <= n /\ n < 2^31, "bitwise operators take numbers from -2^31 to 2^31 - 1")
LOCAL Bit(n, place) == (n \div 2^place) % 2
LOCAL Shared(a, b) ==
    Total(LAMBDA place : IF Bit(a, place) = 1 /\ Bit(b, place) = 1 THEN 2^place ELSE 0, 0..30)
        - (IF a < 0 /\ b < 0 THEN 2^31 ELSE 0)
a & b == CASE Fits(a) /\ Fits(b) -> Shared(a, b)
a | b == (a + b) - (a & b)
a ^^ b == (a + b) - 2 * (a & b)
\* Only the bits up to the highest one are flipped.
Not(a) == CASE Fits(a) -> Total(LAMBDA place : IF 2^place <= a /\ Bit(a, place) = 0 THEN 2^place ELSE 0, 0..30)
\* As in Java, zeros come in from the left, and only five bits of `places` count.
shiftR(n, places) ==
    CASE Fits(n) -> IF places % 32 = 0 THEN n ELSE (IF n < 0 THEN n + 2^32 ELSE n) \div 2^(places % 32)
====
