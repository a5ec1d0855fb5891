---- MODULE TestAfterAssigning ----
\* Once every variable has its value, a disjunction or \E stops at the first branch that is true, as in TLC.
\* expect: Small holds, NotTwo violated, deadlock holds
\* states: 3
EXTENDS Integers
VARIABLE n
Init == n \in 0..1 /\ (n = 0 \/ 4 \div n = 4)
Next == /\ n' = (n + 1) % 3
        /\ n = 0 \/ 4 \div n > 0
        /\ n' = 0 \/ 4 \div n' > 0
        /\ \E d \in {0, 1} : 4 \div (1 - d) > n
        /\ \E d \in {0, 1} : 4 \div (1 - d) > n'
Small == n \in 0..2
NotTwo == n # 2
====
