---- MODULE UndefinedConstraint ----
\* expect: Before violated, Beyond error, Avoids error, deadlock error
\* A state whose constraint is undefined is checked, but no run goes on from it, not even by stuttering.
EXTENDS Naturals
VARIABLE x
Next == \/ x = 0 /\ x' = 1
        \/ x = 1 /\ x' = 2
Spec == x = 0 /\ [][Next]_x
Inside == x = 1 => <<>>[x]
Before == x # 1
Beyond == x # 2
Avoids == <>[](x = 0)
====
