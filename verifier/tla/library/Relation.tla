---- MODULE Relation ----
\* A relation is a function from pairs to Booleans.
EXTENDS Naturals, FiniteSets
LOCAL INSTANCE Folding
IsReflexive(related, set) == \A a \in set : related[a, a]
IsIrreflexive(related, set) == ~\E a \in set : related[a, a]
IsSymmetric(related, set) == \A a, b \in set : related[a, b] <=> related[b, a]
IsAsymmetric(related, set) == ~\E a, b \in set : related[a, b] /\ related[b, a]
IsAntiSymmetric(related, set) == \A a, b \in set : related[a, b] /\ related[b, a] => a = b
IsTransitive(related, set) == \A a, b, c \in set : related[a, b] /\ related[b, c] => related[a, c]
LOCAL IsOrder(related, set) == IsAntiSymmetric(related, set) /\ IsTransitive(related, set)
LOCAL LeavesNoPairOut(related, set) == \A a, b \in set : a = b \/ related[a, b] \/ related[b, a]
IsPartiallyOrdered(related, set) == IsReflexive(related, set) /\ IsOrder(related, set)
IsStrictlyPartiallyOrdered(related, set) == IsIrreflexive(related, set) /\ IsOrder(related, set)
IsTotallyOrdered(related, set) == IsPartiallyOrdered(related, set) /\ LeavesNoPairOut(related, set)
IsStrictlyTotallyOrdered(related, set) == IsStrictlyPartiallyOrdered(related, set) /\ LeavesNoPairOut(related, set)
LOCAL Tabled(Related(_, _), set) == [a, b \in set |-> Related(a, b)]
IsReflexiveUnder(Related(_, _), set) == IsReflexive(Tabled(Related, set), set)
IsIrreflexiveUnder(Related(_, _), set) == IsIrreflexive(Tabled(Related, set), set)
IsSymmetricUnder(Related(_, _), set) == IsSymmetric(Tabled(Related, set), set)
IsAsymmetricUnder(Related(_, _), set) == IsAsymmetric(Tabled(Related, set), set)
IsAntiSymmetricUnder(Related(_, _), set) == IsAntiSymmetric(Tabled(Related, set), set)
IsTransitiveUnder(Related(_, _), set) == IsTransitive(Tabled(Related, set), set)
IsPartiallyOrderedUnder(Related(_, _), set) == IsPartiallyOrdered(Tabled(Related, set), set)
IsTotallyOrderedUnder(Related(_, _), set) == IsTotallyOrdered(Tabled(Related, set), set)
IsStrictlyPartiallyOrderedUnder(Related(_, _), set) == IsStrictlyPartiallyOrdered(Tabled(Related, set), set)
IsStrictlyTotallyOrderedUnder(Related(_, _), set) == IsStrictlyTotallyOrdered(Tabled(Related, set), set)
\* Warshall's algorithm.
TransitiveClosure(related, set) ==
    LET Through(via, known) == [a, b \in set |-> known[a, b] \/ (known[a, via] /\ known[via, b])]
    IN  OverSet(Through, [a, b \in set |-> related[a, b]], set)
ReflexiveTransitiveClosure(related, set) == TransitiveClosure([a, b \in set |-> a = b \/ related[a, b]], set)
IsConnected(related, set) == LET reaches == ReflexiveTransitiveClosure(related, set) IN \A a, b \in set : reaches[a, b]
====
