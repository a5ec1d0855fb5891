---- MODULE Requests ----
\* A client receives only answers to what it has asked. A database stands behind the server.
\* After the client, server and database of Koenig, Padon, Immerman and Aiken, "First-order quantified separators", 2020.
CONSTANTS Client, Query, Answer, Fits, Job
ASSUME Fits \subseteq Query \X Answer
VARIABLES asked, jobs, lookups, results, replies, received

TypeOK ==
    /\ asked \subseteq [client : Client, query : Query]
    /\ jobs \subseteq [job : Job, client : Client]
    /\ lookups \subseteq [job : Job, query : Query]
    /\ results \subseteq [job : Job, answer : Answer]
    /\ replies \subseteq [client : Client, answer : Answer]
    /\ received \in [Client -> SUBSET Answer]

Init == asked = {} /\ jobs = {} /\ lookups = {} /\ results = {} /\ replies = {} /\ received = [c \in Client |-> {}]

Ask ==
    /\ \E c \in Client, q \in Query : asked' = asked \cup {[client |-> c, query |-> q]}
    /\ UNCHANGED <<jobs, lookups, results, replies, received>>

Forward ==
    /\ \E request \in asked, j \in Job :
        /\ \A open \in jobs : open.job # j
        /\ jobs' = jobs \cup {[job |-> j, client |-> request.client]}
        /\ lookups' = lookups \cup {[job |-> j, query |-> request.query]}
    /\ UNCHANGED <<asked, results, replies, received>>

LookUp ==
    /\ \E lookup \in lookups, a \in Answer :
        /\ <<lookup.query, a>> \in Fits
        /\ results' = results \cup {[job |-> lookup.job, answer |-> a]}
    /\ UNCHANGED <<asked, jobs, lookups, replies, received>>

Reply ==
    /\ \E result \in results, open \in jobs :
        /\ open.job = result.job
        /\ replies' = replies \cup {[client |-> open.client, answer |-> result.answer]}
    /\ UNCHANGED <<asked, jobs, lookups, results, received>>

Receive ==
    /\ \E reply \in replies : received' = [received EXCEPT ![reply.client] = @ \cup {reply.answer}]
    /\ UNCHANGED <<asked, jobs, lookups, results, replies>>

Next == Ask \/ Forward \/ LookUp \/ Reply \/ Receive

Safe == \A c \in Client : \A a \in received[c] : \E r \in asked : r.client = c /\ <<r.query, a>> \in Fits

Pairs == LET q == CHOOSE q \in Query : TRUE
             a == CHOOSE a \in Answer : TRUE
         IN {<<q, a>>} \cup ((Query \ {q}) \X (Answer \ {a}))
====
