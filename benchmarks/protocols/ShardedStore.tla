---- MODULE ShardedStore ----
\* Keys move between servers with their values. None is stored twice, and none is lost.
\* After the key-value store of Hawblitzel and others, "IronFleet", 2015.
CONSTANTS Server, Key, Value, Nil
ASSUME Nil \notin Value
VARIABLES shard, table, moving

TypeOK ==
    /\ shard \in [Server -> SUBSET Key]
    /\ table \in [Server -> [Key -> Value \cup {Nil}]]
    /\ moving \subseteq Server \X Key \X (Value \cup {Nil})

Init ==
    /\ \E home \in [Key -> Server] : shard = [s \in Server |-> {k \in Key : home[k] = s}]
    /\ table = [s \in Server |-> [k \in Key |-> Nil]]
    /\ moving = {}

Put(s, k, v) ==
    /\ k \in shard[s]
    /\ table' = [table EXCEPT ![s][k] = v]
    /\ UNCHANGED <<shard, moving>>

Move(s, k, to) ==
    /\ k \in shard[s]
    /\ shard' = [shard EXCEPT ![s] = @ \ {k}]
    /\ table' = [table EXCEPT ![s][k] = Nil]
    /\ moving' = moving \cup {<<to, k, table[s][k]>>}

Adopt ==
    \E <<to, k, v>> \in moving :
        /\ moving' = moving \ {<<to, k, v>>}
        /\ shard' = [shard EXCEPT ![to] = @ \cup {k}]
        /\ table' = [table EXCEPT ![to][k] = v]

Next == Adopt \/ \E s \in Server, k \in Key : (\E v \in Value : Put(s, k, v)) \/ \E to \in Server : Move(s, k, to)

Safe ==
    \A k \in Key :
        /\ \A s, t \in Server : table[s][k] # Nil /\ table[t][k] # Nil => s = t
        /\ (\E s \in Server : k \in shard[s]) \/ \E parcel \in moving : parcel[2] = k
====
