---- MODULE Fractions ----
\* Not one of TLC's modules. It stands in for Java's floating point, with integers that count units of 1 / Unit.
LOCAL INSTANCE Integers
LOCAL INSTANCE Folding
Unit == 2 ^ 128
Pi == 1069028584064966747859680373161870783300
Times(a, b) == (a * b) \div Unit
LOCAL Signed(Change(_), a) == IF a < 0 THEN -Change(-a) ELSE Change(a)
Truncated(a) == Signed(LAMBDA size : size \div Unit, a)
\* The nearest number with 53 significant bits, or of two the even one, as a double has it.
LOCAL Rounded(size) ==
    LET Widened(k, step) == IF size >= step * 2 ^ (52 + 2 ^ (7 - k)) THEN step * 2 ^ (2 ^ (7 - k)) ELSE step
        grain == OverSet(Widened, 1, 0..7)
        whole == size \div grain
    IN  grain * (IF 2 * (size % grain) + (whole % 2) > grain THEN whole + 1 ELSE whole)
Double(a) == Signed(Rounded, a)
\* The Taylor series whose first term is angle^start, for an angle of less than a turn.
LOCAL Wave(angle, start) ==
    LET Following(term, power) == -(Times(term, Times(angle, angle)) \div (power * (power - 1)))
        Added(k, sofar) == <<Following(sofar[1], 2 * k + start), sofar[2] + sofar[1]>>
    IN  OverSet(Added, <<IF start = 0 THEN Unit ELSE angle, 0>>, 1..40)[2]
Cosine(angle) == Wave(angle % (2 * Pi), 0)
Sine(angle) == Wave(angle % (2 * Pi), 1)
====
