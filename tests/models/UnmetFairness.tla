---- MODULE UnmetFairness ----
\* expect: NeverTwo holds, NeverOne violated, deadlock holds
\* As in TLC, a prefix is no counterexample if no fair behaviour starts with it: from 2, Escape is enabled but no step.
EXTENDS Naturals
VARIABLE x
Next == \/ x = 0 /\ x' \in {1, 2}
        \/ x > 0 /\ UNCHANGED x
Escape == x = 2 /\ x' = 3
Spec == x = 0 /\ [][Next]_x /\ WF_x(Escape)
NeverTwo == ~<>(x = 2)
NeverOne == ~<>(x = 1)
====
