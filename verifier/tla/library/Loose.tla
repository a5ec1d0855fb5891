---- MODULE Loose ----
\* Not one of TLC's modules. In what is written between these brackets, values of different kinds are just unequal.
\* A printed invariant needs it for a variable that holds, say, a number in one state and a string in another.
Loosely(formula) == Primitive!LOOSELY
====
