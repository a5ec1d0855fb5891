---- MODULE Combinatorics ----
EXTENDS Naturals
LOCAL INSTANCE Folding
factorial[count \in Nat] == OverSet(LAMBDA factor, sofar : factor * sofar, 1, 1..count)
choose(count, taken) ==
    IF count \in 0..taken - 1 THEN 0 ELSE (factorial[count] \div factorial[taken]) \div factorial[count - taken]
====
