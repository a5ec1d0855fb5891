"""A first-order certificate is divided for cvc5, and its parts must together say what the whole does."""

from itertools import product

import pytest

from tests.logic_helpers import is_satisfiable
from verifier.core.limits import Budget
from verifier.logic.arithmetic import at_most, equals
from verifier.logic.printer import Section
from verifier.logic.quantifiers import exists, forall
from verifier.logic.system import DENIED
from verifier.logic.terms import INT, Store, ite, not_, numeral, or_
from verifier.solvers.quantified.calls import Answer, Call
from verifier.solvers.quantified.certificates import scripts_of
from verifier.solvers.quantified.strands import Proved
from verifier.solvers.scripts import Checker


def updates(*new):
    """That two arrays of naturals, each changed at two places, have some negative item."""
    store = Store()
    hypotheses, ways = [], []
    for name, values in zip("fg", (new[:2], new[2:]), strict=True):
        array, at = store.symbol(name, name, INT), store.variable(INT)
        item = array(at)
        hypotheses.append(forall([at], at_most(numeral(0), item)))
        for value in values:
            item = ite(equals(array(at), store.constant("old", INT)), numeral(value), item)
        ways.append(exists([at], not_(at_most(numeral(0), item))))
    return [Proved([], [], [Section("Known", hypotheses), Section(DENIED, [or_(*ways)])], "z3")]


@pytest.mark.parametrize("new", list(product([1, -1], repeat=4)))
def test_the_parts_are_unsatisfiable_only_if_the_whole_is(monkeypatch, new):
    monkeypatch.setattr(Call, "_by_cvc5", lambda _: Answer(None))
    scripts = scripts_of(updates(*new), Budget())
    assert len(scripts) > 1
    assert any(is_satisfiable(each, Checker.Z3) for each in scripts) == (-1 in new)


def test_a_proof_keeps_its_certificate_when_the_time_is_spent():
    [script] = scripts_of(updates(1, 2, 3, 4), Budget(deadline=0))
    assert not is_satisfiable(script, Checker.CVC5)
