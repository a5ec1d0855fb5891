\* A temporal formula's atoms are evaluated on the stuttering steps too, but not outside the constraint.
\* Only in <<A>>_v is the subscript tested before the action.
\* expect: InState holds, InStep holds, Stuttering error, Subscripted error, Changing holds
---- MODULE UndefinedAlongRuns ----
EXTENDS Integers
VARIABLE n

Init == n = 0
Next == n' = 1 - n \/ n' = 2
Spec == Init /\ [][Next]_n /\ WF_n(n' = 1 - n /\ 6 \div (2 - n) > 0)
Inside == n < 2
InState == []<>(6 \div (2 - n) = 6)
InStep == []<><<6 \div (2 - n') = 6>>_n
Moves == <<TRUE>>[IF n' = n THEN 2 ELSE 1]
Stuttering == []<>Moves
Subscripted == <>[][Moves]_n
Changing == WF_n(n' = 1 - n /\ Moves) /\ []<><<Moves>>_n
====
