---- MODULE UndefinedStep ----
\* An undefined step makes an error of every property that has not been refuted.
\* expect: Early violated, Natural error, Ends error, deadlock error
EXTENDS Integers
VARIABLE x
Next == x' = <<2, 3, 4>>[x]
Spec == x = 1 /\ [][Next]_x /\ WF_x(Next)
Early == x # 1
Natural == x >= 0
Ends == <>(x = 4)
====
