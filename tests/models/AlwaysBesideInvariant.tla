\* expect: Small holds, AlwaysNatural holds, deadlock holds
---- MODULE AlwaysBesideInvariant ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 3
Small == x < 3
AlwaysNatural == [](x >= 0)
====
