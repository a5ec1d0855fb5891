/*
 * Two-phase commit of one transaction, with a crash and a recovery.
 *
 * The idea is from the Carousel protocol, by way of the model of it in kmsalem/Carousel-TLA,
 * whose five property names are kept.
 *
 * A client sends its transaction to any subset of N participants. Each of those replies to the
 * client and, without being asked, votes to the coordinator. The client votes last. The
 * coordinator commits if every vote is yes, and announces the outcome until all acknowledge it.
 *
 * Participant 0 crashes at any moment. That loses its unread messages, but not its log.
 * Nobody repeats a request, so losing one blocks the transaction: the model's only deadlock.
 *
 * Each of these macros plants one fault:
 *   CRASHES=2  AMNESIA  IGNORE_NO_VOTE  EAGER_CLIENT  UNILATERAL_COMMIT  LOST_ROSTER
 */

#ifndef N
#define N 3
#endif

#ifndef CRASHES
#define CRASHES 1
#endif

#define TRANSACTION 1

mtype = { Active, Prepared, Refused, Committed, Aborted, Down };

mtype client = Active;
mtype coordinator = Active;
mtype participant[N] = Active;
bool involved[N];                       /* the roster: who was sent the transaction */

chan request[N]  = [1] of { byte };     /* client -> participant: the transaction */
chan reply       = [N] of { byte };     /* participant -> client: the same */
chan roster_size = [1] of { byte };     /* client -> coordinator */
chan vote        = [N] of { bool };     /* participant -> coordinator */
chan client_vote = [1] of { bool };     /* client -> coordinator */
chan outcome     = [1] of { bool };     /* coordinator -> client: commit? */
chan decision[N] = [1] of { bool };     /* coordinator -> participant: commit? */
chan ack         = [N] of { bool };     /* participant -> coordinator */

/* Declared first, so that a participant's pid is its index. */
#define status participant[_pid]

inline enter(state) {
    status = state;
    logged = state
}

active [N] proctype Participant() {
    mtype logged = Active;              /* survives a crash */
    byte transaction;
    bool commit;

end_serving:
    do
    :: atomic {
           status == Active && nempty(request[_pid]) ->
           request[_pid] ? transaction;
           reply ! transaction;
           if
           :: vote ! true;
#ifdef UNILATERAL_COMMIT
              enter(Committed)
#else
              enter(Prepared)
#endif
           :: vote ! false;
              enter(Refused)
           fi
       }
    :: atomic {
           (status == Prepared || status == Refused) && nempty(decision[_pid]) ->
           decision[_pid] ? commit;
           assert(!(commit && status == Refused));
           if
           :: commit && status == Prepared -> enter(Committed)
           :: else -> enter(Aborted)
           fi;
           ack ! true
       }
    :: atomic {
           status == Down ->
#ifdef AMNESIA
           status = Active
#else
           status = logged
#endif
       }
    od
}

active proctype Client() {
    byte i, asked, answer;
    bool commit;

    for (i : 0 .. N - 1) {
        if
        :: atomic { request[i] ! TRANSACTION; involved[i] = true; asked++ }
        :: skip
        fi
    }
    roster_size ! asked;

    do
    :: asked > 0 -> atomic { reply ? answer; assert(answer == TRANSACTION); asked-- }
    :: else -> break
    od;

    if
    :: client_vote ! true;
#ifdef EAGER_CLIENT
       client = Committed;
#endif
    :: client_vote ! false;
       client = Refused
    fi;

    outcome ? commit;
    assert(!(commit && client == Refused));
    client = (commit -> Committed : Aborted)
}

active proctype Coordinator() {
    byte i, voters;
    bool yes, announced, commit = true;

    roster_size ? voters;
    for (i : 1 .. voters) {
        atomic {
            vote ? yes;
#ifndef IGNORE_NO_VOTE
            commit = commit && yes
#endif
        }
    }
    coordinator = Prepared;

    atomic {
        client_vote ? yes;
        commit = commit && yes;
        coordinator = (commit -> Committed : Aborted)
    }

    /* The client reads one outcome and its channel holds one more, so there are at most two
       rounds: enough for one crash. */
    do
    :: announced && len(ack) == voters -> break
    :: atomic { outcome ! commit; announced = true }
       for (i : 0 .. N - 1) {
           if
           :: involved[i] ->
              decision[i] ! commit;
#ifdef LOST_ROSTER
              involved[i] = false
#endif
           :: else
           fi
       }
    od
}

active [CRASHES] proctype Crash() {
    atomic {
        participant[0] = Down;
        if
        :: nempty(request[0]) -> request[0] ? _
        :: empty(request[0])
        fi;
        if
        :: nempty(decision[0]) -> decision[0] ? _
        :: empty(decision[0])
        fi
    }
}

#define P0 participant[0]

/* The client commits only what the coordinator has. */
ltl client_Committed_Co { [] (client == Committed -> coordinator == Committed) }

/* If the client commits, an involved participant has voted yes, and will commit. */
ltl client_Committed_P0_involved {
    [] ((client == Committed && involved[0]) ->
        ((P0 == Prepared || P0 == Committed || P0 == Down) && <> (P0 == Committed)))
}

/* A bystander commits nothing. */
ltl client_Committed_P0_not_involved { [] ((client == Committed && !involved[0]) -> P0 != Committed) }

/* If the client aborts, an involved participant will too. */
ltl client_Aborted_P0_involved { [] ((client == Aborted && involved[0]) -> <> (P0 == Aborted)) }

/* A participant commits only after the coordinator, and the client follows. */
ltl P0_committed {
    [] (P0 == Committed -> (coordinator == Committed && client != Aborted && <> (client == Committed)))
}
