"""The state graph has the model's states and steps, and nothing of the user's text is syntax."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from verifier import api
from verifier.core.errors import InputError, Unsupported
from verifier.export import dot

COUNTER = r"""
EXTENDS Naturals
VARIABLE x
Init == x \in 0..1
Up(n) == x' = x + n
Reset == x = 2 /\ (x' = 0 \/ x' = 0)
Next == Up(1) \/ Reset
Small == x < 3
"""


def graph(path):
    return api.export(api.load(path), "dot").data.decode()


def test_states_steps_and_starts(write_tla):
    text = graph(write_tla(COUNTER, "INIT Init NEXT Next CONSTRAINT Small"))
    assert re.findall(r'(\d) \[label="x = (\d)\\l"(, style=filled)?', text) == [
        ("0", "0", ", style=filled"),
        ("1", "1", ", style=filled"),
        ("2", "2", ""),
    ]
    assert re.findall(r'(\d -> \d) \[label="(.*)\\l"', text) == [
        ("0 -> 1", "Up(1)"),
        ("1 -> 2", "Up(1)"),
        ("2 -> 0", "Reset"),
    ]
    assert "restricted by CONSTRAINT Small" in text


def test_a_program_has_the_states_that_are_counted_and_those_inside_atomic(write_pml):
    path = write_pml("byte n; active [2] proctype P() { atomic { n++; n++ } }")
    text = graph(path)
    nodes = re.findall(r"^  \d+ \[.*", text, re.MULTILINE)
    assert sum("dashed" not in node for node in nodes) == api.states(api.load(path), "explicit").states < len(nodes)
    assert '[label="P(1): n++\\l"]' in text


def test_a_state_with_an_undefined_step_is_marked(write_tla):
    body = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = <<1>>[x + 1] \\/ x' = 0"
    exported = api.export(api.load(write_tla(body)), "dot")
    assert b'1 [label="x = 1\\l", color=red];\n  1 -> 0' in exported.data
    assert "undefined" in exported.caveats[0]


def test_text_stays_text(write_tla):
    value = r'"\"]; 9 [label=\\N &lt; é"'
    text = graph(write_tla(f"VARIABLE x\nInit == x = {value}\nNext == FALSE /\\ UNCHANGED x"))
    assert r'"x = \"\\\"]; 9 [label=\\\\N &amp;lt; é\"\l"' in text
    if shutil.which("dot"):
        picture = subprocess.run(["dot", "-Tsvg"], input=text.encode(), capture_output=True, check=True).stdout
        assert f"x = {value}" in ElementTree.fromstring(picture).itertext()


@pytest.mark.parametrize("step", ["x' = x + 1", r"\E n \in 1..10^7 : x' = 0"])
def test_a_large_graph_is_refused_with_advice(write_tla, monkeypatch, step):
    monkeypatch.setattr(dot, "MAX_STEPS", 2 * dot.MAX_STATES)
    with pytest.raises(Unsupported, match=r"at most 10,000 states.*CONSTRAINT"):
        graph(write_tla(f"EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == {step}"))


def test_a_graph_takes_no_property(write_tla):
    with pytest.raises(InputError, match="leave out -p"):
        api.export(api.load(write_tla(COUNTER)), "dot", ["Small"])
