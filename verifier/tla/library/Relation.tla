---- MODULE Relation ----
\* A relation is a function from pairs to Booleans.
LOCAL INSTANCE Folding
IsReflexive(related, set) == \A a \in set : related[a, a]
IsIrreflexive(related, set) == ~\E a \in set : related[a, a]
IsSymmetric(related, set) == \A a, b \in set : related[a, b] => related[b, a]
IsAsymmetric(related, set) == ~\E a, b \in set : related[a, b] /\ related[b, a]
IsAntiSymmetric(related, set) == \A a, b \in set : related[a, b] /\ related[b, a] => a = b
IsTransitive(related, set) == \A a, b, c \in set : related[a, b] /\ related[b, c] => related[a, c]
\* Warshall's algorithm.
TransitiveClosure(related, set) ==
    LET Through(via, known) == [a, b \in set |-> known[a, b] \/ (known[a, via] /\ known[via, b])]
    IN  OverSet(Through, [a, b \in set |-> related[a, b]], set)
ReflexiveTransitiveClosure(related, set) == TransitiveClosure([a, b \in set |-> a = b \/ related[a, b]], set)
IsConnected(related, set) == LET reaches == ReflexiveTransitiveClosure(related, set) IN \A a, b \in set : reaches[a, b]
====
