---- MODULE Deadlock ----
\* Two workers take two locks in opposite orders.
\* expect: Exclusive holds, Finishes violated, deadlock violated
\* states: 6
EXTENDS Integers
VARIABLE held
Take(w) == held[w] < 2 /\ held[3 - w] + held[w] < 2 /\ held' = [held EXCEPT ![w] = @ + 1]
Release(w) == held[w] = 2 /\ held' = [held EXCEPT ![w] = 0]
Next == \E w \in 1..2 : Take(w) \/ Release(w)
Spec == held = [w \in 1..2 |-> 0] /\ [][Next]_held /\ WF_held(Next)
Exclusive == held[1] + held[2] <= 2
Finishes == held[1] = 1 ~> held[1] = 2
====
