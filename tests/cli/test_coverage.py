"""`--coverage` counts the steps of each action or line, whichever engine decides the properties."""

import re

import pytest

from benchmarks.peers import tlc as peer
from verifier import api

BODY = r"""
EXTENDS Naturals
VARIABLES x, y
Init == x = 0 /\ y \in 0..1
Up(n) == x' = x + n /\ UNCHANGED y
Twice == x < 2 /\ (x' = 1 \/ x' = 1) /\ \E k \in 0..3 : y' = k % 2
Never == x > 100 /\ x' = 0 /\ UNCHANGED y
Next == (\E n \in 1..2 : Up(n)) \/ Twice \/ Never
Small == x < 4
Low == x < 2
"""
CONFIG = "INIT Init NEXT Next CONSTRAINT Small"
COUNTS = {"Up": 16, "Twice": 32, "Never": 0}


@pytest.mark.usefixtures("tlc")
def test_the_counts_are_tlcs(write_tla):
    path = write_tla(BODY, CONFIG)
    output = peer.check(path, path.with_suffix(".cfg"), ["-coverage", "1"]).output
    theirs = {name: int(count) for name, count in re.findall(r"<(\w+) line [^>]*>: \d+:(\d+)", output)}
    assert api.coverage(api.load(path)).coverage == COUNTS == {name: theirs[name] for name in COUNTS}


def test_a_violation_that_another_engine_finds_has_the_whole_coverage(verify, write_tla):
    run = verify("check", write_tla(BODY, CONFIG), "-p", "Low", "--engine", "bmc", "--coverage", "--json")
    assert (run.code, run.verdicts, run.json["coverage"]) == (1, {"Low": "violated"}, COUNTS)


@pytest.mark.parametrize("command", ["check", "states"])
def test_the_terminal_lists_the_lines_of_a_program(verify, write_pml, command):
    run = verify(
        command, write_pml("byte n;\ninit { do\n:: n < 3 -> n++\n:: n > 9\n:: else -> break od }"), "--coverage"
    )
    assert re.findall(r"(\d+)  model.pml:(\d)", run.out)[:2] == [("6", "3"), ("0", "4")]


def test_an_unfinished_search_gives_a_note_and_keeps_the_verdict(verify, write_tla):
    body = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = <<1, 2>>[x + 1]"
    run = verify("check", write_tla(body, "INIT Init NEXT Next"), "-p", "x < 1", "--coverage", "--json")
    assert run.code == 1 and "coverage" not in run.json
    assert any(note.startswith("there is no coverage") for note in run.json["notes"])


@pytest.mark.parametrize("words", ["states --engine bdd", "check --n 2..3", "check --n all"])
def test_what_cannot_be_counted_is_refused(verify, words):
    run = verify(*words.split(), "ewd840", "--coverage")
    assert run.code == 2 and "--coverage" in run.err
