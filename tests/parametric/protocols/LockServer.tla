---- MODULE LockServer ----
\* Clients ask one server for a lock, by messages that may be delayed.
CONSTANT Client
VARIABLES free, holds, network

vars == <<free, holds, network>>
Mail(kind, c) == [kind |-> kind, client |-> c]

Init == free = TRUE /\ holds = [c \in Client |-> FALSE] /\ network = {}

Ask(c) == network' = network \cup {Mail("ask", c)} /\ UNCHANGED <<free, holds>>

Grant(c) == /\ free /\ Mail("ask", c) \in network
            /\ free' = FALSE
            /\ network' = (network \ {Mail("ask", c)}) \cup {Mail("grant", c)}
            /\ UNCHANGED holds

Enter(c) == /\ Mail("grant", c) \in network
            /\ network' = network \ {Mail("grant", c)}
            /\ holds' = [holds EXCEPT ![c] = TRUE]
            /\ UNCHANGED free

Leave(c) == /\ holds[c]
            /\ holds' = [holds EXCEPT ![c] = FALSE]
            /\ network' = network \cup {Mail("release", c)}
            /\ UNCHANGED free

Reclaim(c) == /\ Mail("release", c) \in network
              /\ network' = network \ {Mail("release", c)}
              /\ free' = TRUE
              /\ UNCHANGED holds

Next == \E c \in Client : Ask(c) \/ Grant(c) \/ Enter(c) \/ Leave(c) \/ Reclaim(c)
Spec == Init /\ [][Next]_vars

Exclusion == \A c, d \in Client : holds[c] /\ holds[d] => c = d
====
