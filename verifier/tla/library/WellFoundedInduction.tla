---- MODULE WellFoundedInduction ----
\* A relation is a set of pairs, each with its smaller member first. What is refused speaks of all functions.
EXTENDS NaturalsInduction
LOCAL INSTANCE Folding
OpToRel(Below(_, _), set) == {<<a, b>> \in set \X set : Below(a, b)}
SetLessThan(top, pairs, set) == {a \in set : <<a, top>> \in pairs}
PreImage(Image(_), set, pairs) == OpToRel(LAMBDA a, b : <<Image(a), Image(b)>> \in pairs, set)
IsTransitivelyClosedOn(pairs, set) ==
    LET Under(top) == SetLessThan(top, pairs, set)
    IN  \A top \in set : \A a \in Under(top) : Under(a) \subseteq Under(top)
TransitiveClosureOn(pairs, set) ==
    LET Through(via, known) == known \cup (SetLessThan(via, known, set) \X {b \in set : <<via, b>> \in known})
    IN  OverSet(Through, OpToRel(LAMBDA a, b : <<a, b>> \in pairs, set), set)
\* On a finite set, an endless descent would go round a cycle.
IsWellFoundedOn(pairs, set) == LET leads == TransitiveClosureOn(pairs, set) IN \A a \in set : <<a, a>> \notin leads
LexPairOrdering(major, minor, left, right) ==
    OpToRel(LAMBDA a, b : <<a[1], b[1]>> \in major \/ (a[1] = b[1] /\ <<a[2], b[2]>> \in minor), left \X right)
LexProductOrdering(pairs, set, length) ==
    LET Below(a, b) == \E i \in 1..length : <<a[i], b[i]>> \in pairs /\ \A j \in 1..i - 1 : a[j] = b[j]
    IN  OpToRel(Below, [1..length -> set])
WFInductiveDefines(f, set, Step(_, _)) == f = [a \in set |-> Step(f, a)]
WFDefOn(pairs, set, Step(_, _)) == Refused
OpDefinesFcn(f, set, Step(_, _)) == Refused
WFInductiveUnique(set, Step(_, _)) == Refused
====
