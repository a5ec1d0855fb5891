---- MODULE Constraint ----
\* A state outside the constraint is checked, but not counted or left; no fair run stays inside.
\* expect: Inside violated, OneBeyond holds, Small violated, Absurd holds, deadlock holds
\* states: 3
EXTENDS Integers
VARIABLE x
Next == x' = x + 1
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
Bound == x <= 2
Inside == x < 3
OneBeyond == x <= 3
Small == [][x' < 3]_x
Absurd == <>(x < 0)
====
