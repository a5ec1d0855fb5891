---- MODULE ClashPastError ----
\* expect: Settles error, deadlock error
\* A comparison of different kinds is still undefined in the search that goes on past the first error.
VARIABLE x
Next == x = 0 /\ x' = FALSE
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
Settles == <>[](x = 0)
====
