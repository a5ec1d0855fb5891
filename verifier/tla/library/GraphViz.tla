---- MODULE GraphViz ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC
LOCAL INSTANCE Folding
\* Nodes are numbered from 1. TLC names them by their fingerprints, which differ from run to run.
DotDiGraph(graph, NodeLabel(_), EdgeLabel(_)) ==
    LET nodes == Listed(graph.node)
        name == [a \in graph.node |-> ToString(CHOOSE i \in 1..Len(nodes) : nodes[i] = a)]
        Labelled(text, label) == text \o "[label=" \o ToString(label) \o "];"
        WithNode(a, text) == text \o Labelled(name[a], NodeLabel(a))
        WithEdge(pair, text) == text \o Labelled(name[pair[1]] \o "->" \o name[pair[2]], EdgeLabel(pair))
    IN  OverSet(WithEdge, OverSet(WithNode, "digraph MyGraph {", graph.node), graph.edge) \o "}"
====
