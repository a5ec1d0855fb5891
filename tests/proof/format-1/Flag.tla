---- MODULE Flag ----
VARIABLE on
Init == on = FALSE
Next == on' = (on /\ TRUE)
Inv == on = FALSE
====
