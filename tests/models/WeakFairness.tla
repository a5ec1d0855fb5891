---- MODULE WeakFairness ----
\* Weak fairness does not force an action that is enabled only now and then.
\* expect: Enters violated, Opens holds, Settles violated, deadlock holds
\* states: 4
EXTENDS Integers
VARIABLES open, done
vars == <<open, done>>
Flip == open' = ~open /\ UNCHANGED done
Enter == open /\ ~done /\ done' = TRUE /\ UNCHANGED open
Spec == open = FALSE /\ done = FALSE /\ [][Flip \/ Enter]_vars /\ WF_vars(Flip) /\ WF_vars(Enter)
Enters == <>done
Opens == []<>open
Settles == <>[]open
====
