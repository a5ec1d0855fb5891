---- MODULE Firewall ----
\* A packet from outside gets in only if some host inside has written to its sender.
\* After the firewall of Feldman, Padon, Immerman, Sagiv and Shoham, "Bounded quantifier instantiation", 2017.
CONSTANTS Host, Inside
ASSUME Inside \subseteq Host
VARIABLES delivered, trusted

Outside == Host \ Inside

TypeOK == delivered \subseteq Host \X Host /\ trusted \subseteq Host

Init == delivered = {} /\ trusted = {}

Outbound(from, to) ==
    /\ delivered' = delivered \cup {<<from, to>>}
    /\ trusted' = trusted \cup {to}

Inbound(from, to) ==
    /\ from \in trusted
    /\ delivered' = delivered \cup {<<from, to>>}
    /\ UNCHANGED trusted

Next == \E own \in Inside, out \in Outside : Outbound(own, out) \/ Inbound(out, own)

Safe == \A out \in Outside, own \in Inside : <<out, own>> \in delivered => \E h \in Inside : <<h, out>> \in delivered
====
