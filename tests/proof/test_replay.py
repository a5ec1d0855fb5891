from dataclasses import replace

import pytest

from tests.engines.graphs import CompiledGraph, Graph, chain, invariant, visited
from verifier import api
from verifier.core.errors import InternalFault
from verifier.core.model import Path
from verifier.core.properties import GoalKind
from verifier.proof.replay import Replay

GRAPH = Graph(frozenset({0}), chain(0, 1, 2, 3), {"Low": invariant(0, 1), "deadlock": [(GoalKind.DEADLOCK, set())]})
REAL = Path([0, 1, 2], [0, 1])


def test_a_real_counterexample_becomes_a_trace():
    verdict, trace = Replay(GRAPH.machine(), REAL).breaks("Low", GoalKind.INVARIANT)
    assert (verdict, visited(trace), trace.broken) == ("violated", [0, 1, 2], "Low.0")
    assert [change.after for change in trace.states[2].changes] == ["2"]


@pytest.mark.parametrize(
    ("graph", "path", "fault"),
    [
        (GRAPH, Path([1, 2], [1]), "not initial"),
        (GRAPH, Path([0, 2], [None]), "not a step"),
        (GRAPH, Path([0, 1, 2], [0, 0]), "not a step"),
        (GRAPH, Path([0, 1, 2], [0]), "do not match"),
        (GRAPH, Path([0, 1], [0]), "satisfies Low"),
        (replace(GRAPH, outside=frozenset({1})), REAL, "outside the constraint"),
    ],
)
def test_a_corrupted_trace_is_caught(graph, path, fault):
    with pytest.raises(InternalFault, match=fault):
        Replay(graph.machine(), path).breaks("Low", GoalKind.INVARIANT)


def test_a_false_deadlock_or_error_is_caught():
    with pytest.raises(InternalFault, match="has a successor"):
        Replay(GRAPH.machine(), REAL).breaks("deadlock", GoalKind.DEADLOCK)
    with pytest.raises(InternalFault, match="is defined"):
        Replay(GRAPH.machine(), REAL).cannot_evaluate_step()


@pytest.mark.parametrize(("path", "fault"), [(Path([2, 3], [2]), "does not satisfy"), (Path([0, 1], [0]), "satisfies")])
def test_a_false_counterexample_to_induction_is_caught(path, fault):
    with pytest.raises(InternalFault, match=fault):
        Replay(GRAPH.machine(), path, "Low").breaks_conjunct("Low.0")


def test_a_wrong_compiler_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(Graph, "compile", lambda graph, purpose: CompiledGraph(replace(graph, edges=chain(0, 3)), 7))
    with pytest.raises(InternalFault):
        api.bmc(GRAPH, ["Low"], depth=3)
