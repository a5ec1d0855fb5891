---- MODULE Reals ----
EXTENDS Integers
Real == Refused
Infinity == Refused
a / b == Refused
====
