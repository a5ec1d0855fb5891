---- MODULE LassoBesideError ----
\* expect: Leaves violated, Returns error, Partly violated, Through error, deadlock error
\* A lasso of defined steps is a violation, if the property is defined all along it.
EXTENDS Naturals
VARIABLE x
Move == \/ x = 0 /\ x' \in {1, 2}
        \/ x = 1 /\ x' = 0
        \/ x = 2 /\ x' = 3
        \/ x = 3 /\ x' = 2
Crash == x = 1 /\ x' = <<>>[x]
Spec == x = 0 /\ [][Move \/ Crash]_x /\ WF_x(Move)
Leaves == <>(x = 3)
Returns == x = 1 ~> x = 0
UndefinedAt(n) == x = n /\ <<>>[x]
Partly == []<>(UndefinedAt(1) \/ x = 0)
Through == <>(UndefinedAt(1) \/ x = 3)
====
