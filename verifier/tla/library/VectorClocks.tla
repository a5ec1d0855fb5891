---- MODULE VectorClocks ----
EXTENDS Naturals, Sequences, Functions
LOCAL INSTANCE Folding
\* An entry may follow another if its clock is ahead for some node. A clock without a node has 0 for it.
LOCAL IsAheadSomewhere(clock, other) ==
    \E node \in DOMAIN clock : clock[node] > (IF node \in DOMAIN other THEN other[node] ELSE 0)
IsCausalOrder(log, ClockOf(_)) ==
    \A late \in 2..Len(log) : \A early \in 1..late - 1 : IsAheadSomewhere(ClockOf(log[late]), ClockOf(log[early]))
\* An event's clock has a greater sum than that of any event that it knows of. Entries with equal sums keep their order.
\* TLC's order of concurrent events follows its fingerprints, so no model can rely on it.
CausalOrder(log, ClockOf(_), NodeOf(_), NodesIn(_)) ==
    LET Weight(clock) == Total(LAMBDA node : clock[node], NodesIn(clock))
        ranked == Listed({<<Weight(ClockOf(log[i])), i>> : i \in 1..Len(log)})
    IN  [place \in 1..Len(log) |-> log[ranked[place][2]]]
====
