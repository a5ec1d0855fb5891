"""cvc5 in a process of its own."""

from itertools import combinations
from threading import Timer

import pytest

from verifier.core.errors import InternalFault
from verifier.solvers.quantified.cvc5_process import Cvc5Process

NUMBER = "(set-logic UFLIA) (declare-const x Int) "


def pigeons(count):
    """One more than there are holes, which takes any solver ages to see."""
    seats = [[f"p{pigeon}h{hole}" for hole in range(count - 1)] for pigeon in range(count)]
    commands = [f"(declare-const {each} Bool)" for row in seats for each in row]
    commands += [f"(assert (or {' '.join(row)}))" for row in seats]
    commands += [f"(assert (not (and {a} {b})))" for hole in zip(*seats, strict=True) for a, b in combinations(hole, 2)]
    return "(set-logic QF_UF)" + "".join(commands)


@pytest.mark.parametrize(("formula", "answer"), [("(< x 1)", True), ("(< x x)", False)])
def test_it_answers(formula, answer):
    assert Cvc5Process().is_satisfiable(f"{NUMBER}(assert {formula})", 60) is answer


def test_a_script_that_it_rejects_is_a_fault():
    with pytest.raises(InternalFault, match="cvc5 rejects it"):
        Cvc5Process().is_satisfiable(f"{NUMBER}(assert y)", 60)


def test_it_is_ended_when_its_time_is_up():
    assert Cvc5Process().is_satisfiable(pigeons(25), 0.1) is None


def test_another_thread_can_end_it():
    process = Cvc5Process()
    Timer(0.2, process.interrupt).start()
    assert process.is_satisfiable(pigeons(25), 3600) is None
