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
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import runner, validation
from verifier import api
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


def write_inputs(size: int) -> None:
    size = min(size, validation.SIZES[-1])  # no larger one is read
    corner = [{"x": min(step, size - 1), "y": max(step - size + 1, 0)} for step in range(2 * size - 1)]
    Path("run.json").write_text(json.dumps({"vars": ["x", "y"], "states": corner}))
    Path("table.csv").write_text("".join(f"{number},name{number}\n" for number in range(size)))
    Path("store.ndjson").write_text("".join(f"{json.dumps(each)}\n" for each in validation.events(size)))


def timed(command: list[str], code: int, call: Callable[[], object]) -> tuple[str, str]:
    by_command = runner.execute([*runner.VERIFY, *command]).expecting(code).cost.seconds
    started = time.perf_counter()
    call()
    return f"{by_command:.2f} s", f"{time.perf_counter() - started:.2f} s"


def feature_cells(feature: Feature, size: int) -> tuple[str, ...]:
    write_inputs(size)
    words = feature.words.format(size=size).split()
    defines = {} if words[1] == "StoreLog.tla" else {"N": size}

    def call() -> None:
        found = feature.call(api.load(words[1], defines=defines, **feature.loading))
        if getattr(found, "exit_code", 0) != feature.code:
            sys.exit(f"{feature.title}: the call ends otherwise than the command")

    return f"{size:,}", *timed([*words, *(f"-D{name}={size}" for name in defines)], feature.code, call)


def translation_cells(labels: int) -> tuple[str, ...]:
    steps = "".join(f"L{number}: if (x < {number}) {{ x := x + 1 }} else {{ y := x }};\n" for number in range(labels))
    for name in ("One", "Other"):
        algorithm = f"(* --algorithm Long {{ variables x = 0, y = 0; {{\n{steps}}} }} *)"
        Path(f"{name}.tla").write_text(f"---- MODULE {name} ----\nEXTENDS Naturals\n{algorithm}\n====\n")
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
        for feature in (each for each in FEATURES if re.search(options.match, each.title)):
            rows.append((feature.title, *(cell for size in feature.sizes for cell in feature_cells(feature, size))))
            print(*rows[-1], sep="  ", file=sys.stderr)
        rows.append(("`induct` on IC3's invariant", *printed_invariant_cells(2), *printed_invariant_cells(12)))
        os.chdir(runner.ROOT)
    print(text := f"{runner.table(HEADING, rows)}\n\nSingle runs, with {runner.machine()}.")
    if not (options.dry_run or options.match):
        runner.publish("features", text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
