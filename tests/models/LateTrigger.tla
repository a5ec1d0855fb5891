---- MODULE LateTrigger ----
\* expect: Answered violated, Settles violated, Returns holds, deadlock holds
\* The only loop has 8 steps, and an automaton enters its own loop only in the second lap.
EXTENDS Naturals
VARIABLE hand
Turn == hand' = (hand + 1) % 8
Spec == hand = 0 /\ [][Turn]_hand /\ WF_hand(Turn)
Answered == hand = 7 ~> hand = 8
Settles == [](hand = 6 => <>[](hand # 3))
Returns == hand = 7 ~> hand = 0
====
