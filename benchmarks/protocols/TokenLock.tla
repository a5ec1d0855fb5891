---- MODULE TokenLock ----
\* A lock with no server: whoever has the token may post it to anyone.
\* After the decentralised lock of Koenig, Padon, Immerman and Aiken, "First-order quantified separators", 2020.
CONSTANT Node
VARIABLES owners, inbox

TypeOK == owners \in SUBSET Node /\ inbox \in [Node -> SUBSET Node]

Init == (\E first \in Node : owners = {first}) /\ inbox = [n \in Node |-> {}]

Post(from, to) ==
    /\ from \in owners
    /\ owners' = owners \ {from}
    /\ inbox' = [inbox EXCEPT ![to] = @ \cup {from}]

Open(to) ==
    \E from \in inbox[to] :
        /\ inbox' = [inbox EXCEPT ![to] = @ \ {from}]
        /\ owners' = owners \cup {to}

Next == \E n \in Node : Open(n) \/ \E to \in Node : Post(n, to)

Safe == \A m, n \in owners : m = n
====
