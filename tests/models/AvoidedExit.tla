---- MODULE AvoidedExit ----
\* A fair run may keep away from the one state of a component that enables a strongly fair action.
\* expect: Leaves violated, LeavesIfOffered holds
\* states: 4
EXTENDS Integers
VARIABLE x
Roam == x < 3 /\ x' \in 0..2 \ {x}
Exit == x = 0 /\ x' = 3
Spec == x = 0 /\ [][Roam \/ Exit]_x /\ WF_x(Roam) /\ SF_x(Exit)
Leaves == <>(x = 3)
LeavesIfOffered == []<>(x = 0) => <>(x = 3)
====
