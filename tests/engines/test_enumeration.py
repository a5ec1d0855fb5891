"""The arrays under the enumeration engine. Its verdicts are checked on every model in tests/models."""

import numpy as np

from verifier import api
from verifier.engines.enumeration.table import Table


def test_the_table_keeps_each_state_once_through_collisions_and_growth():
    random, table, seen = np.random.default_rng(0), Table(2), set()
    for size in (1, 700, 5000, 20000):
        rows = random.integers(0, 130, (size, 2)).astype(np.uint64)
        table.add(rows)
        seen.update(map(tuple, rows.tolist()))
        assert sorted(map(tuple, table.rows.tolist())) == sorted(seen)


def test_arithmetic_does_not_wrap_in_a_narrow_array(write_tla):
    text = r"""EXTENDS Integers
        VARIABLES x, y
        Init == x \in -100..100 /\ y = 0
        Next == x' = x /\ y' = (x * x * 5 - 7) \div 3
        Small == y < 16664"""
    model = api.load(write_tla(text))
    assert api.states(model, engine="enumeration").states == 201 * 2
    (result,) = api.check(model, ["Small"], engine="enumeration", shortest=True).results
    assert [state.values["y"].json for state in result.trace.states] == [0, 16664]
