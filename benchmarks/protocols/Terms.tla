---- MODULE Terms ----
\* Raft's election, with no logs: a term has one leader at most.
\* After Ongaro and Ousterhout, "In search of an understandable consensus algorithm", 2014.
EXTENDS Naturals, FiniteSets
CONSTANTS Server, Unset
ASSUME IsFiniteSet(Server) /\ Unset \notin Server
VARIABLES term, role, choice, supporters, mail

Term == Nat

TypeOK ==
    /\ term \in [Server -> Term]
    /\ role \in [Server -> {"follower", "candidate", "leader"}]
    /\ choice \in [Server -> Server \cup {Unset}]
    /\ supporters \in [Server -> SUBSET Server]
    /\ mail \subseteq [is : {"request", "vote"}, from : Server, to : Server, term : Term]

Init ==
    /\ term = [s \in Server |-> 0]
    /\ role = [s \in Server |-> "follower"]
    /\ choice = [s \in Server |-> Unset]
    /\ supporters = [s \in Server |-> {}]
    /\ mail = {}

Stand(s) ==
    /\ role[s] # "leader" /\ term[s] + 1 \in Term
    /\ term' = [term EXCEPT ![s] = @ + 1]
    /\ role' = [role EXCEPT ![s] = "candidate"]
    /\ choice' = [choice EXCEPT ![s] = s]
    /\ supporters' = [supporters EXCEPT ![s] = {s}]
    /\ mail' = mail \cup [is : {"request"}, from : {s}, to : Server \ {s}, term : {term[s] + 1}]

CatchUp(m) ==
    /\ m.term > term[m.to]
    /\ term' = [term EXCEPT ![m.to] = m.term]
    /\ role' = [role EXCEPT ![m.to] = "follower"]
    /\ choice' = [choice EXCEPT ![m.to] = Unset]
    /\ UNCHANGED <<supporters, mail>>

Vote(m) ==
    /\ m.is = "request" /\ m.term = term[m.to]
    /\ choice[m.to] \in {Unset, m.from}
    /\ choice' = [choice EXCEPT ![m.to] = m.from]
    /\ mail' = mail \cup {[is |-> "vote", from |-> m.to, to |-> m.from, term |-> m.term]}
    /\ UNCHANGED <<term, role, supporters>>

Count(m) ==
    /\ m.is = "vote" /\ m.term = term[m.to] /\ role[m.to] = "candidate"
    /\ supporters' = [supporters EXCEPT ![m.to] = @ \cup {m.from}]
    /\ UNCHANGED <<term, role, choice, mail>>

Win(s) ==
    /\ role[s] = "candidate" /\ 2 * Cardinality(supporters[s]) > Cardinality(Server)
    /\ role' = [role EXCEPT ![s] = "leader"]
    /\ UNCHANGED <<term, choice, supporters, mail>>

Next == (\E s \in Server : Stand(s) \/ Win(s)) \/ \E m \in mail : CatchUp(m) \/ Vote(m) \/ Count(m)

Safe == \A s, t \in Server : role[s] = "leader" /\ role[t] = "leader" /\ term[s] = term[t] => s = t

FewTerms == 0..2
====
