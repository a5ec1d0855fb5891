---- MODULE Statistics ----
\* Fractions are counted in units of 1 / Unit.
EXTENDS Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC
LOCAL INSTANCE Folding
LOCAL INSTANCE Fractions
\* A decimal such as "0.05" or "5E-2".
LOCAL Significance(text) ==
    LET Letter(i) == SubSeq(text, i, i)
        Digit(i) == CHOOSE d \in 0..9 : ToString(d) = Letter(i)
        Number(places) == OverSet(LAMBDA i, sofar : 10 * sofar + Digit(i), 0, places)
        mark == FirstThat(LAMBDA i : SubSeq(text, i, i + 1) \in {"e-", "E-"}, 1, Len(text) - 1)
        last == IF mark = 0 THEN Len(text) ELSE mark - 1
        point == FirstThat(LAMBDA i : Letter(i) = ".", 1, last)
        scale == Number(last + 3..Len(text)) + (IF point = 0 THEN 0 ELSE last - point)
        share == (Number((1..last) \ {point}) * Unit) \div 10 ^ scale
    IN  CASE Assert(share \in 1..Unit \div 2, "the significance must be above 0 and at most 0.5") -> share
\* The counts are paired in the order of their keys, and the expected ones are scaled to the observed total.
LOCAL Statistic(expected, observed) ==
    LET keys == Listed(DOMAIN expected)
        others == Listed(DOMAIN observed)
        planned == Total(LAMBDA key : Copies(expected, key), DOMAIN expected)
        seen == Total(LAMBDA key : CASE observed[key] >= 0 -> observed[key], DOMAIN observed)
        Term(wanted, found) == (Unit * (found * planned - wanted * seen) * (found * planned - wanted * seen))
                               \div (wanted * seen * planned)
    IN  CASE Assert(Len(keys) > 1 /\ Len(keys) = Len(others), "both need the same number of counts, at least two") ->
            IF seen = 0 THEN 0 ELSE Total(LAMBDA i : Term(expected[keys[i]], observed[others[i]]), 1..Len(keys))
\* The sum of x^k / ((2 + odd) (4 + odd) ... (2k + odd)) from k = `first` on, as far as its terms matter.
LOCAL Series(x, odd, first) ==
    LET Added(k, sofar) ==
            <<(sofar[1] * x) \div (Unit * (2 * k + 2 + odd)), IF k < first THEN 0 ELSE sofar[2] + sofar[1]>>
    IN  OverSet(Added, <<Unit, 0>>, 0..2 * (x \div Unit) + 100)[2]
\* Whether the distribution function at x exceeds `level`. For odd degrees both are squared, which avoids a root.
LOCAL Exceeds(x, degrees, level) ==
    LET part == Series(x, degrees % 2, degrees \div 2)
        bound == Times(level, Series(x, 0, 0))
    IN  IF x > Unit * (2 * degrees + 500) THEN TRUE
        ELSE IF degrees % 2 = 0 THEN part > bound
        ELSE 2 * x * part * part > Pi * bound * bound
\* True unless Pearson's test rejects the expected counts.
ChiSquare(expected, observed, significance) ==
    LET level == Unit - Significance(significance)
    IN  CASE level > 0 -> ~Exceeds(Statistic(expected, observed), Cardinality(DOMAIN expected) - 1, level)
====
