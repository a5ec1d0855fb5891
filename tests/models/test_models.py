"""Every model in this folder, through every engine. A model's opening comments say what is expected of it:

expect: NAME VERDICT, NAME VERDICT, ...     for each of its properties
states: COUNT                               optional
fair: yes                                   optional, for --fair
"""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from verifier import api
from verifier.core.properties import GoalKind

MODELS = sorted(path for path in Path(__file__).parent.iterdir() if path.suffix in (".tla", ".pml"))
LIMITS = api.Limits(timeout=60)
DEPTH = 8  # every failure here is nearer than this
# A true property need not be inductive. Of the safety properties with each verdict, induction must decide this share.
INDUCTION_FLOORS = {"holds": 0.6, "violated": 0.6, "error": 0.5}


def header(path, field):
    found = re.search(rf"^(?:\\\*|//) {field}: (.*)$", path.read_text(encoding="utf-8"), re.MULTILINE)
    return found and found[1]


def load(path):
    return api.load(path, fair=bool(header(path, "fair")))


def expected(path):
    return dict(entry.strip().rsplit(" ", 1) for entry in header(path, "expect").split(","))


def verdicts(report):
    return {result.name: result.verdict.value for result in report.results}


def is_temporal(model, name):
    return any(goal.kind is GoalKind.TEMPORAL for goal in model.machine().claim(name).goals)


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


@each(MODELS)
@pytest.mark.parametrize("engine", ["explicit", "bdd", "enumeration"])
def test_complete_engines_decide_everything(path, engine):
    assert verdicts(api.check(load(path), engine=engine, limits=LIMITS)) == expected(path)


@each(MODELS)
def test_ic3_decides_safety(path):
    model, wanted = load(path), expected(path)
    for name, verdict in verdicts(api.check(model, engine="ic3", limits=LIMITS)).items():
        assert verdict == wanted[name] or (verdict == "unknown" and is_temporal(model, name)), name


@cache
def by_induction(path):
    return verdicts(api.check(load(path), engine="induction", limits=LIMITS))


@each(MODELS)
def test_induction_is_right(path):
    wanted, found = expected(path), by_induction(path)
    for name, verdict in found.items():
        # It looks only a few steps ahead, so it may meet something undefined and not the violation beyond.
        stops_short = wanted[name] == "violated" and "error" in wanted.values()
        assert verdict in (wanted[name], "unknown", stops_short and "error"), name


def test_induction_decides_its_share():
    asked, decided = Counter(), Counter()
    for path in MODELS:
        model = load(path)
        for name, verdict in expected(path).items():
            if not is_temporal(model, name):
                asked[verdict] += 1
                decided[verdict] += by_induction(path)[name] == verdict
    shares = {verdict: decided[verdict] / asked[verdict] for verdict in INDUCTION_FLOORS}
    assert all(shares[verdict] >= floor for verdict, floor in INDUCTION_FLOORS.items()), shares


@each(MODELS)
def test_bounded_search_finds_every_failure(path):
    wanted = {name: verdict.replace("holds", "bounded") for name, verdict in expected(path).items()}
    assert verdicts(api.bmc(load(path), depth=DEPTH, limits=LIMITS)) == wanted


@each([path for path in MODELS if header(path, "states")])
@pytest.mark.parametrize("engine", ["explicit", "bdd", "enumeration"])
def test_states_are_counted(path, engine):
    assert api.states(load(path), engine=engine, limits=LIMITS).states == int(header(path, "states"))
