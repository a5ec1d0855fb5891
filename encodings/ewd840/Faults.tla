---- MODULE Faults ----
\* Wrong colouring rules for EWD840. A variant's configuration puts one in place of the right one.
EXTENDS EWD840

IncriminatesDownwards(sender, receiver) == receiver < sender
TokenUnstained(n) == tcolor
ColorsKept(n) == color
====
