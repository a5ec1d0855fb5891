from dataclasses import dataclass, replace
from pathlib import PurePath

import pytest

from tests.engines.graphs import UNDEFINED, Graph, GraphMachine, chain, visited
from verifier.core.errors import EvaluationError, InternalFault
from verifier.core.model import Path
from verifier.core.properties import Connective, Fairness, Goal, GoalKind, Property, atom, connect
from verifier.core.results import StepDescription
from verifier.core.source import Location, Source
from verifier.core.system import Stuttering
from verifier.proof.replay import ENDLESS_ATOMIC, Replay


def at(*states):
    return lambda state, move: state in states


def eventually(*states):
    return connect(Connective.EVENTUALLY, atom(at(*states)))


@dataclass
class Ring(GraphMachine):
    """0 leads to the ring of 1 and 2, which can be left from 2 for the dead end 3."""

    graph: Graph = Graph(frozenset({0}), chain(0, 1, 2, 1) + chain(2, 3), {})  # noqa: RUF009
    stuttering: Stuttering = Stuttering.WHEN_STUCK
    goal: Goal = Goal(GoalKind.TEMPORAL, "Ends", eventually(3))  # noqa: RUF009
    fair: tuple = ()
    assumed: tuple = ()
    hidden: tuple = ()
    errors_violate: bool = False

    def is_visible(self, state):
        return state not in self.hidden

    def fairness(self):
        return self.fair

    def assumed_formulas(self):
        return self.assumed

    def claim(self, name):
        return Property(name, (self.goal,), self.errors_violate)

    def describe(self, state, move):
        return StepDescription("stuttering" if move.key is None else f"to {move.state}")


RING = Ring()
AROUND = Path([0, 1, 2], [0, 1, 2], loop=1)
LEAVING = Fairness("leaving", False, at(2), lambda state, move: move.state == 3)


def replay(machine, path):
    return Replay(machine, path).breaks("P", machine.goal.kind)


@pytest.mark.parametrize("machine", [RING, Ring(fair=(LEAVING,)), Ring(assumed=(eventually(2),))])
def test_a_real_lasso_becomes_a_trace(machine):
    verdict, trace = replay(machine, AROUND)
    assert (verdict, visited(trace), trace.broken) == ("violated", [0, 1, 2], "Ends")
    assert (trace.loop, trace.loop_step.action) == (1, "to 1")


@pytest.mark.parametrize(
    ("machine", "path", "fault"),
    [
        (RING, Path([0, 1, 2], [0, 1]), "no loop"),
        (RING, Path([0, 1, 2], [0, 1], 1), "do not match"),
        (RING, Path([0, 1, 2], [0, 1, 2], 3), "none of its states"),
        (RING, Path([0, 1, 2], [0, 1, None], 0), "step 3 is not a step"),
        (RING, Path([0, 1], [0, None], 1), "step 2 is not a step"),
        (RING, Path([0, 1, 2, 3], [0, 1, 3, None], 3), "satisfies P"),
        (Ring(fair=(replace(LEAVING, strong=True),)), AROUND, "does not satisfy leaving"),
        (Ring(fair=(LEAVING,), hidden=(1,)), AROUND, "does not satisfy leaving"),
        (Ring(assumed=(eventually(3),)), AROUND, "temporal formulas"),
        (Ring(hidden=(0, 1, 2)), AROUND, "no visible state"),
        (Ring(replace(RING.graph, outside=frozenset({2}))), AROUND, "outside the constraint"),
    ],
)
def test_a_false_lasso_is_caught(machine, path, fault):
    with pytest.raises(InternalFault, match=fault):
        replay(machine, path)


def test_repeated_laps_are_shown_once():
    trace = replay(RING, Path([0, 1, 2, 1, 2, 1, 2, 1], [0, 1, 2, 1, 2, 1, 2, 1], loop=4)).trace
    assert (visited(trace), trace.loop) == ([0, 1, 2], 1)


def test_stuttering_is_a_step_where_the_language_has_it():
    _, trace = replay(Ring(stuttering=Stuttering.ALWAYS), Path([0], [None], 0))
    assert (trace.loop_step.action, trace.remarks) == ("stuttering", ())
    _, trace = replay(Ring(goal=replace(RING.goal, formula=eventually(4))), Path([0, 1, 2, 3], [0, 1, 3, None], 3))
    assert (trace.loop, trace.remarks) == (3, ("stuck at 3",))


