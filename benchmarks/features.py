"""Time the features that users bring from other tools, on a small and a large input, by command and in Python."""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import runner, validation
from verifier import api
from verifier.cli.exits import BAD_INPUT
from verifier.core.errors import InputError
from verifier.core.model import Model

MODELS = Path(__file__).with_name("habits")
HEADING = ("feature", "N", "command", "Python", "N", "command", "Python")


class Feature(NamedTuple):
    title: str
    words: str  # the command, the model's file, and options
    call: Callable[[Model], Any]
    sizes: tuple[int, int]
    loading: dict[str, Any] = {}  # noqa: RUF012
    code: int = 0


def _grid(title: str, config: str, sizes: tuple[int, int], code: int = 0) -> Feature:
    return Feature(title, f"check Grid.tla --config {config}", api.check, sizes, {"config": config}, code)


def _asking(title: str, file: str, name: str, sizes: tuple[int, int], **loading: str) -> Feature:
    options = "".join(f" --{option} {value}" for option, value in loading.items())
    return Feature(title, f"check {file} -p {name}{options}", lambda x: api.check(x, [name]), sizes, loading)


def _counting(title: str, name: str, sizes: tuple[int, int]) -> Feature:
    return _asking(title, "Library.tla", name, sizes, init="Zero", next="Count")


FEATURES = [
    _asking("An untranslated algorithm", "Turnstile.tla", "Alone", (2, 6)),
    _asking("UndirectedGraphs, in all graphs of N nodes", "Library.tla", "Parts", (3, 7), init="Empty", next="Link"),
    _asking("`kSubset`, pairs among N", "Library.tla", "Pair", (5, 60), init="Empty", next="Regroup"),
    _counting("VectorClocks, a log of N events", "Causal", (10, 2000)),
    _counting("Statistics, N tests", "Even", (10, 2000)),
    _counting("CSV, N rows", "Named", (10, 100_000)),
    _counting("A function on `Int`, in N states", "Doubled", (10, 1_000_000)),
    _asking("`\\cdot`", "Grid.tla", "Inside", (10, 1000), next="Leaps"),
    _asking("An action invariant", "Grid.tla", "Forward", (10, 1000)),
    _asking("`Guess`, Option and a fold, in subsets of N", "Choices.tla", "Light", (3, 16)),
    Feature(
        "`Gen(N)`, to depth 4",
        "bmc Choices.tla --init Any -p Few --depth 4",
        lambda x: api.bmc(x, ["Few"], 4),
        (2, 8),
        {"init": "Any"},
    ),
    _grid("A bound on the level", "Level.cfg", (10, 1000)),
    _grid("A register that keeps a greatest value", "Mark.cfg", (10, 1000)),
    _grid("A register that counts", "Register.cfg", (10, 300)),
    _grid("`RandomElement` in a step", "Random.cfg", (10, 300)),
    _grid("`ALIAS` and `PrintT`, in 2N steps", "Alias.cfg", (10, 1000), code=1),
    Feature("`--coverage`", "states Grid.tla --coverage", api.coverage, (10, 1000)),
    Feature("A graph as DOT", "export Grid.tla --format dot", lambda x: api.export(x, "dot"), (10, 100)),
    Feature("`replay` of 2N steps", "replay Grid.tla run.json", lambda x: api.replay(x, "run.json"), (10, 10_000)),
    Feature("A log of N entries", "check StoreLog.tla", api.check, (100, 100_000)),
    Feature(
        "`--cinit`, to depth N",
        "bmc Purse.tla --cinit Limits -p Small --depth {size}",
        lambda x: api.bmc(x, ["Small"], int(x.parameters["N"])),
        (3, 12),
        {"cinit": "Limits"},
    ),
    Feature(
        "`bmc --any`, to depth N",
        "bmc Purse.tla --any Limit -p Small --depth {size}",
        lambda x: api.bmc(x, ["Small"], int(x.parameters["N"])),
        (3, 30),
        {"any": "Limit"},
    ),
    Feature("Priorities and `trace`", "check tasks.pml", api.check, (2, 9)),
    Feature("`printf` in a trace of 3N steps", "check counting.pml", api.check, (10, 10_000), code=1),
    Feature("`induct` on assertions, N processes", "induct lock.pml", api.induct, (2, 50)),
]


class Written(NamedTuple):
    """A feature of a file that is written for each size."""

    title: str
    file: str
    text: Callable[[int], str]
    sizes: tuple[int, int]
    shown: str  # what the command must print
    code: int = 0
    macros: tuple[str, ...] = ()


def _lines(line: str, count: int) -> str:
    return "".join(line.format(each=each, next=each + 1) + "\n" for each in range(count))


def _module(name: str, body: str) -> str:
    return f"---- MODULE {name} ----\nEXTENDS Naturals, FiniteSets, Randomization\n{body}\n====\n"


def _machine(name: str, definitions: int, action: str) -> str:
    properties = _lines("Not{next} == x # {next}", definitions)
    return _module(name, f"VARIABLE x\n{properties}Init == x = 0\nNext == {action}")


def _tabbed(count: int) -> str:
    return _machine("Tabs", 0, "\n" + _lines("\t\\/\t/\\ x = {each}\n\t\t/\\ x' = {next}", count) + "\t\\/\tx' = 0")


def _drawn(count: int) -> str:
    return _machine("Drawn", 0, f"x' \\in RandomSubset(3, 1..{count})")


def _assumed(count: int) -> str:
    return _module("Assumed", f"ASSUME \\A n \\in 1..{count} : n * n >= n")


def _process(statements: int, last: str) -> str:
    return f"int x;\nactive proctype P() {{\n{_lines('x = {next};', statements)}{last}\n}}\n"


