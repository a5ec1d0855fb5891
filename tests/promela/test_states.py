"""The interpreter's steps, once settled and encoded, must be steps of the system."""

from itertools import product
from random import Random

import pytest

from campaign.promela import LANGUAGE
from verifier import api
from verifier.core.model import Purpose
from verifier.core.system import Step
from verifier.core.walk import Evaluation

WALKS, LENGTH = 3, 12


def successors(system, state):
    """Those that are defined. None stands for an overflow."""
    here = Evaluation(state)
    for command in (command for command in system.commands if here(command.guard)):
        for values in product((0, 1), repeat=len(command.inputs)):
            step = Step(command, dict(zip(command.inputs, values, strict=True)))
            value = Evaluation(state | step.inputs)
            if not value(command.error):
                yield None if value(command.overflow) else system.successor(state, step)


def steps_checked(model, purpose, random):
    machine, compiled = model.machine(), model.compile(purpose).past_errors()
    count = 0
    for start in [*machine.initial_states()] * WALKS:
        state = compiled.settled(start, None, random)
        before = compiled.encoded(state)
        assert Evaluation(before)(compiled.system.initial)
        for _ in range(LENGTH):
            moves = list(machine.defined_moves(state))
            if not moves or (state := compiled.settled(state, random.choice(moves), random)) is None:
                break
            after, possible = compiled.encoded(state), list(successors(compiled.system, before))
            if None in possible:
                break
            assert after in possible
            before, count = after, count + 1
    return count


def purposes(model):
    names = model.property_names
    return [
        Purpose(names),
        Purpose(["deadlock"]),
        Purpose(exact=True),
        Purpose(names, exact=True),
        Purpose(names, candidate="true"),
    ]


@pytest.mark.parametrize("first", [0, 20, 40])
def test_generated_programs_keep_the_contract(tmp_path, first):
    count = 0
    for seed in range(first, first + 20):
        sample = LANGUAGE.models(Random(seed))
        model = api.load(sample.write(tmp_path), fair=sample.fair)
        count += sum(steps_checked(model, purpose, Random(seed)) for purpose in purposes(model))
    assert count > 500


def test_a_state_outside_the_guess_has_no_encoding(write_pml):
    model = api.load(write_pml("int x; active proctype P() { do :: x++ od }"))
    machine, compiled = model.machine(), model.compile(Purpose(["x >= 0"]))
    (state,) = machine.initial_states()
    assert compiled.encoded(state) is not None
    for _ in range(5000):
        (state, *_), *_ = machine.moves(state)
    assert compiled.encoded(state) is None
