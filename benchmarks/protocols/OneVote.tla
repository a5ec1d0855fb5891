---- MODULE OneVote ----
\* Each node votes once, and a value is decided when a quorum has voted for it.
\* After the toy consensus of Padon, Losa, Sagiv and Shoham, "Paxos made EPR", 2017.
CONSTANTS Node, Value, Quorum
ASSUME \A Q \in Quorum : Q \subseteq Node
ASSUME \A Q, R \in Quorum : \E n \in Node : n \in Q /\ n \in R
VARIABLES spent, votes, decided

TypeOK == spent \in SUBSET Node /\ votes \in SUBSET (Node \X Value) /\ decided \in SUBSET Value

Init == spent = {} /\ votes = {} /\ decided = {}

Cast(n, v) ==
    /\ n \notin spent
    /\ spent' = spent \cup {n}
    /\ votes' = votes \cup {<<n, v>>}
    /\ UNCHANGED decided

Decide(Q, v) ==
    /\ Q \X {v} \subseteq votes
    /\ decided' = decided \cup {v}
    /\ UNCHANGED <<spent, votes>>

Next == \E v \in Value : (\E n \in Node : Cast(n, v)) \/ \E Q \in Quorum : Decide(Q, v)

Safe == \A v, w \in decided : v = w
====
