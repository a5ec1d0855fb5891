---- MODULE Library ----
\* One small machine for each part of the library. Each has a next-state relation and an invariant of its own.
EXTENDS Integers, Sequences, FiniteSets, FiniteSetsExt, UndirectedGraphs, VectorClocks, Statistics, CSV
CONSTANT N
VARIABLE x
Nodes == 1..N
Empty == x = {}
Zero == x = 0

Link == \E a, b \in Nodes : a < b /\ x' = x \cup {{a, b}}
Parts == Cardinality(ConnectedComponents([node |-> Nodes, edge |-> x])) + Cardinality(x) >= N

Regroup == x' \in kSubset(2, Nodes)
Pair == Cardinality(x) <= 2

Count == x' = (x + 1) % N
Events == [i \in Nodes |-> [node |-> "a", clock |-> [a |-> N + 1 - i]]]
Sorted == CausalOrder(Events, LAMBDA e : e.clock, LAMBDA e : e.node, LAMBDA c : DOMAIN c)
Causal == Sorted[x + 1].clock.a = x + 1

Even == ChiSquare(<<1, 1, 1>>, <<1000 + x, 1001 + x, 999 + x>>, "0.05")

Table == CSVRead(<<"number", "name">>, ",", "table.csv")
Named == Table[x + 1].name # ""

Double == [i \in Int |-> 2 * i]
Doubled == Double[x - 1] < Double[x]
====
