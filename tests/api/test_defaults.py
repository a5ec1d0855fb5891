"""The command line and the API have the same defaults."""

import json
import subprocess
import sys

import pytest

from verifier import api


@pytest.mark.parametrize("command", ["induct", "refine"])
def test_a_bundled_model_brings_its_defaults(command):
    printed = subprocess.check_output([sys.executable, "-m", "verifier", command, "ewd840", "--n", "2", "--json"])
    report, defaults = getattr(api, command)(api.load("ewd840", n=2)), api.defaults_for("ewd840")
    names = [result.name for result in report.results]
    assert names[0] == (defaults.invariant if command == "induct" else defaults.target)
    asked = 1 + len(defaults.goals) * (command == "induct")  # a refinement may add the invariant that it used
    assert names[:asked] == [each["name"] for each in json.loads(printed)["results"]][:asked]


def test_a_given_invariant_replaces_the_default_goals_too():
    model = api.load("ewd840", n=2)
    assert [result.name for result in api.induct(model, ["TypeOK", "Inv", "TypeOK"]).results] == [r"TypeOK /\ Inv"]
    assert [result.name for result in api.induct(model, properties=["TypeOK"]).results][1:] == ["TypeOK"]
