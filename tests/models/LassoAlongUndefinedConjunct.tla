\* A run that breaks one conjunct of a property refutes it, even if another conjunct is undefined along it.
\* expect: Arrives violated
---- MODULE LassoAlongUndefinedConjunct ----
EXTENDS Naturals
VARIABLES n, flag

Init == n = 0 /\ flag = FALSE
Next == flag' = ~flag /\ n' \in {n, 1}
Spec == Init /\ [][Next]_<<n, flag>> /\ WF_flag(Next)
Arrives == [][<<TRUE>>[IF n' = n THEN 2 ELSE 1]]_n /\ []<>(n = 1)
====
