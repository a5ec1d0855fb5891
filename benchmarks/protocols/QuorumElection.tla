---- MODULE QuorumElection ----
\* Each node backs one candidate, who leads once a quorum backs it.
\* After the quorum election in Goel and Sakallah, "On symmetry and quantification", 2021.
CONSTANTS Node, Quorum, Nobody
ASSUME Quorum \subseteq SUBSET Node
ASSUME \A Q, R \in Quorum : Q \cap R # {}
ASSUME Nobody \notin Node
VARIABLES backs, leads

TypeOK == backs \in [Node -> Node \cup {Nobody}] /\ leads \in [Node -> BOOLEAN]

Init == backs = [n \in Node |-> Nobody] /\ leads = [n \in Node |-> FALSE]

Back(n, candidate) ==
    /\ backs[n] = Nobody
    /\ backs' = [backs EXCEPT ![n] = candidate]
    /\ UNCHANGED leads

Lead(n) ==
    /\ \E Q \in Quorum : \A member \in Q : backs[member] = n
    /\ leads' = [leads EXCEPT ![n] = TRUE]
    /\ UNCHANGED backs

Next == \E n \in Node : Lead(n) \/ \E candidate \in Node : Back(n, candidate)

Safe == \A m, n \in Node : leads[m] /\ leads[n] => m = n
====
