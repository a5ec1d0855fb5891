---- MODULE Commit ----
\* Two-phase commit, in which a site may crash and the coordinator then gives up.
\* After Gray, "Notes on data base operating systems", 1978.
CONSTANT Site
VARIABLES phase, at, ballots, up

TypeOK ==
    /\ phase \in {"start", "collecting", "commit", "abort"}
    /\ at \in [Site -> {"working", "ready", "committed", "aborted"}]
    /\ ballots \in [{"yes", "no"} -> SUBSET Site]
    /\ up \subseteq Site

Init ==
    /\ phase = "start"
    /\ at = [s \in Site |-> "working"]
    /\ ballots = [yes |-> {}, no |-> {}]
    /\ up = Site

Coordinator ==
    /\ UNCHANGED <<at, ballots, up>>
    /\ \/ phase = "start" /\ phase' = "collecting"
       \/ phase = "collecting" /\ ballots.yes = Site /\ phase' = "commit"
       \/ phase = "collecting" /\ (ballots.no # {} \/ up # Site) /\ phase' = "abort"

Vote(s) ==
    /\ at[s] = "working" /\ phase # "start"
    /\ \E choice \in {"yes", "no"} :
        /\ ballots' = [ballots EXCEPT ![choice] = @ \cup {s}]
        /\ at' = [at EXCEPT ![s] = IF choice = "yes" THEN "ready" ELSE "aborted"]
    /\ UNCHANGED <<phase, up>>

Obey(s) ==
    /\ phase \in {"commit", "abort"} /\ at[s] \in {"working", "ready"}
    /\ at' = [at EXCEPT ![s] = CASE phase = "commit" -> "committed" [] phase = "abort" -> "aborted"]
    /\ UNCHANGED <<phase, ballots, up>>

Crash(s) == up' = up \ {s} /\ UNCHANGED <<phase, at, ballots>>

Next == Coordinator \/ \E s \in up : Vote(s) \/ Obey(s) \/ Crash(s)

Safe == ~\E s, t \in Site : at[s] = "committed" /\ at[t] = "aborted"
====
