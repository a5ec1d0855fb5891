"""Scripts that stand alone: writing one for a first-order problem, and deciding any."""

from verifier.logic.printer import Printer
from verifier.logic.problem import Axioms
from verifier.solvers.scripts import are_satisfiable, vetted_text


def script(sections):
    return Printer().script(Axioms().completed(sections)).text + "\n(check-sat)\n"


def is_satisfiable(text, checker):
    return are_satisfiable(vetted_text(text), checker)
