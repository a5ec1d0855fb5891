---- MODULE Integers ----
EXTENDS Naturals
Int == Primitive!INT
-. a == Primitive!NEGATE
====
