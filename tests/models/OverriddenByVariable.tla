\* An override can make a constant definition depend on the state, and with it every definition that uses it.
\* expect: Small violated, Tracks holds, Moves holds
\* states: 3
---- MODULE OverriddenByVariable ----
EXTENDS Naturals
VARIABLE hour
Size == 1
Twice == Size + Size
Now == hour
Spec == hour = 0 /\ [][hour' = (hour + 1) % 3]_hour
Small == Twice < 3
Tracks == [](Twice = 2 * hour)
Moves == [][Twice' # Twice]_hour
====
