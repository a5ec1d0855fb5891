---- MODULE EqualToItself ----
\* A set that is only described equals itself where it is defined. A string's bounds must be numbers.
\* expect: Plain error, Nested error, Cut error, deadlock holds
EXTENDS Integers, FiniteSets, Sequences
VARIABLE n
Init == n = 1
Next == n' = 1 - n
Halves == {part \in SUBSET (IF n = 1 THEN {1, 2} ELSE {1}) : Cardinality(part) = 2 \div n}
Plain == LET same == Halves IN same = same
Nested == LET same == Halves IN <<n, same>> = <<n, same>>
Cut == SubSeq("ab", IF n = 1 THEN 1 ELSE <<1>>, 1) = "a"
====
