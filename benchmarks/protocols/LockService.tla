---- MODULE LockService ----
\* A server lends one lock to its clients over a network that reorders messages.
\* After Wilcox, Woos, Panchekha, Tatlock, Wang, Ernst and Anderson, "Verdi", 2015.
CONSTANT Client
VARIABLES asking, granted, returning, holds, serverHolds

TypeOK ==
    /\ asking \in [Client -> BOOLEAN]
    /\ granted \in [Client -> BOOLEAN]
    /\ returning \in [Client -> BOOLEAN]
    /\ holds \in [Client -> BOOLEAN]
    /\ serverHolds \in BOOLEAN

Nobody == [c \in Client |-> FALSE]
Init == asking = Nobody /\ granted = Nobody /\ returning = Nobody /\ holds = Nobody /\ serverHolds = TRUE

Ask(c) ==
    /\ asking' = [asking EXCEPT ![c] = TRUE]
    /\ UNCHANGED <<granted, returning, holds, serverHolds>>

Grant(c) ==
    /\ serverHolds /\ asking[c]
    /\ serverHolds' = FALSE
    /\ asking' = [asking EXCEPT ![c] = FALSE]
    /\ granted' = [granted EXCEPT ![c] = TRUE]
    /\ UNCHANGED <<returning, holds>>

Take(c) ==
    /\ granted[c]
    /\ granted' = [granted EXCEPT ![c] = FALSE]
    /\ holds' = [holds EXCEPT ![c] = TRUE]
    /\ UNCHANGED <<asking, returning, serverHolds>>

Release(c) ==
    /\ holds[c]
    /\ holds' = [holds EXCEPT ![c] = FALSE]
    /\ returning' = [returning EXCEPT ![c] = TRUE]
    /\ UNCHANGED <<asking, granted, serverHolds>>

Collect(c) ==
    /\ returning[c]
    /\ returning' = [returning EXCEPT ![c] = FALSE]
    /\ serverHolds' = TRUE
    /\ UNCHANGED <<asking, granted, holds>>

Next == \E c \in Client : Ask(c) \/ Grant(c) \/ Take(c) \/ Release(c) \/ Collect(c)

Safe == \A c, d \in Client : holds[c] /\ holds[d] => c = d
====
