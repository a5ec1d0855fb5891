---- MODULE Folding ----
\* What the other library modules are built on.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
OverSet(Combine(_, _), start, set) == Primitive!FOLD_SET
\* Members come in ascending order, so folding over the indices goes from left to right.
OverSeq(Combine(_, _), start, seq) == OverSet(LAMBDA i, sofar : Combine(sofar, seq[i]), start, 1..Len(seq))
Total(Weight(_), set) == OverSet(LAMBDA member, sofar : sofar + Weight(member), 0, set)
Listed(set) == OverSet(LAMBDA member, sofar : Append(sofar, member), <<>>, set)
\* The sequences of distinct nodes in which each leads to the next. Each round makes those that are one node longer.
SimpleWalks(Leads(_, _), nodes) ==
    LET Onward(walk) == {next \in nodes : Leads(walk[Len(walk)], next) /\ \A i \in DOMAIN walk : walk[i] # next}
        Longer(walks) == UNION {{Append(walk, next) : next \in Onward(walk)} : walk \in walks}
        Round(counter, sofar) == <<Longer(sofar[1]), sofar[1] \cup sofar[2]>>
    IN  OverSet(Round, <<{<<node>> : node \in nodes}, {}>>, nodes)[2]
LOCAL Require(condition, message) == Primitive!ASSERT
Copies(bag, item) == CASE Require(bag[item] > 0, "a bag's counts must be positive") -> bag[item]
\* The first and the last of these places that fit, or 0. Those beyond it are not tried.
FirstThat(Fits(_), first, last) == OverSet(LAMBDA i, found : IF found = 0 /\ Fits(i) THEN i ELSE found, 0, first..last)
LastThat(Fits(_), first, last) ==
    LET back == FirstThat(LAMBDA i : Fits((first + last) - i), first, last)
    IN  IF back = 0 THEN 0 ELSE (first + last) - back
====
