"""On random systems with arithmetic and inputs, each frame holds exactly the states that enumeration finds."""

from dataclasses import replace
from functools import partial
from itertools import product
from math import inf
from random import Random
from time import monotonic

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.expressions import Store, booleans, integers
from verifier.core.limits import Budget
from verifier.core.system import Command, Step, Stuttering, System
from verifier.core.walk import Evaluation
from verifier.engines.bmc.round_circuit import RoundCircuit
from verifier.engines.bmc.rounds import Round
from verifier.engines.bmc.runs import Method, Paths
from verifier.engines.bmc.schedule import schedule
from verifier.engines.bmc.swarm import Swarm
from verifier.engines.bmc.tuning import BmcTuning
from verifier.solvers.choosing import SolverName

DEPTH = 2

REPEATS = BmcTuning().most_repeats


def build(descriptions):
    """x and p are the state; y and q are inputs, which the commands and the initial condition share."""
    store = Store()
    terms, (x, y, p, q) = store.terms, store.variables.values()
    commands = []
    for description in descriptions:
        guard, number, flag = map(store.build, description)
        overflow = terms.and_(guard, terms.not_(terms.within(number, x.lo, x.hi)))
        commands.append(Command("A", None, (y, q), guard, {x: number, p: flag}, terms.false, overflow))
    initial = terms.and_(terms.eq(x, terms.integer(1)), p, q)
    primed = {each: terms.var_like(each, "next") for each in (x, p)}
    everywhere = [terms.true] * 3
    return System(terms, (x, p), primed, initial, tuple(commands), terms.false, *everywhere, Stuttering.ALWAYS)


def successors(system, states, commands):
    found = set()
    for values, command, inputs in product(states, commands, product(range(4), range(2))):
        state = dict(zip(system.variables, values, strict=True))
        step = Step(command, dict(zip(command.inputs, inputs, strict=True)))
        if Evaluation(state | step.inputs)(system.fires(command)):
            found.add(tuple(system.successor(state, step).values()))
    return found


def after_round(system, states, shortest):
    if shortest:
        return successors(system, states, system.commands)
    moved = set()
    for command in system.commands:
        moved |= successors(system, states | moved, [command])
    return moved


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(booleans, integers, booleans), min_size=1, max_size=3),
    st.builds(Method, st.booleans(), st.sampled_from(SolverName)),
)
def test_frames_are_exact(descriptions, method):
    system = build(descriptions)
    terms, (x, p) = system.terms, system.variables
    paths, states = Paths(system, [], method, Budget()), {(1, 1)}
    for frame in range(DEPTH + 1):
        for number, flag in product(range(x.lo, x.hi + 1), range(2)):
            here = terms.and_(terms.eq(x, terms.integer(number)), terms.eq(p, terms.boolean(flag)))
            assert paths.is_possible(frame, here, inf) == ((number, flag) in states)
            if (number, flag) in states:
                run, _ = paths.found()
                assert run.states[-1] == {x: number, p: flag}
                for state, step in zip(run.states, run.steps, strict=False):
                    assert Evaluation(state | step.inputs)(system.fires(step.command))
        states = after_round(system, states, method.shortest)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(booleans, integers, booleans), min_size=1, max_size=3))
def test_a_swarm_finds_real_runs_to_the_states_of_the_first_round(descriptions):
    system = build(descriptions)
    terms, (x, p) = system.terms, system.variables
    round = Round(system, schedule(system, REPEATS))
    for number, flag in after_round(system, {(1, 1)}, shortest=False):
        goal = terms.and_(terms.eq(x, terms.integer(number)), terms.eq(p, terms.boolean(flag)))
        swarm = Swarm(RoundCircuit(round), {x: 1, p: 1}, goal, {}, BmcTuning())
        state = {x: 1, p: 1}
        for frame in range(swarm.search(monotonic() + 60)):
            for step in round.steps(partial(swarm.read, frame)):
                assert Evaluation(state | step.inputs)(system.fires(step.command))
                state = system.successor(state, step)
        assert state == {x: number, p: flag}


def test_a_counting_loop_is_repeated_before_its_exit():
    system = build([])
    terms = system.terms
    pc, count = terms.int_var("pc", 0, 3), terms.int_var("count", 0, 2)

    def command(name, source, target, updates):
        guard, updates = terms.eq(pc, terms.integer(source)), updates | {pc: terms.integer(target)}
        return Command(name, None, (), guard, updates, terms.false, terms.false, group="P")

    counted = {count: terms.add(count, terms.integer(1))}
    commands = (
        command("exit", 0, 2, {}),
        command("enter", 0, 1, {}),
        command("end", 2, 3, {}),
        command("count", 1, 0, counted),
    )
    order = [each.action for each in schedule(replace(system, commands=commands), REPEATS)]
    assert order == ["enter", "count", "enter", "count", "exit", "end"]


def test_a_schedule_has_every_command():
    system = build([])
    terms, pc = system.terms, system.terms.int_var("pc", 0, 5)
    for rng in map(Random, range(200)):
        commands = tuple(
            Command(
                "A",
                None,
                (),
                terms.eq(pc, terms.integer(rng.randrange(6))),
                {pc: terms.ite(system.variables[1], *(terms.integer(rng.randrange(6)) for _ in range(2)))},
                terms.false,
                terms.false,
                group=rng.choice("PPPPQ"),
            )
            for _ in range(rng.randint(1, 10))
        )
        assert set(schedule(replace(system, commands=commands), REPEATS)) == set(commands)
