---- MODULE FlexibleSynod ----
\* Paxos in which only a quorum that promises must meet a quorum that accepts. Each kind of message is a relation.
\* After Howard, Malkhi and Spiegelman, "Flexible Paxos: quorum intersection revisited", 2016.
EXTENDS Naturals
CONSTANTS Node, Value, Reading, Writing
ASSUME Reading \subseteq SUBSET Node /\ Writing \subseteq SUBSET Node
ASSUME \A R \in Reading, W \in Writing : R \cap W # {}
VARIABLES opened, joined, proposed, accepted, decided

Term == Nat

TypeOK ==
    /\ opened \subseteq Term
    /\ joined \subseteq Node \X Term
    /\ proposed \subseteq Term \X Value
    /\ accepted \subseteq Node \X Term \X Value
    /\ decided \subseteq Term \X Value

Init == opened = {} /\ joined = {} /\ proposed = {} /\ accepted = {} /\ decided = {}

HasLeft(n, t) == \E later \in Term : later > t /\ <<n, later>> \in joined

Open(t) == opened' = opened \cup {t} /\ UNCHANGED <<joined, proposed, accepted, decided>>

Join(n, t) ==
    /\ t \in opened /\ ~HasLeft(n, t)
    /\ joined' = joined \cup {<<n, t>>}
    /\ UNCHANGED <<opened, proposed, accepted, decided>>

Propose(t, v, R) ==
    LET known == {x \in accepted : x[1] \in R /\ x[2] < t}
    IN /\ \A p \in proposed : p[1] # t
       /\ \A n \in R : <<n, t>> \in joined
       /\ known # {} => \E x \in known : x[3] = v /\ \A y \in known : y[2] <= x[2]
       /\ proposed' = proposed \cup {<<t, v>>}
       /\ UNCHANGED <<opened, joined, accepted, decided>>

Accept(n, t, v) ==
    /\ <<t, v>> \in proposed /\ ~HasLeft(n, t)
    /\ accepted' = accepted \cup {<<n, t, v>>}
    /\ UNCHANGED <<opened, joined, proposed, decided>>

Decide(t, v, W) ==
    /\ \A n \in W : <<n, t, v>> \in accepted
    /\ <<t, v>> \in proposed
    /\ decided' = decided \cup {<<t, v>>}
    /\ UNCHANGED <<opened, joined, proposed, accepted>>

Next ==
    \E t \in Term :
        \/ Open(t)
        \/ \E n \in Node : Join(n, t) \/ \E v \in Value : Accept(n, t, v)
        \/ \E v \in Value : (\E R \in Reading : Propose(t, v, R)) \/ \E W \in Writing : Decide(t, v, W)

Safe == \A x, y \in decided : x[2] = y[2]

FewTerms == 0..1
====
