"""`--stats`, and the tunings whose effect it shows."""

import pytest

from verifier import api
from verifier.engines.bmc.tuning import BmcTuning
from verifier.tla.compiler.compiled import TlaCompilerTuning

COUNTER = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = IF x < 99 THEN x + 1 ELSE 0"


@pytest.mark.parametrize("engine", ["bdd", "explicit", "enumeration"])
def test_each_engine_counts_its_states(verify, engine):
    statistics = verify("states", "ewd840", "--n", 3, "--engine", engine, "--stats", "--json").json["statistics"]
    assert list(statistics["phases"]) == ["loading", "race of the engines"]
    assert list(statistics["engines"]) == [engine]
    assert statistics["engines"][engine]["counts"]["states"] == 302


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("check -p TerminationDetection --engine ic3", "lemmas"),
        ("induct", "obligations"),
        ("induct --n all", "quantified induction (obligations"),
        ("bmc -p TypeOK --depth 2", "compiling"),
        ("simulate", "simulation"),
        ("export --format smt2", "export"),
        ("check --n 1..2 -p TypeOK", "job 2"),
    ],
)
def test_they_go_to_standard_error_and_only_when_asked_for(verify, words, shown):
    command, *options = words.split()
    run = verify(command, "ewd840", *options, "--stats")
    assert run.code == 0
    assert shown in run.err.partition("Engines, in seconds")[2]
    assert "Engines, in seconds" not in run.out


def test_a_report_has_none_unless_asked(verify):
    run = verify("states", "ewd840", "--n", 2, "--json")
    assert ("statistics" in run.json, run.err) == (False, "")


def test_an_engine_that_is_killed_keeps_its_figures(write_tla):
    def interrupt_once_it_has_states(_):
        if statistics._workers[0][1].own.counts["states"]:
            raise KeyboardInterrupt

    statistics = api.Statistics()
    model = api.load(write_tla(COUNTER.replace("x < 99", "TRUE")))
    assert api.states(model, "explicit", api.Limits(statistics=statistics), interrupt_once_it_has_states).interrupted
    seconds, phases, counts = statistics.workers["explicit"]
    assert counts["states"] > 0
    assert 0 < phases["search"] <= seconds


def test_a_tuning_reaches_the_compiler_and_changes_no_verdict(write_tla):
    def widenings(*tunings):
        statistics = api.Statistics()
        limits = api.Limits(statistics=statistics, tunings=tunings)
        assert api.states(api.load(write_tla(COUNTER)), "bdd", limits).states == 100
        return statistics.workers["bdd"].counts["widenings"]

    assert widenings() == widenings(BmcTuning(most_repeats=1)) == 0 < widenings(TlaCompilerTuning(sample_work=4))


@pytest.mark.parametrize("command", ["check", "states"])
def test_coverage_is_in_the_json_and_among_the_statistics(verify, write_tla, command):
    words = command, write_tla(COUNTER, "INIT Init NEXT Next"), "--engine"
    assert verify(*words, "enumeration", "--json").json["coverage"] == {"Next": 100}
    assert "coverage" not in verify(*words, "bdd", "--json").json
    assert "100  Next" in verify(*words, "enumeration", "--stats").err
    assert verify(*words, "enumeration").err == ""
