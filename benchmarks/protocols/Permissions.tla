---- MODULE Permissions ----
\* A node enters once every other has given its permission. The timestamps, which only ensure progress, are left out.
\* After Ricart and Agrawala, "An optimal algorithm for mutual exclusion in computer networks", 1981.
CONSTANT Node
VARIABLES asked, allowed, inside

TypeOK ==
    /\ asked \in [Node \X Node -> BOOLEAN]
    /\ allowed \in [Node \X Node -> BOOLEAN]
    /\ inside \subseteq Node

Init == asked = [pair \in Node \X Node |-> FALSE] /\ allowed = [pair \in Node \X Node |-> FALSE] /\ inside = {}

Ask(n, peer) ==
    /\ n # peer /\ ~asked[n, peer]
    /\ asked' = [asked EXCEPT ![n, peer] = TRUE]
    /\ UNCHANGED <<allowed, inside>>

Allow(n, peer) ==
    /\ asked[n, peer] /\ peer \notin inside
    /\ ~allowed[peer, n]
    /\ asked' = [asked EXCEPT ![n, peer] = FALSE]
    /\ allowed' = [allowed EXCEPT ![n, peer] = TRUE]
    /\ UNCHANGED inside

Enter(n) ==
    /\ \A peer \in Node \ {n} : allowed[n, peer]
    /\ inside' = inside \cup {n}
    /\ UNCHANGED <<asked, allowed>>

Leave(n) ==
    /\ n \in inside
    /\ inside' = inside \ {n}
    /\ allowed' = [x \in Node, y \in Node |-> x # n /\ allowed[x, y]]
    /\ UNCHANGED asked

Next == \E n \in Node : Enter(n) \/ Leave(n) \/ \E peer \in Node : Ask(n, peer) \/ Allow(n, peer)

Safe == \A m, n \in inside : m = n
====
