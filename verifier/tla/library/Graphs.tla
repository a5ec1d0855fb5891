---- MODULE Graphs ----
\* A graph is a record with a set `node` and a set `edge` of pairs.
EXTENDS Naturals, Sequences, FiniteSets, SequencesExt, Relation
LOCAL INSTANCE Folding
IsDirectedGraph(graph) == graph.edge \subseteq graph.node \X graph.node /\ DOMAIN graph = {"node", "edge"}
IsUndirectedGraph(graph) == IsDirectedGraph(graph) /\ \A <<a, b>> \in graph.edge : <<b, a>> \in graph.edge
DirectedSubgraph(graph) ==
    UNION {[node : {kept}, edge : SUBSET (graph.edge \cap (kept \X kept))] : kept \in SUBSET graph.node}
UndirectedSubgraph(graph) == {part \in DirectedSubgraph(graph) : IsUndirectedGraph(part)}
Path(graph) ==
    {nodes \in Seq(graph.node) : Len(nodes) > 0 /\ \A i \in 2..Len(nodes) : <<nodes[i - 1], nodes[i]>> \in graph.edge}
SimplePath(graph) == SimpleWalks(LAMBDA a, b : <<a, b>> \in graph.edge, graph.node)
LOCAL Edges(graph) == [a, b \in graph.node |-> <<a, b>> \in graph.edge]
ConnectionsIn(graph) == ReflexiveTransitiveClosure(Edges(graph), graph.node)
AreConnectedIn(a, b, graph) == {a, b} \subseteq graph.node /\ ConnectionsIn(graph)[a, b]
IsStronglyConnected(graph) == LET reaches == ConnectionsIn(graph) IN \A a, b \in graph.node : reaches[a, b]
Successors(graph, a) == {b \in graph.node : <<a, b>> \in graph.edge}
Predecessors(graph, b) == {a \in graph.node : <<a, b>> \in graph.edge}
IsTreeWithRoot(graph, top) ==
    /\ IsDirectedGraph(graph)
    /\ top \in graph.node
    /\ Successors(graph, top) = {}
    /\ \A a \in graph.node : Cardinality(Successors(graph, a)) <= 1 /\ AreConnectedIn(a, top, graph)
Transpose(graph) == [node |-> graph.node, edge |-> {<<b, a>> : <<a, b>> \in graph.edge}]
AllSuccessors(graph, some) == UNION {Successors(graph, a) : a \in some}
AllPredecessors(graph, some) == UNION {Predecessors(graph, b) : b \in some}
OutDegree(graph, a) == Cardinality(Successors(graph, a))
InDegree(graph, b) == Cardinality(Predecessors(graph, b))
Leaves(graph) == {a \in graph.node : OutDegree(graph, a) = 0}
Roots(graph) == {b \in graph.node : InDegree(graph, b) = 0}
LOCAL Walks(graph) == TransitiveClosure(Edges(graph), graph.node)
Descendants(graph, a) == LET leads == Walks(graph) IN {b \in graph.node : leads[a, b]}
Ancestors(graph, b) == LET leads == Walks(graph) IN {a \in graph.node : leads[a, b]}
HasCycle(graph) == LET leads == Walks(graph) IN \E a \in graph.node : leads[a, a]
IsDag(graph) == IsDirectedGraph(graph) /\ ~HasCycle(graph)
IsBipartiteWithPartitions(graph, left, right) ==
    /\ \A a \in left : a \notin right
    /\ graph.node \subseteq left \cup right
    /\ graph.edge \subseteq (left \X right) \cup (right \X left)
GraphUnion(one, other) == [part \in {"node", "edge"} |-> one[part] \cup other[part]]
EmptyGraph == [part \in {"node", "edge"} |-> {}]
Graphs(nodes) == {[node |-> nodes, edge |-> some] : some \in SUBSET (nodes \X nodes)}
====
