---- MODULE OwnNames ----
\* A module's own `deadlock` and `assumptions` are checked, as is an INVARIANT that is also a PROPERTY.
\* expect: deadlock violated, assumptions violated, Both violated
EXTENDS Integers
VARIABLE x
Spec == x = 0 /\ [][x' = (x + 1) % 3]_x
deadlock == x # 1
assumptions == x # 2
Both == x = 0
====
