---- MODULE StrongFairness ----
\* Strong fairness forces an action that is enabled now and then.
\* expect: Enters holds, Opens holds, Settles violated, deadlock holds
\* states: 4
EXTENDS Integers
VARIABLES open, done
vars == <<open, done>>
Flip == open' = ~open /\ UNCHANGED done
Enter == open /\ ~done /\ done' = TRUE /\ UNCHANGED open
Spec == open = FALSE /\ done = FALSE /\ [][Flip \/ Enter]_vars /\ WF_vars(Flip) /\ SF_vars(Enter)
Enters == <>done
Opens == []<>open
Settles == <>[]open
====
