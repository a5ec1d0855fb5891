---- MODULE TLCExt ----
LOCAL INSTANCE TLC
LOCAL INSTANCE Hosting
AssertEq(one, other) == IF one = other THEN TRUE ELSE ~(PrintT(one) /\ PrintT(other))
TLCNoOp(value) == value
TLCCache(value, key) == value
TLCModelValue(name) == Host1("TLCModelValue", name)
TLCGetOrDefault(register, default) == IF Host1("is set", register) THEN TLCGet(register) ELSE default
TLCGetAndSet(register, Combine(_, _), value, default) ==
    CHOOSE old \in {TLCGetOrDefault(register, default)} : TLCSet(register, Combine(old, value))
TLCFP(value) == Host1("TLCFP", value)
Trace == Host0("Trace")
\* TLC puts the first off for ever unless it simulates, and asks its user about the second.
TLCDefer(value) == TRUE
PickSuccessor(condition) == TRUE
\* These depend on TLC's own messages and data structures.
AssertError(message, value) == Refused
CounterExample == Refused
ToTrace(graph) == Refused
TLCEvalDefinition(name) == Refused
====
