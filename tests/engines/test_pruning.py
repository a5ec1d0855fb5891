"""Long lassos lose the steps that they do not need, and stay counterexamples."""

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.model import Move, Path
from verifier.core.properties import GoalKind
from verifier.engines.explicit.pruning import pruned
from verifier.proof.replay import Replay

TWO_COUNTERS = """
    EXTENDS Naturals
    VARIABLES x, noise
    Tick == x' = (x + 1) % 3 /\\ UNCHANGED noise
    Chatter == noise' = (noise + 1) % 20 /\\ UNCHANGED x
    Base == x = 0 /\\ noise = 0 /\\ [][Tick \\/ Chatter]_<<x, noise>> /\\ WF_x(Tick)
    Chatty == Base /\\ WF_noise(Chatter)
    Settles == <>[](x > 0)
"""


def lasso(machine, stem, cycle):
    """The run that takes the move of each of these ranks in turn."""
    moves = [Move(next(machine.initial_states()))]
    for rank in stem + cycle:
        moves.append(list(machine.moves(moves[-1].state))[rank])
    return Path([move.state for move in moves[:-1]], [move.key for move in moves[1:]], len(stem))


def pruned_trace(model, name, stem, cycle, seconds=AMPLE):
    machine = model.machine()
    (goal,) = machine.claim(name).goals
    path = pruned(machine, lasso(machine, stem, cycle), goal.formula, seconds)
    return Replay(machine, path).breaks(name, GoalKind.TEMPORAL).trace


@pytest.mark.parametrize(("spec", "seconds", "steps"), [("Base", AMPLE, 3), ("Chatty", AMPLE, 23), ("Base", -1, 30)])
def test_a_lasso_keeps_only_what_fairness_and_the_formula_need(write_tla, spec, seconds, steps):
    model = api.load(write_tla(TWO_COUNTERS, f"SPECIFICATION {spec}"))
    trace = pruned_trace(model, "Settles", [1] * 7, [0] * 2 + [1] * 20 + [0], seconds)
    assert len(trace.states) == steps


def test_a_process_that_has_no_part_in_the_cycle_is_left_out(write_pml):
    text = """
        byte x, noise;
        active proctype Chatter() { do :: noise = (noise + 1) % 20 od }
        active proctype Tick() { do :: x = 1 - x od }
        ltl settles { <> [] (x == 1) }
    """
    trace = pruned_trace(api.load(write_pml(text)), "settles", [0] * 5, [0, 1] * 20)
    assert len(trace.states) <= 2
    assert len({state.step.actor for state in trace.states[1:]} | {trace.loop_step.actor}) == 1
