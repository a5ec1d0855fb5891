---- MODULE Rounds ----
\* Consensus by rounds of votes, with no messages: a value may get a vote only if no other can win an earlier round.
\* After the voting algorithm that Lamport derives Paxos from, in "The part-time parliament", 1998, and later lectures.
EXTENDS Naturals
CONSTANTS Voter, Value, Quorum
ASSUME Quorum \subseteq SUBSET Voter
ASSUME \A Q, R \in Quorum : Q \cap R # {}
VARIABLES cast, floor

Round == Nat

TypeOK == cast \subseteq [voter : Voter, round : Round, value : Value] /\ floor \in [Voter -> Round]

Init == cast = {} /\ floor = [a \in Voter |-> 0]

Voted(a, r, v) == [voter |-> a, round |-> r, value |-> v] \in cast
Won(v) == \E r \in Round, Q \in Quorum : \A a \in Q : Voted(a, r, v)

\* The quorum has left the rounds before r, and its latest vote in them, if it has one, is for v.
Clears(Q, r, v) ==
    LET earlier == {x \in cast : x.voter \in Q /\ x.round < r}
    IN /\ \A a \in Q : floor[a] >= r
       /\ earlier = {} \/ \E x \in earlier : x.value = v /\ \A y \in earlier : y.round <= x.round

Rise(a, r) == r > floor[a] /\ floor' = [floor EXCEPT ![a] = r] /\ UNCHANGED cast

Vote(a, r, v) ==
    /\ floor[a] <= r
    /\ \A x \in cast : x.round = r => x.value = v
    /\ \E Q \in Quorum : Clears(Q, r, v)
    /\ cast' = cast \cup {[voter |-> a, round |-> r, value |-> v]}
    /\ floor' = [floor EXCEPT ![a] = r]

Next == \E a \in Voter, r \in Round : Rise(a, r) \/ \E v \in Value : Vote(a, r, v)

Safe == \A v, w \in Value : Won(v) /\ Won(w) => v = w

FewRounds == 0..2
====
