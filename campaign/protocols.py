"""Small protocols with sequences, counts, quorums, sums and choices, each with an invariant that is inductive.

A slot is written `$right; right ? wrong; wrong$`. With a right text in every slot, the invariant is inductive at every
size. A wrong text is a slip that usually breaks it.
"""

from __future__ import annotations

from typing import NamedTuple


class Protocol(NamedTuple):
    bounds: dict[str, str]  # for each variable, a finite set that may mention the earlier variables
    types: str
    initial: str
    actions: tuple[str, ...]  # each may use a node `n`, a node `m` and a number `v`, and leaves the unprimed unchanged
    invariant: str
    leaves: dict[str, str]  # what a random claim may say of the state, by kind of expression
    definitions: str = ""
    has_quorums: bool = False


_MAJORITY = r"""Enough(T) == $2 * Cardinality(T) > Cardinality(Node); Cardinality(T) > Cardinality(Node \ T)
    ; Cardinality(T) >= Cardinality(Node) \div 2 + 1
    ; \E Q \in SUBSET T : 2 * Cardinality(Q) > Cardinality(Node)
    ? 2 * Cardinality(T) >= Cardinality(Node); Cardinality(T) >= (Cardinality(Node) + 1) \div 2; Cardinality(T) > N
    ; \E Q \in SUBSET T : 2 * Cardinality(Q) >= Cardinality(Node)$"""
_QUORUM = r"""ASSUME $Quorum \subseteq SUBSET Node; \A Q \in Quorum : Q \subseteq Node$
ASSUME $\A Q, R \in Quorum : Q \cap R # {}; \A Q, R \in Quorum : \E k \in Q : k \in R
    ? \A Q \in Quorum : Q # {}; \A Q \in Quorum : \E R \in Quorum : Q \cap R # {}$
Enough(T) == $\E Q \in Quorum : Q \subseteq T; \E Q \in Quorum : \A k \in Q : k \in T
    ? \E Q \in Quorum : Q \cap T # {}$"""

