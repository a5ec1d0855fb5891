---- MODULE DifferentialEquations ----
\* The solution is a function of real numbers, which TLC cannot compute either.
Integrate(equation, start, end, initial) == Refused
====
