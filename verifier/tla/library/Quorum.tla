---- MODULE Quorum ----
LOCAL IsClosedUpwards(quorums, set) == \A quorum \in quorums, member \in set : quorum \cup {member} \in quorums
QuorumSystem(set) ==
    {quorums \in SUBSET SUBSET set :
        set \in quorums /\ IsClosedUpwards(quorums, set) /\ \A one, other \in quorums : one \cap other # {}}
====
