---- MODULE NaturalsInduction ----
\* Proofs are skipped, so only what the statement of a theorem may use is defined.
EXTENDS Integers, TLAPS
FiniteNatInductiveDefConclusion(f, start, Step(_, _), first, last) ==
    f = [k \in first..last |-> IF k # first THEN Step(f[k - 1], k) ELSE start]
NatInductiveDefConclusion(f, start, Step(_, _)) == Refused
NatInductiveDefHypothesis(f, start, Step(_, _)) == Refused
FiniteNatInductiveDefHypothesis(f, start, Step(_, _), first, last) == Refused
====
