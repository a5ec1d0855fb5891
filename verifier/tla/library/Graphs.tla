---- MODULE Graphs ----
\* A graph is a record with a set `node` and a set `edge` of pairs.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Relation
IsDirectedGraph(graph) == DOMAIN graph = {"node", "edge"} /\ graph.edge \subseteq graph.node \X graph.node
IsUndirectedGraph(graph) == IsDirectedGraph(graph) /\ \A <<a, b>> \in graph.edge : <<b, a>> \in graph.edge
DirectedSubgraph(graph) ==
    UNION {[node : {kept}, edge : SUBSET (graph.edge \cap (kept \X kept))] : kept \in SUBSET graph.node}
UndirectedSubgraph(graph) == {part \in DirectedSubgraph(graph) : IsUndirectedGraph(part)}
LOCAL IsWalk(nodes, graph) == Len(nodes) > 0 /\ \A i \in 2..Len(nodes) : <<nodes[i - 1], nodes[i]>> \in graph.edge
Path(graph) == {nodes \in Seq(graph.node) : IsWalk(nodes, graph)}
SimplePath(graph) ==
    {nodes \in UNION {[1..length -> graph.node] : length \in 1..Cardinality(graph.node)} :
        IsWalk(nodes, graph) /\ \A i, j \in DOMAIN nodes : i < j => nodes[i] # nodes[j]}
ConnectionsIn(graph) == ReflexiveTransitiveClosure([a, b \in graph.node |-> <<a, b>> \in graph.edge], graph.node)
AreConnectedIn(a, b, graph) == {a, b} \subseteq graph.node /\ ConnectionsIn(graph)[a, b]
IsStronglyConnected(graph) == LET reaches == ConnectionsIn(graph) IN \A a, b \in graph.node : reaches[a, b]
Successors(graph, a) == {b \in graph.node : <<a, b>> \in graph.edge}
Predecessors(graph, b) == {a \in graph.node : <<a, b>> \in graph.edge}
IsTreeWithRoot(graph, top) ==
    /\ IsDirectedGraph(graph)
    /\ Successors(graph, top) = {}
    /\ \A a \in graph.node : Cardinality(Successors(graph, a)) <= 1 /\ AreConnectedIn(a, top, graph)
Transpose(graph) == [node |-> graph.node, edge |-> {<<b, a>> : <<a, b>> \in graph.edge}]
====
