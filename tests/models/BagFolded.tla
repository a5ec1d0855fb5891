\* FoldBag gives its operator the value so far, and then a member, once for each copy.
\* expect: Digits holds, NoPairOfTwos violated
\* states: 6
---- MODULE BagFolded ----
EXTENDS Naturals, Bags, BagsExt
VARIABLE purse
Init == purse = EmptyBag
Next == \E coin \in 1..2 : purse' = IF BagCardinality(purse) < 2 THEN BagAdd(purse, coin) ELSE EmptyBag
Spec == Init /\ [][Next]_purse
Number == FoldBag(LAMBDA sofar, coin : 10 * sofar + coin, 0, purse)
Digits == Number \in {0, 1, 2, 11, 12, 22} /\ (DOMAIN purse = 1..2 => Number = 12)
NoPairOfTwos == Number # 22
====
