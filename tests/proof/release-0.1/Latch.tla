---- MODULE Latch ----
VARIABLES armed, fired
Init == armed = FALSE /\ fired = FALSE
Next == armed' = TRUE /\ fired' = armed
Ordered == fired => armed
Quiet == ~fired
====
