---- MODULE Lock ----
\* A server hands one lock to N clients. A grant takes time to arrive.
EXTENDS Naturals
CONSTANT N
ASSUME N \in Nat /\ N >= 1
VARIABLES free, pc

Client == 1..N

Init == free = TRUE /\ pc = [c \in Client |-> "idle"]

Grant(c) == pc[c] = "idle" /\ free /\ free' = FALSE /\ pc' = [pc EXCEPT ![c] = "granted"]
Enter(c) == pc[c] = "granted" /\ UNCHANGED free /\ pc' = [pc EXCEPT ![c] = "inside"]
Leave(c) == pc[c] = "inside" /\ free' = TRUE /\ pc' = [pc EXCEPT ![c] = "idle"]

Next == \E c \in Client : Grant(c) \/ Enter(c) \/ Leave(c)
Spec == Init /\ [][Next]_<<free, pc>>

TypeOK == free \in BOOLEAN /\ pc \in [Client -> {"idle", "granted", "inside"}]
Mutex == \A a, b \in Client : pc[a] = "inside" /\ pc[b] = "inside" => a = b

OneOwner == \A a, b \in Client : pc[a] # "idle" /\ pc[b] # "idle" => a = b
FreeMeansIdle == free => \A c \in Client : pc[c] = "idle"
Inv == TypeOK /\ OneOwner /\ FreeMeansIdle
====
