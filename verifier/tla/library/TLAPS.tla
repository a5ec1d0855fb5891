---- MODULE TLAPS ----
\* Proofs are skipped, so the names of the provers and tactics that they cite need no definitions.
====
