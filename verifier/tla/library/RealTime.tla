---- MODULE RealTime ----
\* A model may count `now` in whole ticks. The two formulas range over all real numbers, which TLC cannot do either.
EXTENDS Reals
VARIABLE now
RTBound(action, subscript, earliest, latest) == Refused
RTnow(subscript) == Refused
====
