---- MODULE UndirectedGraphs ----
\* A graph is a record with a set `node` and a set `edge`. An edge is a set of two nodes, or of one for a loop.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Folding
LOCAL IsEdge(link) == Cardinality(link) \in 1..2
LOCAL IsEdgeAmong(link, nodes) == link \subseteq nodes /\ IsEdge(link)
LOCAL EdgesAmong(nodes) == {{a, b} : a, b \in nodes}
IsUndirectedGraph(graph) ==
    UNION graph.edge \subseteq graph.node /\ DOMAIN graph = {"node", "edge"} /\ \A link \in graph.edge : IsEdge(link)
IsLoopFreeUndirectedGraph(graph) == IsUndirectedGraph(graph) /\ \A link \in graph.edge : Cardinality(link) = 2
UndirectedSubgraph(graph) ==
    UNION {[node : {kept}, edge : SUBSET {link \in graph.edge : IsEdgeAmong(link, kept)}] : kept \in SUBSET graph.node}
UndirectedGraphs(nodes) == {[node |-> nodes, edge |-> some] : some \in SUBSET EdgesAmong(nodes)}
Path(graph) ==
    {nodes \in Seq(graph.node) : Len(nodes) > 0 /\ \A i \in 2..Len(nodes) : {nodes[i - 1], nodes[i]} \in graph.edge}
SimplePath(graph) == SimpleWalks(LAMBDA a, b : {a, b} \in graph.edge, graph.node)
ConnectedComponents(graph) ==
    LET Joined(link, parts) ==
            LET touched == {part \in parts : part \cap link # {}}
            IN  CASE IsEdgeAmong(link, graph.node) -> (parts \ touched) \cup {UNION touched}
    IN  OverSet(Joined, {{a} : a \in graph.node}, graph.edge)
AreConnectedIn(a, b, graph) == \E part \in ConnectedComponents(graph) : {a, b} \subseteq part
IsStronglyConnected(graph) == ConnectedComponents(graph) = {graph.node}
IsConnectedComponent(nodes, graph) ==
    /\ nodes \subseteq graph.node
    /\ IsStronglyConnected([node |-> nodes, edge |-> {link \in graph.edge : IsEdgeAmong(link, nodes)}])
====
