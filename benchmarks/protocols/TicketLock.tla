---- MODULE TicketLock ----
\* Threads draw numbered tickets, and enter in their order.
\* After Mellor-Crummey and Scott, "Algorithms for scalable synchronization on shared-memory multiprocessors", 1991.
EXTENDS Naturals
CONSTANT Thread
VARIABLES pc, ticket, drawn, serving

TypeOK ==
    /\ pc \in [Thread -> {"draw", "wait", "critical", "leave"}]
    /\ ticket \in [Thread -> Nat]
    /\ drawn \in Nat
    /\ serving \in Nat

Init == pc = [self \in Thread |-> "draw"] /\ ticket = [self \in Thread |-> 0] /\ drawn = 0 /\ serving = 0

Goto(self, label) == pc' = [pc EXCEPT ![self] = label]

draw(self) ==
    /\ pc[self] = "draw"
    /\ ticket' = [ticket EXCEPT ![self] = drawn]
    /\ drawn' = drawn + 1
    /\ Goto(self, "wait")
    /\ UNCHANGED serving

wait(self) ==
    /\ pc[self] = "wait"
    /\ IF ticket[self] = serving THEN Goto(self, "critical") ELSE Goto(self, "wait")
    /\ UNCHANGED <<ticket, drawn, serving>>

critical(self) == pc[self] = "critical" /\ Goto(self, "leave") /\ UNCHANGED <<ticket, drawn, serving>>

leave(self) ==
    /\ pc[self] = "leave"
    /\ serving' = serving + 1
    /\ Goto(self, "draw")
    /\ UNCHANGED <<ticket, drawn>>

Next == \E self \in Thread : draw(self) \/ wait(self) \/ critical(self) \/ leave(self)

Safe == \A t, u \in Thread : t # u => ~(pc[t] = "critical" /\ pc[u] = "critical")

Small == drawn <= 6
====
