"""The concrete interpreter of TLA+, which translates the syntax tree into Python functions and runs them.

Its order of evaluation is TLC's, as chapter 14 of Lamport's "Specifying Systems" gives it. It departs from TLC
in that integers are unbounded. It shares no evaluation with the compiler.
"""

from verifier.tla.interpreter.machine import TlaMachine

__all__ = ["TlaMachine"]
