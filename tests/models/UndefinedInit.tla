---- MODULE UndefinedInit ----
\* An undefined initial condition makes an error of every property.
\* expect: Natural error, deadlock error
EXTENDS Integers
VARIABLES x, y
Spec == x \in 1..3 /\ y = <<5, 6>>[x] /\ [][UNCHANGED <<x, y>>]_<<x, y>>
Natural == y >= 0
====
