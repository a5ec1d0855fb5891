\* ENABLED of an action that was passed in is a state predicate, so it is undefined even in a state with no step.
\* expect: Served error, Possible holds
---- MODULE EnabledOfArgument ----
EXTENDS Naturals
VARIABLE jobs

Can(Action) == ENABLED Action
Fair(Action) == WF_jobs(Action)
AtFirstAndAlways(Action) == Can(Action) /\ [](ENABLED Action)

Init == jobs = 1
Next == jobs > 0 /\ jobs' = jobs - 1
Spec == Init /\ [][Next]_jobs
Served == Fair(jobs = 0 /\ jobs' = 6 \div 0)
Possible == AtFirstAndAlways(jobs' = 1)
====