def test_formulas_skip_invisible_states():
    goal = replace(RING.goal, formula=connect(Connective.NEXT, atom(at(1))))
    assert replay(Ring(goal=goal, hidden=(1,)), AROUND).verdict == "violated"
    with pytest.raises(InternalFault, match="satisfies P"):
        replay(Ring(goal=goal), AROUND)


def test_an_endless_invisible_run_repeats_its_last_visible_state():
    vanishing = Ring(hidden=(1, 2), fair=(replace(LEAVING, enabled=at(0, 1, 2)),))
    assert replay(vanishing, AROUND).trace.remarks == (ENDLESS_ATOMIC,)
    with pytest.raises(InternalFault, match="satisfies P"):
        replay(replace(vanishing, goal=replace(RING.goal, formula=connect(Connective.ALWAYS, atom(at(0))))), AROUND)


def test_a_prefix_that_breaks_a_formula_needs_no_loop():
    machine = Ring(goal=replace(RING.goal, formula=connect(Connective.NOT, eventually(1))))
    for path in (AROUND, Path([0, 1, 2], [0, 1])):
        verdict, trace = replay(machine, path)
        assert (verdict, visited(trace), trace.loop) == ("violated", [0, 1], None)
    for needs_a_lasso in (replace(machine, stuttering=Stuttering.ALWAYS), replace(machine, assumed=(eventually(2),))):
        with pytest.raises(InternalFault, match="no loop"):
            replay(needs_a_lasso, Path([0, 1, 2], [0, 1]))


def test_a_trace_ends_at_its_first_bad_step():
    goal = Goal(GoalKind.STEP, "Never2", atom(lambda state, move: move.state != 2))
    assert visited(replay(Ring(goal=goal), Path([0, 1, 2, 3], [0, 1, 3])).trace) == [0, 1, 2]


def test_a_goal_without_a_place_is_shown_as_the_step_that_breaks_it(monkeypatch):
    line = Location(Source(PurePath("ring.pml"), ""), 7)
    monkeypatch.setattr(Ring, "describe", lambda *_: StepDescription("assert(x != 2)", line))
    goal = Goal(GoalKind.STEP, "assertions", atom(lambda state, move: move.state != 2))
    _, trace = replay(Ring(goal=goal), Path([0, 1, 2], [0, 1]))
    assert (trace.broken, trace.broken_at) == ("assert(x != 2)", line)


def test_an_undefined_step_is_found_past_invisible_states_only():
    graph = replace(RING.graph, edges=chain(0, 1, 2, UNDEFINED))
    assert visited(Replay(Ring(graph, hidden=(1, 2)), Path([0], [])).cannot_evaluate_step().trace) == [0, 1, 2]
    with pytest.raises(InternalFault, match="is defined"):
        Replay(Ring(graph, hidden=(2,)), Path([0], [])).cannot_evaluate_step()


def test_a_lasso_goes_past_another_step_that_is_undefined():
    graph = replace(RING.graph, edges=RING.graph.edges + chain(1, UNDEFINED))
    verdict, trace = replay(Ring(graph), AROUND)
    assert (verdict, trace.loop) == ("violated", 1)


@pytest.mark.parametrize(("errors_violate", "expected"), [(False, "error"), (True, "violated")])
def test_an_undefined_step_on_the_way_ends_the_trace(errors_violate, expected, monkeypatch):
    monkeypatch.setattr(Ring, "moves_between", lambda self, state, *_: self.moves(state))
    graph = replace(RING.graph, edges=chain(0, 1, UNDEFINED) + chain(2, 1))
    verdict, trace = replay(Ring(graph, errors_violate=errors_violate), AROUND)
    assert (verdict, visited(trace), trace.loop) == (expected, [0, 1], None)


def test_a_violating_step_counts_after_an_undefined_one():
    def test(state, move):
        if move.state == 1:
            raise EvaluationError("undefined")
        return move.state != 2

    machine = Ring(goal=Goal(GoalKind.STEP, "Never2", atom(test)))
    assert replay(machine, Path([0, 1, 2], [0, 1])).verdict == "violated"
    assert replay(machine, Path([0, 1], [0])).verdict == "error"
