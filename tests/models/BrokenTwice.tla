\* expect: StartsHighAndFalls violated, deadlock holds
---- MODULE BrokenTwice ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 3
StartsHighAndFalls == x = 2 /\ [][x' < x]_x
====
