\* A temporal formula's atoms are evaluated on the stuttering steps too, but not outside the constraint.
\* expect: InState holds, InStep holds, Stuttering error
---- MODULE UndefinedAlongRuns ----
EXTENDS Integers
VARIABLE n

Init == n = 0
Next == n' = 1 - n \/ n' = 2
Spec == Init /\ [][Next]_n /\ WF_n(n' = 1 - n /\ 6 \div (2 - n) > 0)
Inside == n < 2
InState == []<>(6 \div (2 - n) = 6)
InStep == []<><<6 \div (2 - n') = 6>>_n
Stuttering == <>[][<<TRUE>>[IF n' = n THEN 2 ELSE 1]]_n
====
