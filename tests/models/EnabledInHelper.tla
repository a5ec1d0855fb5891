\* ENABLED is taken before a module's variables are substituted, even where the module gets it from an instance of its own.
\* expect: Direct holds, Helped holds, Substituted violated
\* states: 2
---- MODULE EnabledInHelper ----
EXTENDS Naturals
VARIABLE coin

---- MODULE Helper ----
Can(Action) == ENABLED Action
====

---- MODULE Hands ----
VARIABLES left, right
Help == INSTANCE Helper
Differ == left' = 0 /\ right' = 1
CanDiffer == ENABLED Differ
CanDifferWithHelp == Help!Can(Differ)
====

H == INSTANCE Hands WITH left <- coin, right <- coin
Init == coin = 0
Next == coin' = 1 - coin
Spec == Init /\ [][Next]_coin
Direct == H!CanDiffer
Helped == H!CanDifferWithHelp
Substituted == H!Help!Can(H!Differ)
====
