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


FEATURES = [
    Feature("An untranslated algorithm", "check Turnstile.tla -p Alone", lambda x: api.check(x, ["Alone"]), (2, 6)),
    _grid("A bound on the level", "Level.cfg", (10, 1000)),
    _grid("A register that steps write", "Register.cfg", (10, 300)),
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
]


def write_inputs(size: int) -> None:
    corner = [{"x": min(step, size - 1), "y": max(step - size + 1, 0)} for step in range(2 * size - 1)]
    Path("run.json").write_text(json.dumps({"vars": ["x", "y"], "states": corner}))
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
        os.chdir(runner.ROOT)
    print(text := f"{runner.table(HEADING, rows)}\n\nSingle runs, with {runner.machine()}.")
    if not (options.dry_run or options.match):
        runner.publish("features", text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
