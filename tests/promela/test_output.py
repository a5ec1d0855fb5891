"""What a trace says beyond its states: the text that is printed, and where an inline was called."""

import shutil
import subprocess

import pytest

from verifier import api

FORMATS = r"""
mtype = { red, green }; mtype:size = { small, large }; mtype:size s = small; byte nine = 9
init {
    printf("%d %c %e %o %u %x %%|\t|\\|\"|\n", -1, 65, red, 8, -1, -1);
    atomic { printm(green); d_step { printm(nine); nine++; printf("|%d|", nine, 0) } };
    printm(s); printf(" %e\n", s);
    assert(false)
}
"""
PRINTED = '-1 A red 10 4294967295 ffffffff %|\t|\\|"|\ngreen9|10|small small\n'


def failure(path, engine="explicit"):
    [result] = api.check(api.load(path), ["assertions"], engine=engine).results
    return result


def steps(result):
    return [state.step for state in result.trace.states[1:]]


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd"])
def test_every_engine_gives_what_is_printed(write_pml, engine):
    assert "".join(step.output for step in steps(failure(write_pml(FORMATS), engine))) == PRINTED


@pytest.mark.skipif(not shutil.which("spin"), reason="needs spin")
def test_spin_prints_the_same(write_pml):
    path = write_pml(FORMATS)
    assert subprocess.run(["spin", "-T", path], capture_output=True, text=True, cwd=path.parent).stdout.startswith(
        PRINTED
    )


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ('printf("[%3d][%-3d][%02X][%ld]", 1, 2, 11, 4)', "[  1][2  ][0B][4]"),
        ('printf("%d %d %s %", 1)', "1 %d %s %"),
        ('printf("%9999999d", 1)', "%9999999d"),
        ('printf("%e", large)', "large"),
        ("_ = 1", ""),
    ],
)
def test_formats_beyond_those_of_spin(write_pml, call, text):
    assert (
        steps(failure(write_pml(f"mtype = {{ red }}; mtype:size = {{ large }}; init {{ {call}; assert(false) }}")))[
            0
        ].output
        == text
    )


NESTED = """byte a[2], i
inline put(v) {
    a[i] = v; assert(v != 7); i++
}
inline twice(v) { put(1);
    put(v) }
init {
    twice(VALUE);
    put(3) }
"""


def test_a_failing_assertion_names_its_callers(write_pml):
    result = failure(write_pml(NESTED.replace("VALUE", "7")))
    assert result.trace.broken_at.line == 3
    assert [[call.line for call in step.callers] for step in steps(result)] == [[5, 8]] * 3 + [[6, 8]] * 2
    assert result.trace.broken.endswith("(in an inline called from model.pml:6, from model.pml:8)")


def test_an_undefined_step_names_its_caller(write_pml):
    assert (
        "in a step of init(0) (in an inline called from model.pml:9)"
        in failure(write_pml(NESTED.replace("VALUE", "2"))).trace.broken
    )


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "bdd"])
@pytest.mark.parametrize("body", ["c!1", "c!1,2; c?_", "c!1,2; c?1", "c!1,2; c?_,_,_"])
def test_a_wrong_number_of_fields_fails_only_where_it_is_run(write_pml, body, engine):
    text = "chan c = [1] of {{ byte, byte }}; init {{ if :: {} -> {} :: else fi }}"
    assert "have 2 fields" in failure(write_pml(text.format("true", body)), engine).trace.broken
    report = api.check(api.load(write_pml(text.format("false", body))), ["assertions"], engine=engine)
    assert report.results[0].verdict == "holds"
    assert any("fails only where it is run" in note for note in report.notes)
