---- MODULE FarValue ----
\* Sampling sees `level` at 0 and 6. A rare step then sends it far away, and the wider guess must still hold 4.
\* expect: NotStale violated
EXTENDS Naturals
VARIABLES seed, level, clock
Init == seed \in 1..4000 /\ level = 0 /\ clock = 0
Next == /\ clock < 6 /\ clock' = clock + 1 /\ seed' = seed
        /\ level' = CASE clock = 0 -> IF seed = 2718 THEN 4 ELSE 6
                      [] clock = 1 /\ seed = 3141 -> 9000
                      [] OTHER -> level
NotStale == clock = 6 => level # 4
====
