\* FoldBag gives its operator the value so far, and then a member, once for each copy.
\* expect: Digits holds, NoPairOfTwos violated
\* states: 3
---- MODULE BagFolded ----
EXTENDS Naturals, Bags, BagsExt
VARIABLE turn
Init == turn = 0
Next == turn' = (turn + 1) % 3
Spec == Init /\ [][Next]_turn
Purse == CASE turn = 0 -> 1 :> 1 [] turn = 1 -> (1 :> 1) @@ (2 :> 1) [] OTHER -> 2 :> 2
Number == FoldBag(LAMBDA sofar, coin : 10 * sofar + coin, 0, Purse)
Digits == Number \in {1, 12, 22}
NoPairOfTwos == Number # 22
====
