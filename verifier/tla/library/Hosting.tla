---- MODULE Hosting ----
\* The way to what TLC computes in Java and the interpreter in Python. `interpreter/host/operations.py` has the names.
Host0(name) == Primitive!HOST
Host1(name, a) == Primitive!HOST
Host2(name, a, b) == Primitive!HOST
Host3(name, a, b, c) == Primitive!HOST
====
