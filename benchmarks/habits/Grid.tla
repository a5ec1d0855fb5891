---- MODULE Grid ----
\* A walk over N * N points, for the habits of TLC's users.
EXTENDS Naturals, TLC
CONSTANT N
VARIABLES x, y
ASSUME TLCSet(1, 0)
Init == x = 0 /\ y = 0
East == x < N - 1 /\ x' = x + 1 /\ PrintT(<<"east", x'>>) /\ UNCHANGED y
North == y < N - 1 /\ y' = y + 1 /\ UNCHANGED x
Home == x' = 0 /\ y' = 0
Next == East \/ North \/ Home
Noisy == Next /\ RandomElement(1..100) > 0
Leaps == Next \cdot Next
Forward == x' + y' <= x + y + 1
Inside == x < N /\ y < N
NotThere == x + y < 2 * N - 2
Shallow == TLCGet("level") <= N
Counted == TLCSet(1, TLCGet(1) + 1)
Highest == x + y > TLCGet(1) => TLCSet(1, x + y)
Across == TLCGet(1) = 2 * N - 2
Shown == [distance |-> x + y, step |-> TLCGet("level")]
====
