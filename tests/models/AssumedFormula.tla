---- MODULE AssumedFormula ----
\* A temporal conjunct of the specification that is no fairness condition also picks the runs.
\* expect: Passes holds, Climbs holds, Stays violated, deadlock holds
\* states: 3
EXTENDS Integers
VARIABLE x
Next == x' = (x + 1) % 3
Spec == x = 0 /\ [][Next]_x /\ []<>(x = 2) /\ []<>(x = 0)
Passes == x = 0 ~> x = 1
Climbs == []<><<x' > x>>_x
Stays == <>[](x # 1)
====
