"""On random systems, formulas and fairness, the two complete engines agree. Each replays its own counterexamples."""

from collections import Counter
from random import Random

import pytest

from tests.engines.jobs import LocalJob
from tests.passes import systems
from verifier.core.properties import Goal, GoalKind, Property, atom
from verifier.engines.bdd import engine as bdd
from verifier.engines.explicit import engine as explicit

CASES = 100


class RandomMachine(systems.SystemMachine):
    def initial_states(self):
        return iter(systems.initial_states(self.system))

    def test(self, term):
        """The search may ask about a state alone, with no move."""
        test = super().test(term)
        return lambda state, move: test(state, systems.Move(state) if move is None else move)

    def idle_parts(self, keys):
        return []


class RandomModel:
    """It is its own compiled form."""

    def __init__(self, seed):
        rng = Random(seed)
        self.system = system = systems.random_system(rng, rng.choice([2, 3, 4]))
        atoms = [atom(systems.random_step_test(rng, system)) for _ in range(3)]
        formula = systems.random_pattern(rng, atoms, 2) if seed % 2 else systems.random_formula(rng, system, 3)
        self._machine = RandomMachine(system, systems.random_assumptions(rng, system), formula)
        self.follow = self._machine.follow

    def machine(self):
        return self._machine

    def compile(self, purpose):
        return self

    def claim(self, name):
        return Property(name, (Goal(GoalKind.TEMPORAL, name, self._machine.formula),))

    def assumptions(self):
        return self._machine.assumptions

    def idle_parts(self, can_reach):
        return []


def outcome(engine, seed):
    deciding, counting = LocalJob(RandomModel(seed), ["claim"]), LocalJob(RandomModel(seed), [])
    engine.run(deciding)
    engine.run(counting)
    return deciding.results["claim"].verdict.value, counting.states


@pytest.mark.parametrize("first", [0, CASES])
def test_verdicts_and_counts_agree(first):
    seen = Counter()
    for seed in range(first, first + CASES):
        verdict, count = outcome(explicit, seed)
        assert outcome(bdd, seed) == (verdict, count), f"seed {seed}"
        seen[verdict] += 1
    assert min(seen["holds"], seen["violated"]) > CASES // 10
