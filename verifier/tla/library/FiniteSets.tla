---- MODULE FiniteSets ----
Cardinality(set) == Primitive!CARDINALITY
IsFiniteSet(set) == Primitive!IS_FINITE_SET
====
