---- MODULE Majority ----
\* Each site accepts one update. A site applies an update once it has counted a majority for it.
\* After Thomas, "A majority consensus approach to concurrency control for multiple copy databases", 1979.
EXTENDS Naturals, FiniteSets
CONSTANTS Site, Update
ASSUME IsFiniteSet(Site)
VARIABLES oks, heard, applied

TypeOK ==
    /\ oks \subseteq [site : Site, update : Update]
    /\ heard \in [Site -> [Update -> SUBSET Site]]
    /\ applied \in [Site -> SUBSET Update]

Init == oks = {} /\ heard = [s \in Site |-> [u \in Update |-> {}]] /\ applied = [s \in Site |-> {}]

Accept(s, u) ==
    /\ ~\E ok \in oks : ok.site = s
    /\ oks' = oks \cup {[site |-> s, update |-> u]}
    /\ UNCHANGED <<heard, applied>>

Hear(s, ok) ==
    /\ heard' = [heard EXCEPT ![s][ok.update] = @ \cup {ok.site}]
    /\ UNCHANGED <<oks, applied>>

Apply(s, u) ==
    /\ 2 * Cardinality(heard[s][u]) > Cardinality(Site)
    /\ applied' = [applied EXCEPT ![s] = @ \cup {u}]
    /\ UNCHANGED <<oks, heard>>

Next == \E s \in Site : (\E u \in Update : Accept(s, u) \/ Apply(s, u)) \/ \E ok \in oks : Hear(s, ok)

Safe == \A u, v \in UNION {applied[s] : s \in Site} : u = v
====
