---- MODULE Tabled ----
\* An operator that the configuration gives case by case is undefined for other arguments.
\* expect: Small holds, Weighed error, deadlock holds
\* states: 3
EXTENDS Integers
CONSTANT After(_)
VARIABLE x
Weight(n, unit) == 0
Init == x = 0
Next == x' = After(x)
Small == x \in {0, 2, 5}
Weighed == Weight(x, "kg") = 7
====
