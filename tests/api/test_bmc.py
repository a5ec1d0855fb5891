"""How a bounded search shares its time, chains its steps and reports its progress."""

import pytest

from tests.engines.graphs import Graph, chain, invariant, visited
from verifier import api
from verifier.core.model import Purpose
from verifier.engines.bmc import Search
from verifier.engines.runs import Method
from verifier.solvers.solver import Budget

LINE = Graph(frozenset({0}), chain(*range(8)), {"Short": invariant(*range(7)), "Any": invariant(*range(8))})
PIGEONS = r"""EXTENDS Integers
VARIABLES hole, x
Init == hole \in [1..15 -> 1..14] /\ x = 0
Next == x < 3 /\ x' = x + 1 /\ UNCHANGED hole
Hard == \E a, b \in 1..15 : a < b /\ hole[a] = hole[b]
Easy == x < 3"""


def searching(model, names, method):
    return Search(model.compile(Purpose(names)), model.machine(), names, method, Budget.starting_now(60))


def test_one_round_covers_a_chain_of_commands():
    [chained] = api.bmc(LINE, ["Short"], depth=1).results
    assert visited(chained.trace) == list(range(8))
    [single] = api.bmc(LINE, ["Short"], depth=6, shortest=True).results
    assert (single.verdict, single.depth) == ("bounded", 6)


def test_needless_steps_are_removed():
    detour = Graph(frozenset({0}), chain(0, 1, 2, 0, 7), LINE.claims)
    assert visited(api.bmc(detour, ["Short"], depth=1).results[0].trace) == [0, 7]


def test_progress_comes_before_the_counterexample():
    progress = searching(LINE, ["Short"], Method(shortest=True)).deepen(None)
    expected = [*(("bounded", depth) for depth in range(7)), ("violated", None)]
    assert [(result.verdict, result.depth) for result in progress] == expected


@pytest.mark.parametrize("solver", [api.SolverName.CADICAL, api.SolverName.Z3])
@pytest.mark.parametrize("shortest", [False, True])
def test_a_hard_question_does_not_starve_an_easy_one(write_tla, solver, shortest):
    model = api.load(write_tla(PIGEONS, "INIT Init\nNEXT Next\n"))
    progress = searching(model, ["Hard", "Easy"], Method(shortest, solver)).deepen(None)
    assert next(result.name for result in progress if result.verdict == "violated") == "Easy"
