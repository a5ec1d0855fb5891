"""Random graphs whose constraints ask for `TLCGet("level")`, against a search that is written out here, and TLC."""

import shutil
from random import Random
from typing import NamedTuple

import pytest

from benchmarks.peers import tlc
from verifier import api
from verifier.tla.hosting import counter
from verifier.tla.model import TlaModel

NODES = range(7)
LEVEL = 'TLCGet("level")'
# Each is given a bound and a node. Only the first three are false of a higher level if they are of a lower one.
CONSTRAINTS = {
    "{level} <= {bound}": lambda x, level, bound, node: level <= bound,
    "{bound} > {level} \\/ (x = {node} /\\ {level} < 9)": lambda x, level, bound, node: (
        bound > level or (x == node and level < 9)
    ),
    "{level} < {bound} + (x % 2)": lambda x, level, bound, node: level < bound + x % 2,
    "{level} < 9 /\\ (x # {node} \\/ {level} > {bound})": lambda x, level, bound, node: (
        level < 9 and (x != node or level > bound)
    ),
    "{level} < 9 /\\ ~({level} < {bound} /\\ x = {node})": lambda x, level, bound, node: (
        level < 9 and not (level < bound and x == node)
    ),
}


class Case(NamedTuple):
    module: str
    config: str
    verdicts: dict
    distinct: int
    diameter: int


def case(seed):
    random = Random(seed)
    edges = {x: {*random.sample(NODES, random.randint(0, 2)), *[0] * (x < 2), *[1] * (x == 0)} for x in NODES}
    text, test = random.choice(list(CONSTRAINTS.items()))
    bound, node, is_in_view = random.randint(2, 4), random.choice(NODES[1:]), random.random() < 0.25
    queue, known, checked = [(0, 1)], {(0, is_in_view)}, {0}
    for x, level in queue:
        for y in edges[x]:
            checked.add(y)
            if test(y, level + 1, bound, node) and (y, is_in_view and level + 1) not in known:
                known.add((y, is_in_view and level + 1))
                queue.append((y, level + 1))
    steps = " \\/ ".join(f"(x = {x} /\\ x' = {y})" for x in NODES for y in sorted(edges[x]))
    module = f"EXTENDS Naturals, TLC\nVARIABLE x\nInit == x = 0\nNext == {steps}\nView == <<x, {LEVEL}>>\n"
    module += f"Limit == {text.format(level=LEVEL, bound=bound, node=node)}\n"
    module += "".join(f"Not{x} == x # {x}\n" for x in NODES)
    module += f'Census == TLCGet("distinct") = {len(queue)} /\\ TLCGet("diameter") = {queue[-1][1]}'
    config = f"INIT Init NEXT Next CONSTRAINT Limit CHECK_DEADLOCK FALSE {'VIEW View' * is_in_view}"
    verdicts = {f"Not{x}": "violated" if x in checked else "holds" for x in NODES}
    return Case(module, config, verdicts, len(queue), queue[-1][1])


def agrees(write_tla, seed, engine):
    made = case(seed)
    model = api.load(write_tla(made.module, f"{made.config} INVARIANT {' '.join(made.verdicts)} POSTCONDITION Census"))
    if type(model.asked(["Not0"]).machine()).__name__ == "OrderedMachine":
        engine = "explicit"
    found = {each.name: each.verdict.value for each in api.check(model, list(made.verdicts), engine).results}
    return found == made.verdicts and api.check(model, ["Census"], "explicit").exit_code == 0


@pytest.mark.parametrize("seed", range(24))
def test_every_engine_gives_a_state_the_level_that_tlc_does(write_tla, seed):
    assert agrees(write_tla, seed, ["enumeration", "bdd", "explicit"][seed % 3])


def test_a_counter_under_any_constraint_is_caught(write_tla, monkeypatch):
    monkeypatch.setattr(counter, "is_only_bounded", lambda specification: True)
    assert not all(agrees(write_tla, seed, "explicit") for seed in range(60))


def test_a_counter_in_a_census_is_caught(write_tla, monkeypatch):
    monkeypatch.setattr(TlaModel, "asked", lambda model, names: model)
    assert not all(agrees(write_tla, seed, "explicit") for seed in range(60))


@pytest.mark.skipif(not shutil.which("tlc"), reason="needs tlc")
@pytest.mark.parametrize("seed", range(12))
def test_tlc_searches_in_the_same_way(write_tla, seed):
    made = case(seed)
    holding = [name for name, verdict in made.verdicts.items() if verdict == "holds"]
    path = write_tla(made.module, f"{made.config} INVARIANT {' '.join(holding)} POSTCONDITION Census")
    run = tlc.check(path, path.with_suffix(".cfg"))
    assert (run.verdict.value, run.states) == ("holds", made.distinct), run.output
