---- MODULE Choices ----
\* Written for Apalache.
EXTENDS Integers, FiniteSets, Option
CONSTANT
    \* @type: Int;
    N
VARIABLES
    \* @type: Set(Int);
    pool,
    \* @type: Some(Int) | None(UNIT);
    taken
Init == pool = 1..N /\ taken = None
Any == pool = Gen(N) /\ taken = None
Next == taken' = OptionGuess(pool) /\ pool' = pool \ OptionToSet(taken')
Few == Cardinality(pool) <= N
Light == ApaFoldSet(LAMBDA sum, each : sum + each, OptionGetOrElse(taken, 0), pool) <= N * N
====
