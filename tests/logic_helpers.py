"""First-order problems as scripts that stand alone."""

from verifier.logic.printer import Printer
from verifier.logic.problem import Axioms


def script(sections):
    return Printer().script(Axioms().completed(sections)).text + "\n(check-sat)\n"
