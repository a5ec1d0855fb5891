---- MODULE BesideUndefined ----
\* An undefined action, disjunct or witness does not hide the defined steps beside it, nor what they lead to.
\* expect: NotLate violated, NotInner violated, NotWitness violated, Small error, NoDrop violated, Settles violated, deadlock violated
EXTENDS Integers
VARIABLE n
Table == <<1>>
Broken == n = 0 /\ n' = Table[n]
Inner == n = 0 /\ (n' = Table[n] \/ n' = 1)
Witness == n = 1 /\ \E d \in 0..1 : n' = 2 \div d
Onward == n = 2 /\ n' = 3
Drop == n = 3 /\ n' = -1
Spec == n = 0 /\ [][Broken \/ Inner \/ Witness \/ Onward \/ Drop]_n
NotInner == n # 1
NotWitness == n # 2
NotLate == n # 3
Small == n < 4
NoDrop == [][n' > n]_n
Settles == <>[](n = 0)
====
