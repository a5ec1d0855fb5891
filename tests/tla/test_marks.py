"""Random graphs with a register that may keep a greatest value, against the search that really writes the register."""

from random import Random

import pytest

from verifier import api
from verifier.tla.hosting import marks, preparation
from verifier.tla.hosting.machine import HostedMachine

NODES = range(7)
HEIGHTS = ["x", "(3 * x) % 7", "Table[x + 1]"]
PARTIAL_HEIGHTS = ["6 \\div (5 - x)", "IF x = 4 THEN TRUE ELSE x"]
MARKS = [
    "IF {h} > {r} THEN TLCSet(1, {h}) ELSE TRUE",
    "IF {r} > {h} THEN TRUE ELSE TLCSet(1, {h})",
    "{r} < {h} => TLCSet(1, {h})",
    "{h} <= {r} \\/ TLCSet(1, {h})",
    "TLCSet(1, IF {h} >= {r} THEN {h} ELSE {r})",
    "TLCSet(1, Greater({r}, {h}))",
    "TLCSet(1, Max({{{h}, {r}}}))",
]
LOOKALIKES = [
    "IF {h} < {r} THEN TLCSet(1, {h}) ELSE TRUE",
    "IF {h} > {r} THEN TLCSet(1, {h}) ELSE FALSE",
    "IF {h} > {r} THEN TLCSet(1, x + 1) ELSE TRUE",
    "IF {h} > {r} THEN TLCSet(2, {h}) ELSE TRUE",
    "TLCSet(1, {h})",
    "TLCSet(1, {r} + 1)",
]
PLACES = ["CONSTRAINT Raise", "CONSTRAINT Limit Raise", "CONSTRAINT Both", "INVARIANT Raise"]
WRONG_PLACES = ["CONSTRAINT Raise Limit", "CONSTRAINT Limit INVARIANT Raise", "CONSTRAINT Raise INVARIANT Low"]
ENDS = [f"Is{value}" for value in range(8)]


def case(seed):
    """The module, its configuration, and whether the register is a mark."""
    random = Random(seed)
    edges = {x: {*random.sample(NODES, random.randint(1, 2))} for x in NODES}
    is_mark, is_placed = random.random() < 0.7, random.random() < 0.8
    raising = random.choice(MARKS if is_mark else LOOKALIKES).format(h="Height", r="TLCGet(1)")
    start, is_assumed = f"TLCSet(1, {random.randint(0, 3)})", random.random() < 0.5
    steps = " \\/ ".join(f"(x = {x} /\\ x' = {y})" for x in NODES for y in sorted(edges[x]))
    place = random.choice(PLACES if is_placed else WRONG_PLACES)
    # The search that writes goes on past an undefined invariant that is not asked for.
    height = random.choice(HEIGHTS if "INVARIANT" in place else HEIGHTS + PARTIAL_HEIGHTS)
    lines = [
        "EXTENDS Naturals, TLC, FiniteSetsExt\nVARIABLE x",
        f"ASSUME {start}\nInit == x = 0" if is_assumed else f"Init == x = 0 /\\ {start}",
        f"Next == {steps}\nTable == <<{', '.join(map(str, random.sample(NODES, 7)))}>>",
        f"Greater(a, b) == IF a > b THEN a ELSE b\nHeight == {height}\nRaise == {raising}",
        f"Limit == x # {random.choice(NODES[3:])}\nBoth == Limit /\\ Raise\nLow == TLCGet(1) < 9",
        *(f"Is{value} == TLCGet(1) = {value}" for value in range(8)),
    ]
    return "\n".join(lines), f"INIT Init NEXT Next {place} POSTCONDITION {' '.join(ENDS)}", is_mark and is_placed


def verdicts(model, engine):
    engine = engine if type(model.machine()) is HostedMachine else "explicit"
    return {each.name: each.verdict for each in api.check(model, ENDS, engine).results}


def agrees(write_tla, monkeypatch, seed):
    module, config, _ = case(seed)
    path = write_tla(module, config)
    found = verdicts(api.load(path), ["enumeration", "explicit"][seed % 2])
    with monkeypatch.context() as patch:
        patch.setattr(preparation, "without_mark", lambda *_: None)
        return found == verdicts(api.load(path), "explicit")


@pytest.mark.parametrize("seed", range(40))
def test_a_mark_ends_where_the_register_would(write_tla, monkeypatch, seed):
    module, config, is_mark = case(seed)
    assert (type(api.load(write_tla(module, config)).machine()) is HostedMachine) == is_mark
    assert agrees(write_tla, monkeypatch, seed)


def test_a_register_that_does_not_only_rise_is_caught(write_tla, monkeypatch):
    monkeypatch.setattr(marks, "_TRIALS", (1,))
    assert not all(agrees(write_tla, monkeypatch, seed) for seed in range(1, 200, 2))
