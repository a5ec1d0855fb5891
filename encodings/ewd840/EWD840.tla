---- MODULE EWD840 ----
\* Termination detection on a ring.
\*
\* The algorithm is by E. W. Dijkstra, W. H. J. Feijen and A. J. M. van Gasteren (EWD 840).
\* The choice of variables, actions and properties, and their names, follow Stephan Merz's
\* formulation in TLA+.
\*
\* N nodes work, wake each other with instantaneous messages, and fall idle. Node 0 wants to
\* learn that all are idle, so it sends a token down the ring: N-1, N-2, ..., 0. A message can
\* wake a node that the token has already left. Its sender then turns black, the black rubs off
\* on the token, and node 0 knows that it must try again.
EXTENDS Naturals

CONSTANT N
ASSUME NAssumption == N \in Nat /\ N >= 1

Node  == 0 .. (N - 1)
Color == {"black", "white"}

VARIABLES
    active,  \* active[n]: node n is working
    color,   \* color[n]: black if n may have woken a node behind the token
    tpos,    \* who has the token
    tcolor   \* black once the current round is spoilt

vars == <<active, color, tpos, tcolor>>

TypeOK == /\ active \in [Node -> BOOLEAN]
          /\ color \in [Node -> Color]
          /\ tpos \in Node
          /\ tcolor \in Color

Idle(n)  == ~active[n]
Black(n) == color[n] = "black"
AllIdle  == \A n \in Node : Idle(n)

\* The round cannot succeed, as far as the token's holder n can tell.
Spoilt(n) == tcolor = "black" \/ Black(n)

----
\* The three colouring rules. Faults.tla has a wrong version of each.

Incriminates(sender, receiver) == sender < receiver
TokenLeaving(n) == IF Black(n) THEN "black" ELSE tcolor
ColorsAfterPass(n) == [color EXCEPT ![n] = "white"]

----
\* A black token stands for "no round has succeeded yet". Everything else is arbitrary.
Init == /\ tcolor = "black"
        /\ tpos \in Node
        /\ active \in [Node -> BOOLEAN]
        /\ color \in [Node -> Color]

\* After a spoilt round, node 0 starts a clean one.
InitiateProbe ==
    /\ tpos = 0 /\ Spoilt(0)
    /\ tpos' = N - 1 /\ tcolor' = "white"
    /\ color' = [color EXCEPT ![0] = "white"]
    /\ UNCHANGED active

\* A working node keeps the token, unless the round is lost anyway.
PassToken(i) ==
    /\ tpos = i /\ (Idle(i) \/ Spoilt(i))
    /\ tpos' = i - 1 /\ tcolor' = TokenLeaving(i)
    /\ color' = ColorsAfterPass(i)
    /\ UNCHANGED active

SendMsg(i) ==
    /\ active[i]
    /\ UNCHANGED <<tpos, tcolor>>
    /\ \E j \in Node \ {i} :
           /\ color' = IF Incriminates(i, j) THEN [color EXCEPT ![i] = "black"] ELSE color
           /\ active' = [active EXCEPT ![j] = TRUE]

Deactivate(i) ==
    /\ active[i]
    /\ UNCHANGED <<tpos, tcolor, color>>
    /\ active' = [active EXCEPT ![i] = FALSE]

\* The detector must keep going. The computation that it watches owes nothing.
System      == InitiateProbe \/ (\E i \in 1 .. (N - 1) : PassToken(i))
Environment == \E i \in Node : (SendMsg(i) \/ Deactivate(i))
Next        == System \/ Environment

Safety == Init /\ [][Next]_vars
Spec   == Safety /\ WF_vars(System)

----
\* What is true of Spec.

terminationDetected == tpos = 0 /\ Idle(0) /\ ~Spoilt(0)

TerminationDetection == terminationDetected => AllIdle
Liveness             == AllIdle ~> terminationDetected

\* Inductive together with TypeOK: everyone behind the token is idle, or the round will be spoilt.
Inv == \/ P0:: \A n \in Node : (n > tpos => Idle(n))
       \/ P1:: \E n \in 0 .. tpos : Black(n)
       \/ P2:: tcolor = "black"

\* Starts in every state of the invariant, so that a search of states checks the induction.
CheckInductiveSpec == TypeOK /\ Inv /\ [][Next]_vars

\* `active` and `terminationDetected` here stand for the abstract variables of those names.
TD     == INSTANCE SyncTerminationDetection
TDSpec == TD!Spec

----
\* What is false of Spec. Each has an instructive counterexample.

TokenAlwaysBlack == tcolor = "black"
NeverChangeColor == [][color' = color]_vars

\* Nodes can take turns at being idle for ever.
FalseLiveness == (\A n \in Node : []<>Idle(n)) ~> terminationDetected

\* A node may work for ever in silence. SpecWFNext rules that out.
AllNodesTerminateIfNoMessages == <>[][\A n \in Node : ~SendMsg(n)]_vars => <>AllIdle
SpecWFNext == Safety /\ WF_vars(Next)

----
\* Why Liveness is true. Once all are idle nobody turns black, so at most two more rounds must start:
\* one to whiten the nodes behind the token, and a clean one. Within a round the token moves down.

RoundsToStart == IF \E n \in Node : n > tpos /\ Black(n) THEN 2
                 ELSE IF tcolor = "black" \/ (\E n \in Node : Black(n)) THEN 1
                 ELSE 0
Rank == <<RoundsToStart, tpos>>
====
