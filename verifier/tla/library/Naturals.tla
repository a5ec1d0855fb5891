---- MODULE Naturals ----
\* In library modules, `Primitive!NAME` is that member of `syntax.Op`, and `Refused` is an operator that we do not evaluate.
Nat == Primitive!NAT
a + b == Primitive!ADD
a - b == Primitive!SUBTRACT
a * b == Primitive!MULTIPLY
a ^ b == Primitive!POWER
a \div b == Primitive!DIVIDE
a % b == Primitive!MODULO
a < b == Primitive!LT
a <= b == Primitive!LE
a > b == Primitive!GT
a >= b == Primitive!GE
a .. b == Primitive!RANGE
====
