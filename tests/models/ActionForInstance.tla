\* An instance's ENABLED frees the instance's variables in its own text, but not in what it is given from outside.
\* Both hands are the one variable here, so a swap that has been substituted is impossible.
\* expect: Own holds, Given holds, Wrapped holds, Local holds, Operator holds, Indexed holds, Nested holds, Wrong violated
\* states: 2
---- MODULE ActionForInstance ----
EXTENDS Naturals
VARIABLE coin

---- MODULE Hands ----
VARIABLES left, right
Differ == left' = 0 /\ right' = 1
Can(Action) == ENABLED Action
CanDiffer == ENABLED Differ
DifferIfUnable(Action) == Differ /\ ~ENABLED Action
====

H == INSTANCE Hands WITH left <- coin, right <- coin
Of(n) == INSTANCE Hands WITH left <- coin, right <- coin
Init == coin = 0
Next == coin' = 1 - coin
Spec == Init /\ [][Next]_coin

Ask(Action) == H!Can(Action)
Apply(Question(_)) == ENABLED (Next /\ Question(H!Differ))
Own == H!CanDiffer
Given == ~H!Can(H!Differ) /\ H!Can(Next)
Wrapped == ~Ask(H!Differ)
Local == LET step == H!Differ IN ~H!Can(step)
Operator == ~Apply(H!Can)
Indexed == \A n \in 0..1 : ~Of(n)!Can(Of(1 - n)!Differ)
Nested == ~Ask(H!DifferIfUnable(H!Differ)) /\ Ask(Next /\ ~Ask(H!Differ))
Wrong == H!Can(H!Differ)
====
