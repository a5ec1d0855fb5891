---- MODULE EpochLock ----
\* A lock that is handed on with a rising epoch, over a network that duplicates messages.
\* After Hawblitzel, Howell, Kapritsos, Lorch, Parno, Roberts, Setty and Zill, "IronFleet", 2015.
EXTENDS Naturals
CONSTANT Host
VARIABLES host, network

Epoch == Nat
Packet == [kind : {"transfer"}, to : Host, epoch : Epoch] \cup [kind : {"locked"}, by : Host, epoch : Epoch]

TypeOK == host \in [Host -> [held : BOOLEAN, epoch : Epoch]] /\ network \subseteq Packet

Init ==
    /\ \E first \in Host : host = [h \in Host |-> [held |-> h = first, epoch |-> IF h = first THEN 1 ELSE 0]]
    /\ network = {}

Hand(h, to, later) ==
    /\ host[h].held /\ later > host[h].epoch
    /\ host' = [host EXCEPT ![h].held = FALSE]
    /\ network' = network \cup {[kind |-> "transfer", to |-> to, epoch |-> later]}

Accept(p) ==
    /\ p.kind = "transfer"
    /\ p.epoch > host[p.to].epoch
    /\ host' = [host EXCEPT ![p.to] = [held |-> TRUE, epoch |-> p.epoch]]
    /\ network' = network \cup {[kind |-> "locked", by |-> p.to, epoch |-> p.epoch]}

Next == (\E h, to \in Host, later \in Epoch : Hand(h, to, later)) \/ \E p \in network : Accept(p)

Safe == \A p, q \in network : p.kind = "locked" /\ q.kind = "locked" /\ p.epoch = q.epoch => p.by = q.by

FewEpochs == 0..4
====
