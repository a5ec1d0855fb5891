---- MODULE EqualChooses ----
\* Unbounded CHOOSEs over equal sets are one value. One that avoids another is a second value.
\* expect: Different violated, Spare holds, deadlock holds
\* states: 3
EXTENDS Naturals
VARIABLE owner
Free == CHOOSE v : v \notin 1..2
Gone == CHOOSE w : w \notin {2, 1}
Extra == CHOOSE v : v \notin {1, 2, Free}
Init == owner \in 1..2
Next == owner' = Free
Different == owner # Gone
Spare == owner # Extra
====
