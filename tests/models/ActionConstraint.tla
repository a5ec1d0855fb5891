---- MODULE ActionConstraint ----
\* The state after a step outside an action constraint is checked, but not counted or left.
\* expect: NoJump violated, NoLanding holds, deadlock holds
\* states: 3
EXTENDS Integers
VARIABLE x
Walk == x < 2 /\ x' = x + 1
Skip == x = 0 /\ x' = 2
Jump == x = 2 /\ x' = 5
Land == x = 5 /\ x' = 6
Spec == x = 0 /\ [][Skip \/ Walk \/ Jump \/ Land]_x
Gentle == x' = x + 1
NoJump == x # 5
NoLanding == x # 6
====
