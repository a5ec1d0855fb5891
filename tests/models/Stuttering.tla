---- MODULE Stuttering ----
\* Without fairness a run may stop anywhere, and that is no deadlock.
\* expect: Moves violated, Counts holds, Rises violated, Starts holds, StartsHigh violated, deadlock holds
\* states: 3
EXTENDS Integers
VARIABLE x
Next == x' = (x + 1) % 3
Spec == x = 0 /\ [][Next]_x
Moves == <>(x = 1)
Counts == [][x' = x + 1 \/ x' = 0]_x
Rises == [][x' > x]_x
Starts == x = 0
StartsHigh == x = 1
====