def _nested(depth: int) -> str:
    inlines = "inline f0() { assert(false) }\n" + _lines("inline f{next}() {{ f{each}() }}", depth)
    return inlines + _process(0, f"f{depth}()")


_GUARDED = "#ifndef FOO\nassert(false)\n#endif"
WRITTEN = [
    Written("A hint after N lines of TLA+", "Hint.tla", lambda n: _machine("Hint", n, "x' != x"), (10, 5000), "`#`", 2),
    Written(
        "A hint after N lines of Promela", "hint.pml", lambda n: _process(n, "while (x) x--"), (10, 5000), "`do", 2
    ),
    Written("No configuration, N definitions", "Bare.tla", lambda n: _machine("Bare", n, "x' = x"), (3, 1000), "Not1"),
    Written("Tabs, in a list of N actions", "Tabs.tla", _tabbed, (10, 300), "holds"),
    Written("No variables, an ASSUME over N values", "Assumed.tla", _assumed, (10, 1_000_000), "holds"),
    Written("Randomization, 3 among N", "Drawn.tla", _drawn, (10, 1000), "holds"),
    Written(
        "Any file name and `-D FOO`, N lines",
        "model",
        lambda n: _process(n, _GUARDED),
        (10, 1000),
        "holds",
        0,
        ("FOO",),
    ),
    Written("An inline's N callers", "nested.pml", _nested, (2, 100), "called from", 1),
]


def write_inputs(size: int) -> None:
    size = min(size, validation.SIZES[-1])  # no larger one is read
    corner = [{"x": min(step, size - 1), "y": max(step - size + 1, 0)} for step in range(2 * size - 1)]
    Path("run.json").write_text(json.dumps({"vars": ["x", "y"], "states": corner}))
    Path("table.csv").write_text("".join(f"{number},name{number}\n" for number in range(size)))
    Path("store.ndjson").write_text("".join(f"{json.dumps(each)}\n" for each in validation.events(size)))


def timed(command: list[str], code: int, call: Callable[[], object], shown: str = "") -> tuple[str, str]:
    ending = runner.execute([*runner.VERIFY, *command]).expecting(code)
    if shown not in ending.output + ending.errors:
        sys.exit(f"`verify {' '.join(command)}` does not print {shown!r}")
    started = time.perf_counter()
    call()
    return f"{ending.cost.seconds:.2f} s", f"{time.perf_counter() - started:.2f} s"


def feature_cells(feature: Feature, size: int) -> tuple[str, ...]:
    write_inputs(size)
    words = feature.words.format(size=size).split()
    defines = {} if words[1] == "StoreLog.tla" else {"N": size}

    def call() -> None:
        found = feature.call(api.load(words[1], defines=defines, **feature.loading))
        if getattr(found, "exit_code", 0) != feature.code:
            sys.exit(f"{feature.title}: the call ends otherwise than the command")

    return f"{size:,}", *timed([*words, *(f"-D{name}={size}" for name in defines)], feature.code, call)


def written_cells(feature: Written, size: int) -> tuple[str, ...]:
    Path(feature.file).write_text(feature.text(size))

    def call() -> None:
        try:
            code = api.check(api.load(feature.file, defines=dict.fromkeys(feature.macros))).exit_code
        except InputError:
            code = BAD_INPUT
        if code != feature.code:
            sys.exit(f"{feature.title}: the call ends otherwise than the command")

    command = ["check", feature.file, *(f"-D{name}" for name in feature.macros)]
    return f"{size:,}", *timed(command, feature.code, call, feature.shown)


def algorithm(name: str, labels: int) -> str:
    steps = "".join(f"L{number}: if (x < {number}) {{ x := x + 1 }} else {{ y := x }};\n" for number in range(labels))
    comment = f"(* --algorithm Long {{ variables x = 0, y = 0; {{\n{steps}}} }} *)"
    return f"---- MODULE {name} ----\nEXTENDS Naturals\n{comment}\n====\n"


def translation_cells(labels: int) -> tuple[str, ...]:
    for name in ("One", "Other"):
        Path(f"{name}.tla").write_text(algorithm(name, labels))
    return f"{labels:,}", *timed(["translate", "One.tla"], 0, lambda: api.translate("Other.tla"))


def printed_invariant_cells(size: int) -> tuple[str, ...]:
    defines: dict[str, Any] = {"N": size, "ALONE": None}
    (found,) = api.check(api.load("lock.pml", defines=defines), ["assertions"], "ic3").results
    command = ["induct", "lock.pml", f"-DN={size}", "-DALONE", "--inv", found.invariant]
    return f"{size:,}", *timed(command, 0, lambda: api.induct(api.load("lock.pml", defines=defines), found.invariant))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these features; implies --dry-run")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    runner.warm_up()
    with runner.stopwatch() as watch:
        for folder in (MODELS, validation.MODELS):
            shutil.copytree(folder, watch.folder, dirs_exist_ok=True)
        os.chdir(watch.folder)
        os.environ["LOG"] = "store.ndjson"
        rows = [("`translate`, with N labels", *translation_cells(10), *translation_cells(1000))]
        measures = [(x.title, x.sizes, partial(feature_cells, x)) for x in FEATURES]
        measures += [(x.title, x.sizes, partial(written_cells, x)) for x in WRITTEN]
        for title, sizes, cells in measures:
            if re.search(options.match, title):
                rows.append((title, *(cell for size in sizes for cell in cells(size))))
                print(*rows[-1], sep="  ", file=sys.stderr)
        rows.append(("`induct` on IC3's invariant", *printed_invariant_cells(2), *printed_invariant_cells(12)))
        os.chdir(runner.ROOT)
    print(text := f"{runner.table(HEADING, rows)}\n\nSingle runs, with {runner.machine()}.")
    if not (options.dry_run or options.match):
        runner.publish("features", text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
