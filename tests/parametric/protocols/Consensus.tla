---- MODULE Consensus ----
\* Each node votes once. A node that hears a quorum vote for one value decides it.
CONSTANTS Node, Value, Quorum
ASSUME Quorum \subseteq SUBSET Node
ASSUME \A p, q \in Quorum : p \cap q # {}

VARIABLES voted, votes, decided
vars == <<voted, votes, decided>>

TypeOK == /\ voted \subseteq Node
          /\ votes \subseteq Node \X Value
          /\ decided \in [Node -> SUBSET Value]

Init == voted = {} /\ votes = {} /\ decided = [n \in Node |-> {}]

Vote(n, v) == /\ n \notin voted
              /\ voted' = voted \cup {n}
              /\ votes' = votes \cup {<<n, v>>}
              /\ UNCHANGED decided

Decide(n, v) == /\ \E q \in Quorum : \A a \in q : <<a, v>> \in votes
                /\ decided' = [decided EXCEPT ![n] = @ \cup {v}]
                /\ UNCHANGED <<voted, votes>>

Next == \E n \in Node, v \in Value : Vote(n, v) \/ Decide(n, v)
Spec == Init /\ [][Next]_vars

Agreement == \A a, b \in Node : \A v \in decided[a], w \in decided[b] : v = w
====
