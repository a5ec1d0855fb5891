---- MODULE BehindUndefined ----
\* No run goes through an undefined step or constraint, and a state that has one is no deadlock.
\* Where a property is undefined, a later conjunct does not refute it, but another state does.
\* expect: NotGarbage error, Partial violated, Ordered error, Both error, deadlock error
EXTENDS Integers
VARIABLE n
Table == <<1, 2>>
Next == \/ n = 0 /\ n' \in {1, 5}
        \/ n = 1 /\ n' = 2
        \/ n = 2 /\ Table[n + 1] > 0 /\ n' = 9
        \/ n = 2 /\ \E i \in {Table[n + 1]} : n' = 9
        \/ n = 5 /\ n' = 9
Spec == n = 0 /\ [][Next]_n
Fence == n < 5 \/ Table[n] > 0
NotGarbage == n # 9
Partial == Table[n] < 2
Ordered == Table[n] > 0 /\ n # 0
Both == [](Table[n] > 0) /\ [](n # 0)
====
