from dataclasses import replace
from random import Random

import pytest

from tests.passes import systems
from verifier.core.errors import Unsupported
from verifier.core.system import Command, Run, Step, Stuttering, System
from verifier.core.terms import Terms
from verifier.core.walk import Evaluation
from verifier.passes.slicing import Slice
from verifier.proof.shortening import shorten


def run_to(system, bad):
    ways = systems.routes(systems.state_graph(system), systems.initial_states(system))
    end = next((state for state in ways if Evaluation(dict(state))(bad)), None)
    if end is None:
        return None
    return Run([*(dict(state) for state, _ in ways[end]), dict(end)], [step for _, step in ways[end]])


def counters(*tops):
    """Each has a process of its own, which counts modulo its top plus one. All start at 0."""
    t = Terms()
    variables = tuple(t.int_var("n", 0, top) for top in tops)
    commands = tuple(
        Command("up", None, (), t.true, {v: t.mod(t.add(v, t.integer(1)), t.integer(v.hi + 1))}, t.false, t.false)
        for v in variables
    )
    primed = {v: t.var_like(v, "n'") for v in variables}
    initial = t.all(t.eq(v, t.integer(0)) for v in variables)
    commands = tuple(replace(command, group=str(index)) for index, command in enumerate(commands))
    return System(t, variables, primed, initial, commands, t.false, t.true, t.true, t.true, Stuttering.ALWAYS)


def played(system, commands):
    states, steps = [dict.fromkeys(system.variables, 0)], [Step(command) for command in commands]
    for step in steps:
        states.append(system.successor(states[-1], step))
    return Run(states, steps)


def test_slicing_keeps_what_is_reachable():
    smaller = found = 0
    for rng in map(Random, range(200)):
        system = systems.random_system(rng, size=5)
        bad = systems.random_test(rng, system.terms, system.variables)
        part = Slice(system, [bad])
        smaller += len(part.system.variables) < len(system.variables)
        run = run_to(part.system, bad)
        assert (run is None) == (run_to(system, bad) is None)
        if run:
            found += 1
            systems.assert_is_run(system, part.restore(run))
            assert Evaluation(part.restore(run).states[-1])(bad)
    assert smaller > 100
    assert 100 < found < 200


@pytest.mark.parametrize("condition", ["guard", "error", "overflow"])
def test_whatever_stops_a_command_stays(condition):
    system = counters(3, 3, 3)
    first, second, _ = system.variables
    changed = replace(system.commands[2], **{condition: system.terms.eq(second, system.terms.integer(2))})
    system = replace(system, commands=(*system.commands[:2], changed))
    assert Slice(system, [system.primed[first]]).system.variables == (first, second)


def restored_loop(top):
    system = counters(1, top)
    both = replace(system.commands[0], updates=system.commands[0].updates | system.commands[1].updates)
    system = replace(system, commands=(both,))
    part = Slice(system, system.variables[:1])
    run = played(part.system, part.system.commands * 2)
    return system, part.restore(Run(run.states[:-1], run.steps, 0))


def test_a_loop_is_repeated_until_the_whole_state_recurs():
    system, run = restored_loop(2)
    systems.assert_is_run(system, run)
    assert (len(run.steps), run.loop) == (6, 0)
    with pytest.raises(Unsupported, match="does not repeat"):
        restored_loop(10**9)


def test_shortening_leaves_only_the_steps_that_matter():
    system = counters(6, 500, 500)
    t, first = system.terms, system.variables[0]
    run = played(system, system.commands[::-1] * 103)
    bad = t.eq(first, t.integer(5))
    short = shorten(system, run, bad)
    systems.assert_is_run(system, short)
    assert [step.command for step in short.steps] == [system.commands[0]] * 5
