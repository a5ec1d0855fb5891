"""Past each limit of docs/internals/size-limits.md, the real command answers clearly, under caps on time and memory."""

import os
import resource
import subprocess
import sys
from math import ceil

import pytest

from tests.clock import AMPLE
from verifier.api import load
from verifier.core.files import MAX_FILE_BYTES

CPU_SECONDS = 20
TRIVIAL_CHECKS = 60  # a slow machine gets the time of this many instead
MEMORY_BYTES = 4 * 2**30  # of address space, much of which is stacks and libraries that are never touched


def module(init="x = {}", step="x' = x", invariant="TRUE", more="", extends="Naturals, FiniteSets"):
    text = f"EXTENDS {extends}\nVARIABLE x\n{more}\nInit == {init}\nNext == {step}\nInv == {invariant}"
    return {"M.tla": f"---- MODULE M ----\n{text}\n====\n", "M.cfg": "INIT Init NEXT Next INVARIANT Inv"}


def promela(text):
    return {"m.pml": text}


def doubling(first, line, times=60):
    return "\n".join([first, *(line.format(this=n + 1, last=n) for n in range(times)), ""])


SUBSETS = "SUBSET (1..100)"
FUNCTIONS = "[1..30 -> 1..30]"
CASES = {
    "subsets in Init": (module(init=rf"x \in {SUBSETS}"), "holds"),
    "subsets in Next": (module(step=rf"\E s \in {SUBSETS} : x' = s"), "holds"),
    "subsets in an invariant": (module(invariant=rf"\A s \in {SUBSETS} : x \subseteq s"), "more than"),
    "subsets as a value": (module(init=f"x = {SUBSETS}"), "more than"),
    "subsets in an assumption": (module(more=rf"ASSUME \A s \in {SUBSETS} : 0 \notin s"), "more than"),
    "functions in Init": (module(init=rf"x \in {FUNCTIONS}", invariant="x[1] > 0"), "holds"),
    "functions in an invariant": (module(invariant=rf"\A f \in {FUNCTIONS} : f[1] > 0"), "more than"),
    "a long range": (module(init=r"x = {n + 1 : n \in 1..10^12}"), "more than"),
    "a huge power": (module(init="x = 10^(10^10)"), "too large"),
    "endless recursion": (module(init="x = F(0)", more="RECURSIVE F(_)\nF(n) == F(n + 1)"), "recurs"),
    "an endless function": (module(init="x = f[0]", more=r"f[n \in Nat] == f[n + 1]"), "recurs"),
    "doubling definitions": (module(init="x = D60", more=doubling("D0 == 1", "D{this} == D{last} + D{last}")), "holds"),
    "nested TLA+": (module(init="x = " + "{" * 2000 + "}" * 2000), "limit"),
    "nested lists": (module(init="".join(r"/\ " for _ in range(400)) + "x = 0"), "limit"),
    "nested proofs": (module(more="THEOREM TRUE\n" + "<+> TRUE\n" * 400 + "<*> QED\n" * 400), "limit"),
    "a long line": (module(init=r"/\ x = 0" + " " * 40_000 + "=> TRUE"), "limit"),
    "a nested constant": (module(more="CONSTANT N") | {"M.cfg": "CONSTANT N = " + "{" * 2000}, "limit"),
    "a cyclic EXTENDS": (module(extends="A") | {"A.tla": "---- MODULE A ----\nEXTENDS M\n===="}, "cycle"),
    "a cyclic INSTANCE": (module(more="I == INSTANCE M"), "cycle"),
    "a large file": (promela(" " * (MAX_FILE_BYTES + 1)), "limit"),
    "a macro bomb": (promela(doubling("#define M0 1", "#define M{this} M{last}+M{last}") + "int x = M60"), "limit"),
    "an inline bomb": (
        promela(doubling("inline f0(a) { a }", "inline f{this}(a) {{ f{last}(a + a) }}") + "init { f60(1) }"),
        "limit",
    ),
    "a typedef bomb": (
        promela(
            doubling("typedef T0 { bit b }", "typedef T{this} {{ T{last} a; T{last} b }}") + "T60 t; init { skip }"
        ),
        "limit",
    ),
    "a recursive inline": (promela("inline f() { f() }\ninit { f() }"), "itself"),
    "a cyclic include": (promela('#include "m.pml"\n'), "itself"),
    "a huge array": (promela("int a[2000000000]; init { a[0]++ }"), "limit"),
    "a huge channel": (promela("chan c = [2000000000] of { int }; init { c!1 }"), "limit"),
    "too many processes": (promela("active [2000000000] proctype P() { skip }"), "255"),
    "nested Promela": (promela("init { " + "if :: " * 2000 + "skip" + " fi" * 2000 + " }"), "limit"),
    "a nested formula": (promela("bit b; init { skip }\nltl { " + "[]" * 2000 + "b }"), "limit"),
}


@pytest.fixture(scope="module")
def cpu_seconds(tmp_path_factory):
    model = tmp_path_factory.mktemp("trivial") / "model.pml"
    model.write_text("init { skip }")
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "verifier", "check", model, "--jobs", "1"], capture_output=True, check=True)
    return max(CPU_SECONDS, ceil(TRIVIAL_CHECKS * (sum(os.times()[2:4]) - before)))


@pytest.mark.parametrize("case", CASES)
def test_the_answer_is_quick_and_clear(tmp_path, cpu_seconds, case):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))

    files, expected = CASES[case]
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "verifier", "check", next(iter(files)), "--jobs", "1", "--memory", "1"]
    done = subprocess.run(command, cwd=tmp_path, preexec_fn=cap, capture_output=True, text=True, timeout=AMPLE)
    assert done.returncode in ((0,) if expected == "holds" else (2, 3)), done.stderr
    assert expected in done.stdout + done.stderr


def test_lists_side_by_side_are_not_nested(write_tla):
    bracketed, infix = r"(/\ TRUE) \/ " * 250, r"TRUE /\ " * 250
    assert load(write_tla(f"ASSUME {bracketed} TRUE\nASSUME /\\ {infix} TRUE")).property_names == ["assumptions"]
