---- MODULE RingElection ----
\* Each node sends its rank round a ring, and passes on only higher ones. A node leads if its own comes back.
\* After Chang and Roberts, "An improved algorithm for decentralized extrema-finding in circular configurations", 1979.
EXTENDS Naturals
CONSTANT N
ASSUME N \in Nat \ {0}
VARIABLES rank, waiting, leaders

Node == 1..N
After(n) == IF n = N THEN 1 ELSE n + 1

TypeOK == rank \in [Node -> Node] /\ waiting \in [Node -> SUBSET Node] /\ leaders \subseteq Node

Init ==
    /\ rank \in {f \in [Node -> Node] : \A m, n \in Node : f[m] = f[n] => m = n}
    /\ waiting = [n \in Node |-> {}]
    /\ leaders = {}

Pass(n, r) == waiting' = [waiting EXCEPT ![After(n)] = @ \cup {r}] /\ UNCHANGED leaders

Receive(n, r) ==
    \/ r > rank[n] /\ Pass(n, r)
    \/ r = rank[n] /\ leaders' = leaders \cup {n} /\ UNCHANGED waiting

Next == UNCHANGED rank /\ \E n \in Node : Pass(n, rank[n]) \/ \E r \in waiting[n] : Receive(n, r)

Safe == \A m, n \in leaders : m = n
====
