---- MODULE LockLog ----
EXTENDS Lock, Sequences, TLC, Json
Log == ndJsonDeserialize("lock.ndjson")
VARIABLE line

LogInit == Init /\ line = 1
LogNext == line <= Len(Log) /\ line' = line + 1 /\ LET e == Log[line] IN
    \/ e.event = "grant" /\ Grant(e.client)
    \/ e.event = "enter" /\ Enter(e.client)
    \/ e.event = "leave" /\ Leave(e.client)
Accepted == TLCGet("stats").diameter = Len(Log) + 1
====
