---- MODULE SyncTerminationDetection ----
\* What any termination detector must do when messages take no time: raise a flag after the
\* last node falls idle, and never before. The formulation and its names follow Stephan Merz's.
EXTENDS Naturals

CONSTANT N
ASSUME NAssumption == N \in Nat /\ N >= 1

Node == 0 .. (N - 1)

VARIABLES active, terminationDetected
vars == <<active, terminationDetected>>

TypeOK == active \in [Node -> BOOLEAN] /\ terminationDetected \in BOOLEAN

terminated == ~(\E n \in Node : active[n])

Init == TypeOK /\ (terminationDetected => terminated)

Becomes(n, working) == active' = [active EXCEPT ![n] = working]

\* The flag may go up in the very step in which the last node stops.
Terminate(i) ==
    /\ active[i] /\ Becomes(i, FALSE)
    /\ (terminationDetected' = terminated' \/ UNCHANGED terminationDetected)

Wakeup(i, j) == active[i] /\ Becomes(j, TRUE) /\ UNCHANGED terminationDetected

DetectTermination == terminated /\ UNCHANGED active /\ terminationDetected' = TRUE

Next == \/ DetectTermination
        \/ \E i \in Node : (Terminate(i) \/ (\E j \in Node : Wakeup(i, j)))

Spec == Init /\ [][Next]_vars /\ WF_vars(DetectTermination)

\* Two consequences of Spec.
Stable == [](terminationDetected => []terminated)
Live   == terminated ~> terminationDetected
====
