---- MODULE Synod ----
\* Single-decree Paxos, with all its messages in one set of records.
\* After Lamport, "The part-time parliament", 1998, and "Paxos made simple", 2001.
EXTENDS Integers
CONSTANTS Acceptor, Value, Quorum, Blank
ASSUME Quorum \subseteq SUBSET Acceptor
ASSUME \A Q, R \in Quorum : Q \cap R # {}
ASSUME Blank \notin Value
VARIABLES acceptor, sent, learned

Number == Nat
Earlier == Number \cup {-1}
Message ==
    [kind : {"prepare"}, number : Number]
    \cup [kind : {"promise"}, number : Number, from : Acceptor, lastNumber : Earlier, lastValue : Value \cup {Blank}]
    \cup [kind : {"propose"}, number : Number, value : Value]
    \cup [kind : {"accepted"}, number : Number, from : Acceptor, value : Value]

TypeOK ==
    /\ acceptor \in [Acceptor -> [promised : Earlier, number : Earlier, value : Value \cup {Blank}]]
    /\ sent \subseteq Message
    /\ learned \subseteq Value

Init == acceptor = [a \in Acceptor |-> [promised |-> -1, number |-> -1, value |-> Blank]] /\ sent = {} /\ learned = {}

Post(m) == sent' = sent \cup {m} /\ UNCHANGED learned
Sent(kind, n) == {m \in sent : m.kind = kind /\ m.number = n}

Prepare(n) == Post([kind |-> "prepare", number |-> n]) /\ UNCHANGED acceptor

Promise(a, n) ==
    /\ Sent("prepare", n) # {} /\ n > acceptor[a].promised
    /\ acceptor' = [acceptor EXCEPT ![a].promised = n]
    /\ Post([kind |-> "promise", number |-> n, from |-> a,
             lastNumber |-> acceptor[a].number, lastValue |-> acceptor[a].value])

Propose(n, v, Q) ==
    LET promises == {m \in Sent("promise", n) : m.from \in Q}
    IN /\ Sent("propose", n) = {}
       /\ \A a \in Q : \E m \in promises : m.from = a
       /\ \/ \A m \in promises : m.lastNumber = -1
          \/ \E m \in promises : m.lastValue = v /\ \A other \in promises : other.lastNumber <= m.lastNumber
       /\ Post([kind |-> "propose", number |-> n, value |-> v])
       /\ UNCHANGED acceptor

Accept(a, n) ==
    \E m \in Sent("propose", n) :
        /\ n >= acceptor[a].promised
        /\ acceptor' = [acceptor EXCEPT ![a] = [promised |-> n, number |-> n, value |-> m.value]]
        /\ Post([kind |-> "accepted", number |-> n, from |-> a, value |-> m.value])

Learn(n, v, Q) ==
    /\ \A a \in Q : [kind |-> "accepted", number |-> n, from |-> a, value |-> v] \in sent
    /\ learned' = learned \cup {v}
    /\ UNCHANGED <<acceptor, sent>>

Next ==
    \E n \in Number :
        \/ Prepare(n)
        \/ \E a \in Acceptor : Promise(a, n) \/ Accept(a, n)
        \/ \E v \in Value, Q \in Quorum : Propose(n, v, Q) \/ Learn(n, v, Q)

Safe == \A v, w \in learned : v = w

FewNumbers == 0..1
====
