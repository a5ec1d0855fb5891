---- MODULE UndefinedProperty ----
\* An undefined property is an error alone.
\* expect: Lookup error, Later error, Natural holds, Returns holds, deadlock holds
\* states: 3
EXTENDS Integers
VARIABLE x
Next == x' = (x % 3) + 1
Spec == x = 1 /\ [][Next]_x /\ WF_x(Next)
Lookup == <<5, 6>>[x] > 0
Later == []<>(<<5, 6>>[x] = 5)
Natural == x >= 0
Returns == []<>(x = 1)
====
