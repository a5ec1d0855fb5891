---- MODULE Chain ----
\* Updates enter a chain of servers at its head, and each server copies them from the one before. Any but the last one
\* standing may fail. What the tail has acknowledged is never lost.
\* After van Renesse and Schneider, "Chain replication for supporting high throughput and availability", 2004.
EXTENDS Naturals, Sequences
CONSTANTS N, Update
ASSUME N \in Nat \ {0}
VARIABLES history, alive, acknowledged

Server == 1..N

TypeOK == history \in [Server -> Seq(Update)] /\ alive \subseteq Server /\ acknowledged \in Seq(Update)

Init == history = [s \in Server |-> <<>>] /\ alive = Server /\ acknowledged = <<>>

IsHead(s) == \A t \in alive : s <= t
IsTail(s) == \A t \in alive : t <= s
AreLinked(s, t) == s < t /\ ~\E between \in alive : s < between /\ between < t

Write(s, u) ==
    /\ IsHead(s)
    /\ history' = [history EXCEPT ![s] = Append(@, u)]
    /\ UNCHANGED <<alive, acknowledged>>

Copy(s, t) ==
    /\ AreLinked(s, t) /\ Len(history[t]) < Len(history[s])
    /\ history' = [history EXCEPT ![t] = Append(@, history[s][Len(@) + 1])]
    /\ UNCHANGED <<alive, acknowledged>>

Acknowledge(s) == IsTail(s) /\ acknowledged' = history[s] /\ UNCHANGED <<history, alive>>

Fail(s) == alive # {s} /\ alive' = alive \ {s} /\ UNCHANGED <<history, acknowledged>>

Next == \E s \in alive : Acknowledge(s) \/ Fail(s) \/ (\E u \in Update : Write(s, u)) \/ \E t \in alive : Copy(s, t)

Safe ==
    \A s \in alive :
        /\ Len(acknowledged) <= Len(history[s])
        /\ \A i \in 1..Len(acknowledged) : history[s][i] = acknowledged[i]

Small == \A s \in Server : Len(history[s]) <= 3
====