SORTED_LOG = Protocol(
    {"log": "Short(0..2, 3)", "top": "0..3"},
    r"$log \in Seq(Nat); log \in Seq(Int) ? log \in Seq(0..N)$ /\ top \in Nat",
    r"log = <<>> /\ top = $0; N ? N - 1$",
    (
        r"""$v > 0; v >= 1 ? TRUE$ /\ log' = $Append(log, top + v); log \o <<top + v>> ? <<top + v>> \o log$
            /\ top' = $top + v; top + v + 1 ? top + v - 1$""",
        r"$log # <<>>; Len(log) > 0 ? TRUE$ /\ log' = $Tail(log); SubSeq(log, 2, Len(log)) ? Tail(log) \o <<0>>$",
        r"$v <= Len(log); v < Len(log) ? v <= Len(log) + 1$ /\ log' = SubSeq(log, $1; 2 ? 0$, v)",
        r"log' = $SelectSeq(log, LAMBDA e : e # v); SelectSeq(log, LAMBDA e : e > v) ? Kept(log) \o log$",
    ),
    r"""(\A i, j \in $1..Len(log); DOMAIN log ? 0..Len(log)$ : $i < j ? i <= j$ => log[i] < log[j])
        /\ $\A i \in DOMAIN log : log[i] <= top; \A e \in Items(log) : e <= top
        ? \A i \in 2..Len(log) : log[i] <= top; \A i \in DOMAIN log : log[i] < top$""",
    {"seq": "log", "int": "top"},
)
FIFO = Protocol(
    {"got": "Short(0..1, 2)", "queue": "Short(0..1, 2)", "sent": r"{got \o queue, queue \o got, got, queue}"},
    r"got \in Seq(Nat) /\ queue \in Seq($Nat; 0..N ? 1..N$) /\ sent \in Seq(Nat)",
    r"got = <<>> /\ queue = <<>> /\ sent = <<>>",
    (
        r"""$Len(queue) < N; Len(queue) + 1 <= N ? Len(queue) <= N$ /\ sent' = Append(sent, v)
            /\ queue' = $Append(queue, v); queue \o <<v>> ? <<v>> \o queue$""",
        r"""queue # <<>> /\ got' = Append(got, $Head(queue); queue[1] ? queue[Len(queue)]$)
            /\ queue' = $Tail(queue); SubSeq(queue, 2, Len(queue)) ? SubSeq(queue, 1, Len(queue) - 1)$""",
        r"got' = $got \o queue ? queue \o got$ /\ queue' = <<>>",
    ),
    r"""$sent = got \o queue; got \o queue = sent
        ; Prefix(got, sent) /\ queue = SubSeq(sent, Len(got) + 1, Len(sent))
        ? Prefix(got, sent); sent = queue \o got$ /\ Len(queue) $<= ? <$ N""",
    {"seq": "got; queue; sent"},
)
CHANNELS = Protocol(
    {"wire": "[Node -> Short(1..2, 2)]", "acked": "[Node -> 0..1]"},
    r"""acked \in [Node -> Nat]
        /\ $wire \in [Node -> Seq(Nat)]; DOMAIN wire = Node /\ \A k \in Node : wire[k] \in Seq(Nat)$""",
    r"wire = [k \in Node |-> $<<>>; <<1>> ? <<0>>$] /\ acked = [k \in Node |-> 0]",
    (
        r"wire' = [wire EXCEPT ![n] = Append(@, $acked[n] ? acked[m]$ + $Len(@) + 1 ? Len(@); Len(wire[m]) + 1$)]",
        r"""$wire[n] # <<>> ? wire[m] # <<>>$ /\ wire' = [wire EXCEPT ![n] = Tail(@)]
            /\ acked' = [acked EXCEPT ![n] = $Head(wire[n]); @ + 1 ? wire[n][Len(wire[n])]$]""",
        r"wire' = [wire EXCEPT ![n] = $<<>>; SubSeq(@, 1, Len(@) - 1) ? Kept(@); wire[m]$]",
    ),
    r"\A k \in Node : \A i \in $DOMAIN wire[k]; 1..Len(wire[k]) ? 2..Len(wire[k])$ : wire[k][i] = acked[k] + i",
    {"seq": "wire[First]", "fun": r"acked; [x \in Node |-> Len(wire[x])]"},
)
REPLICAS = Protocol(
    {"log": "Short(0..1, 2)", "copy": r"[Node -> {<<>>, <<0>>, <<1>>, log}]", "commit": "0..2"},
    r"log \in Seq(Nat) /\ copy \in [Node -> Seq(Nat)] /\ commit \in $Nat; 0..Len(log) ? 1..Len(log)$",
    r"log = <<>> /\ copy = [k \in Node |-> <<>>] /\ commit = 0",
    (
        r"log' = $Append(log, v); log \o <<v, v>> ? <<v>> \o log$",
        r"""Len(copy[n]) $< ? <=$ Len(log)
            /\ copy' = [copy EXCEPT ![n] = $Append(@, log[Len(@) + 1]); SubSeq(log, 1, Len(@) + 1); log
            ? Append(@, log[Len(log)]); Append(@, v)$]""",
        r"$Len(copy[m]) >= Len(copy[n]); Prefix(copy[n], copy[m]) ? TRUE$ /\ copy' = [copy EXCEPT ![n] = copy[m]]",
        r"(\A k \in $Node ? Node \ {n}$ : Len(copy[k]) $> ? >=$ commit) /\ commit' = commit + 1",
    ),
    r"\A k \in Node : $Prefix(copy[k], log) ? Len(copy[k]) <= Len(log) + 1$ /\ commit <= Len(copy[k])",
    {"seq": "log; copy[First]", "int": "commit", "fun": r"[x \in Node |-> Len(copy[x])]"},
)
REFERENDUM = Protocol(
    {"yes": "SUBSET Node", "no": "SUBSET Node", "outcome": 'SUBSET {"yes", "no"}'},
    r'yes \subseteq Node /\ $no \in SUBSET Node; no \subseteq Node \ yes$ /\ outcome \subseteq {"yes", "no"}',
    r"yes = {} /\ no = {} /\ outcome = {}",
    (
        r"$n \notin no; n \notin yes \cup no ? n \notin yes$ /\ yes' = yes \cup {n}",
        r"n \notin yes /\ no' = no \cup $(Node \ yes); {n} ? {n, m}$",
        r"""Enough($yes ? yes \cup {n}$) /\ outcome' = outcome \cup {"yes"}""",
        r"""Enough($no; no \ {n} ? Node \ yes$) /\ outcome' = outcome \cup {"no"}""",
    ),
    r"""yes \cap no = {} /\ ("yes" \in outcome => Enough(yes)) /\ ("no" \in outcome => Enough(no))
        /\ $outcome # {"yes", "no"}; Cardinality(outcome) <= 1 ? Cardinality(outcome) < 1$""",
    {"set": "yes; no", "int": "Cardinality(outcome)"},
    _MAJORITY,
)
ELECTION = Protocol(
    {"vote": r"[Node -> Node \cup {None}]", "leaders": "SUBSET Node"},
    r"vote \in [Node -> Node \cup {None}] /\ leaders \subseteq Node",
    r"vote = [k \in Node |-> None] /\ leaders = {}",
    (
        r"$vote[n] = None; vote[n] \notin Node ? vote[n] # m; vote[m] = None$ /\ vote' = [vote EXCEPT ![n] = m]",
        r"Enough($Voters(n) ? Voters(n) \cup {n}; Node \ Voters(None)$) /\ leaders' = leaders \cup {n}",
        r"$vote[n] \notin leaders; leaders = {} ? n \notin leaders$ /\ vote' = [vote EXCEPT ![n] = None]",
    ),
    r"(\A k \in leaders : Enough(Voters(k))) /\ $(\A k, l \in leaders : k = l); Cardinality(leaders) <= 1$",
    {"set": "leaders; Voters(First); Voters(None)"},
    _MAJORITY + "\nVoters(c) == {k \\in Node : vote[k] = c}",
)
SEMAPHORE = Protocol(
    {"inside": "SUBSET Node", "waiting": "SUBSET Node", "free": "0..3"},
    r"inside \subseteq Node /\ waiting \subseteq Node /\ free \in $Nat; 0..N ? 1..N$",
    r"inside = {} /\ waiting = {} /\ free = N",
    (
        r"$n \notin inside ? TRUE$ /\ waiting' = waiting \cup {n}",
        r"""n \in waiting /\ $free > 0; Cardinality(inside) < N ? Cardinality(inside) <= N$
            /\ inside' = inside \cup {n} /\ waiting' = waiting \ {n} /\ free' = free - 1""",
        r"""{n, m} \subseteq inside /\ inside' = inside \ {n, m}
            /\ free' = free + $Cardinality({n, m}); (IF n = m THEN 1 ELSE 2) ? 2; 1$""",
        r"""Cardinality(waiting) <= $free ? free + 1; N$ /\ inside' = inside \cup waiting /\ waiting' = {}
            /\ free' = free - Cardinality(waiting)""",
    ),
    r"$inside \cap waiting = {} ? TRUE$ /\ Cardinality(inside) + free $= N ? <= N + 1; = N + 1$",
    {"set": "inside; waiting", "int": "free"},
)
BANK = Protocol(
    {"money": "[Node -> 0..2]", "moving": "0..2", "issued": "{Sum(money, Node) + moving, N}"},
    r"money \in [Node -> Nat] /\ moving \in Nat /\ issued \in Int",
    r"$money = [k \in Node |-> 0] ? money = [k \in Node |-> 1]$ /\ moving = N /\ issued = N",
    (
        r"money[n] $>= v; > v ? >= v - 1$ /\ money' = [money EXCEPT ![n] = @ - v] /\ moving' = moving + $v ? 1$",
        r"money' = [money EXCEPT ![n] = $@ + moving ? moving; money[m] + moving$] /\ moving' = 0",
        r"""money[n] >= v /\ money' = $[money EXCEPT ![n] = @ - v, ![m] = @ + v]
            ; [money EXCEPT ![n] = money[m], ![m] = money[n]] ? [money EXCEPT ![n] = @ - v, ![m] = money[m] + v]$""",
        r"money' = [money EXCEPT ![n] = 0] /\ issued' = issued - $money[n] ? money[m]$",
    ),
    r"Sum(money, $Node ? Node \ {First}$) + moving = issued /\ $TRUE; moving <= issued ? moving < issued$",
    {"fun": "money", "int": "moving; issued"},
)
BACKLOG = Protocol(
    {"jobs": "Short(0..2, 3)", "work": "{Total(jobs), 1}", "large": "0..2"},
    r"jobs \in Seq(Nat) /\ work \in Int /\ large \in Int",
    r"jobs = <<>> /\ work = 0 /\ large = 0",
    (
        r"""jobs' = $Append(jobs, v); <<v>> \o jobs ? jobs \o <<v, v>>$ /\ work' = work + $v ? 1$
            /\ large' = large + (IF v $> 1 ? >= 1$ THEN 1 ELSE 0)""",
        r"""jobs # <<>> /\ jobs' = Tail(jobs) /\ work' = work - $Head(jobs) ? jobs[Len(jobs)]$
            /\ large' = large - (IF Head(jobs) $> 1 ? > 2$ THEN 1 ELSE 0)""",
    ),
    r"""$work = Total(jobs); work = Sum(jobs, DOMAIN jobs) ? work = Total(Kept(jobs))$
        /\ large = $Len(Kept(jobs)); Cardinality({i \in DOMAIN jobs : jobs[i] > 1})
        ? Cardinality({e \in Items(jobs) : e > 1})$""",
    {"seq": "jobs", "int": "work; large"},
)
BACKOFF = Protocol(
    {"tries": "0..3", "delay": "0..9"},
    r"tries \in Nat /\ delay \in Int",
    r"tries = 0 /\ delay = 1",
    (
        r"tries' = tries + $1 ? 2; v$ /\ delay' = $2 * delay; delay + Doubled(tries) ? delay + 2; delay + tries + 1$",
        r"$tries > 0; tries # 0 ? delay > 0$ /\ tries' = tries - 1 /\ delay' = $delay \div 2 ? delay - 1$",
        r"tries' = v /\ delay' = $Doubled(v) ? Doubled(v + 1); v + 1$",
    ),
    r"delay = Doubled($tries ? tries - 1$)",
    {"int": "tries; delay; Doubled(tries)"},
    "RECURSIVE Doubled(_)\nDoubled(k) == IF $k <= 0; k < 1$ THEN 1 ELSE 2 * Doubled(k - 1)",
)
TICKETS = Protocol(
    {"ticket": "[Node -> 0..2]", "high": "0..3"},
    r"ticket \in [Node -> Nat] /\ high \in Nat",
    r"ticket = [k \in Node |-> 0] /\ high = 0",
    (
        r"""ticket' = [ticket EXCEPT ![n] = $Top(Held) + 1; high + 1 ? Top(Held); ticket[m] + 1; Least(Held) + 1$]
            /\ high' = $high + 1 ? high; Top(Held) + 1$""",
        r"ticket' = [ticket EXCEPT ![n] = $0 ? Least(Held); 1$]",
        r"high' = $Top(Held); Top(Held \cup {v}) ? Least(Held); CHOOSE e \in Held : TRUE$",
    ),
    r"""(\A k, l \in Node : k # l /\ ticket[k] > 0 => ticket[k] # ticket[l])
        /\ $Top(Held) <= high; (\A k \in Node : ticket[k] <= high) ? Least(Held) <= high; Top(Held) = high$""",
    {"fun": "ticket", "int": "high; Top(Held); Least(Held)"},
    r"Held == {ticket[k] : k \in Node}",
)
MEMBERSHIP = Protocol(
    {"group": "SUBSET Node", "load": "[group -> 0..1]", "owner": r"Node \cup {None}", "size": "0..3"},
    r"""group \subseteq Node /\ size \in Nat /\ owner \in $group \cup {None} ? group; Node \cup {None}$
        /\ $load \in [group -> Nat]; DOMAIN load = group /\ (\A k \in group : load[k] \in Nat)
        ? load \in [group -> 0..N]$""",
    r"group = {} /\ load = [k \in {} |-> 0] /\ owner = None /\ size = 0",
    (
        r"""$n \notin group ? n # owner$ /\ group' = group \cup {n} /\ size' = size + 1
            /\ load' = $[k \in group \cup {n} |-> IF k = n THEN v ELSE load[k]]; (n :> v) @@ load; load @@ (n :> 0)
            ? load; [k \in group \cup {n} |-> load[k]]$""",
        r"""n \in group /\ group' = group \ {n} /\ size' = size - 1 /\ load' = [k \in $group \ {n} ? group$ |-> load[k]]
            /\ owner' = $IF owner = n THEN None ELSE owner; None ? owner$""",
        r"""$group # {}; size > 0 ? TRUE$
            /\ owner' = CHOOSE k \in $group ? Node$ : $TRUE; \A l \in group : load[l] <= load[k]
            ? \A l \in group \ {k} : load[l] < load[k]$""",
        r"$owner # None; owner \in group$ /\ load' = [load EXCEPT ![owner] = $@ + 1; load[owner] + v ? @ - 1$]",
    ),
    r"size = Cardinality($group; DOMAIN load ? group \ {owner}$)",
    {"set": "group; DOMAIN load", "int": "size; Sum(load, group)"},
)


def _with_quorums(protocol: Protocol) -> Protocol:
    return protocol._replace(definitions=protocol.definitions.replace(_MAJORITY, _QUORUM), has_quorums=True)


PROTOCOLS = (
    *(SORTED_LOG, FIFO, CHANNELS, REPLICAS, REFERENDUM, ELECTION, SEMAPHORE, BANK, BACKLOG, BACKOFF),
    *(TICKETS, MEMBERSHIP),
    *map(_with_quorums, (REFERENDUM, ELECTION)),
)
