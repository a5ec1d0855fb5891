---- MODULE StoreLog ----
\* Is the log a run of Store? It does not say which key was copied, so there the search has to try each.
EXTENDS Store, Sequences, TLC, Json, IOUtils
Log == ndJsonDeserialize(IOEnv.LOG)
VARIABLE line

Is(event) == line <= Len(Log) /\ Log[line].event = event /\ line' = line + 1
LogInit == Init /\ line = 1
LogNext == LET e == Log[line] IN
    \/ Is("lock") /\ Lock(e.client, e.key)
    \/ Is("write") /\ Write(e.client, e.key, e.value)
    \/ Is("unlock") /\ Unlock(e.client, e.key)
    \/ Is("read") /\ data[e.key] = e.value /\ UNCHANGED vars
    \/ Is("copy") /\ \E k \in Keys : Copy(k)
    \/ Is("copy all") /\ CopyAll
Accepted == TLCGet("stats").diameter = Len(Log) + 1
====
