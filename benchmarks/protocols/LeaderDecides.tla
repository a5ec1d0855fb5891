---- MODULE LeaderDecides ----
\* Nodes canvass for votes by message. One that gathers a quorum decides a value, once.
\* After the consensus protocol of Taube and others, "Modularity for decidability of deductive verification", 2018.
CONSTANTS Node, Value, Quorum
ASSUME Quorum \subseteq SUBSET Node /\ \A Q, R \in Quorum : Q \cap R # {}
VARIABLES canvass, ballot, hasVoted, tally, isLeader, decision

Relation == [Node -> [Node -> BOOLEAN]]
TypeOK ==
    /\ canvass \in Relation /\ ballot \in Relation
    /\ hasVoted \in [Node -> BOOLEAN] /\ isLeader \in [Node -> BOOLEAN]
    /\ tally \in [Node -> SUBSET Node]
    /\ decision \in [Node -> SUBSET Value]

All(x) == [n \in Node |-> x]
Init ==
    /\ canvass = All(All(FALSE)) /\ ballot = All(All(FALSE))
    /\ hasVoted = All(FALSE) /\ isLeader = All(FALSE)
    /\ tally = All({}) /\ decision = All({})

Canvass(n, voter) ==
    /\ canvass' = [canvass EXCEPT ![n][voter] = TRUE]
    /\ UNCHANGED <<ballot, hasVoted, tally, isLeader, decision>>

Vote(voter, n) ==
    /\ canvass[n][voter] /\ ~hasVoted[voter]
    /\ ballot' = [ballot EXCEPT ![voter][n] = TRUE]
    /\ hasVoted' = [hasVoted EXCEPT ![voter] = TRUE]
    /\ UNCHANGED <<canvass, tally, isLeader, decision>>

Count(n, voter) ==
    /\ ballot[voter][n]
    /\ tally' = [tally EXCEPT ![n] = @ \cup {voter}]
    /\ UNCHANGED <<canvass, ballot, hasVoted, isLeader, decision>>

Lead(n) ==
    /\ \E Q \in Quorum : Q \subseteq tally[n]
    /\ isLeader' = [isLeader EXCEPT ![n] = TRUE]
    /\ UNCHANGED <<canvass, ballot, hasVoted, tally, decision>>

Decide(n, v) ==
    /\ isLeader[n] /\ decision[n] = {}
    /\ decision' = [decision EXCEPT ![n] = {v}]
    /\ UNCHANGED <<canvass, ballot, hasVoted, tally, isLeader>>

Next ==
    \E n \in Node :
        \/ \E other \in Node : Canvass(n, other) \/ Vote(n, other) \/ Count(n, other)
        \/ Lead(n)
        \/ \E v \in Value : Decide(n, v)

Safe == \A m, n \in Node : \A v \in decision[m], w \in decision[n] : v = w
====
