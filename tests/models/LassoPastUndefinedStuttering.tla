\* A run may pass through a state in which only the stuttering step is undefined.
\* expect: Returns violated
---- MODULE LassoPastUndefinedStuttering ----
EXTENDS Naturals
VARIABLE n

Init == n = 0
Next == n < 2 /\ n' = n + 1
Spec == Init /\ [][Next]_n /\ WF_n(Next)
Returns == []<>(n' = n /\ <<FALSE>>[IF n = 1 THEN 2 ELSE 1])
====
