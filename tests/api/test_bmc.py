"""How a bounded search shares its time, chains its steps and reports its progress."""

from dataclasses import replace

import pytest

from tests.clock import AMPLE
from tests.engines.graphs import UNDEFINED, CompiledGraph, Graph, chain, invariant, visited
from verifier import api
from verifier.core.limits import Budget, Limits
from verifier.core.model import Purpose
from verifier.engines.bmc.engine import run
from verifier.engines.bmc.runs import Method
from verifier.engines.bmc.search import Search
from verifier.engines.job import Job

LINE = Graph(frozenset({0}), chain(*range(8)), {"Short": invariant(*range(7)), "Any": invariant(*range(8))})
PIGEONS = r"""EXTENDS Integers
VARIABLES hole, x
Init == hole \in [1..15 -> 1..14] /\ x = 0
Next == x < 3 /\ x' = x + 1 /\ UNCHANGED hole
Hard == \E a, b \in 1..15 : a < b /\ hole[a] = hole[b]
Easy == x < 3"""


def searching(model, names, method):
    return Search(model.compile(Purpose(names)), model.machine(), names, method, Limits(AMPLE).budget())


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


class Forgetful(CompiledGraph):
    """Its second guess has room for 6, but has lost room for 1. Its third has room for everything."""

    def command(self, key, action, source, target):
        command = super().command(key, action, source, target)
        return replace(command, overflow=command.guard) if (self.top, target) == (6, 1) else command

    def widened(self, run):
        return Forgetful(self.graph, self.top + 1)


def test_nothing_is_kept_from_before_a_widening():
    graph = Graph(frozenset({0}), chain(0, 2, 6) + chain(0, 1, 3, 4, 5), {"Never5": invariant(0, 1, 2, 3, 4, 6)})
    search = Search(Forgetful(graph, 5), graph.machine(), ["Never5"], Method(shortest=True), Budget())
    [result] = search.results(4)
    assert visited(result.trace) == [0, 1, 3, 4, 5]


@pytest.mark.parametrize("shortest", [False, True])
def test_a_violation_within_the_depth_wins_over_an_earlier_error(shortest):
    graph = replace(LINE, edges=chain(0, UNDEFINED) + LINE.edges[::-1])
    search = searching(graph, ["Short", "Any"], Method(shortest))
    assert [result.verdict for result in search.results(6)] == ["error", "error"]
    assert [result.verdict for result in search.results(7)] == ["violated", "error"]


def test_in_the_portfolio_an_error_is_never_final():
    job = Job(replace(LINE, edges=chain(0, UNDEFINED) + LINE.edges), ["Short", "Any"], shortest=True)
    run(job)
    assert {name: result.verdict for name, result in job.undefined.items()} == {"Short": "error", "Any": "error"}
    assert {name: result.verdict for name, result in job.results.items()} == {"Short": "violated", "Any": "unknown"}
