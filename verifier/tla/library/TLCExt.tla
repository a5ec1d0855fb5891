---- MODULE TLCExt ----
AssertEq(one, other) == one = other
TLCNoOp(value) == value
TLCCache(value, key) == value
\* The rest depends on how TLC goes about its search.
AssertError(message, value) == Refused
TLCGetOrDefault(register, default) == Refused
TLCGetAndSet(register, Combine(_, _), value, default) == Refused
Trace == Refused
CounterExample == Refused
ToTrace(graph) == Refused
TLCModelValue(name) == Refused
TLCDefer(value) == Refused
PickSuccessor(condition) == Refused
TLCFP(value) == Refused
TLCEvalDefinition(name) == Refused
====
