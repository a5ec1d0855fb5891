"""Time each command, on the command line and in Python, at its usual size and at ten times that."""

from __future__ import annotations

import argparse
import gc
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import features, runner, scaling
from benchmarks.scaling import GROWTH, repeated
from verifier import api
from verifier.core.model import Model
from verifier.core.stack import on_deep_stack
from verifier.report.saving import save_report

TLA, PROMELA = "Model.tla", "model.pml"
HEADING = ("command", "N", "command line", "ratio", "Python", "ratio")


def actions(size: int) -> None:
    """A chain of so many actions, with an invariant and a specification."""
    definitions = repeated(r"A$ == x = ? /\ x' = $ /\ y' = (y + $) % 7", size)
    definitions += f"\nInv == x \\in 0..{size} /\\ y \\in 0..6\nRising == Init /\\ [][x' > x]_x"
    _write_tla(scaling.module(definitions, repeated(r"  \/ A$", size)))


def conjuncts(size: int) -> None:
    invariant = "Inv ==\n  /\\ x \\in 0..1\n  /\\ y \\in 0..1\n" + repeated(r"  /\ x + y # 2 + $", size)
    _write_tla(scaling.module(invariant, "  x' = y /\\ y' = 1 - x"))


def invariants(size: int) -> None:
    _write_tla(scaling.module(repeated("I$ == x + y # 2 + $", size), "  x' = y /\\ y' = 1 - x"))
    Path("Model.cfg").write_text(f"INIT Init NEXT Next INVARIANTS {repeated('I$', size)}")


def variables(size: int) -> None:
    """A token passes through so many variables."""
    steps = repeated("v? == 1 -> v? = 0; v$ = 1; assert(v? + v$ == 1);", size)
    Path(PROMELA).write_text(f"bit v0 = 1;\n{repeated('bit v$;', size)}\nactive proctype P() {{\n{steps}\n}}")


def counter(size: int) -> None:
    """So many states in a row, and a trace through them all."""
    definitions = f"Inv == x \\in 0..{size} /\\ y = 0\nShort == x < {size}"
    _write_tla(scaling.module(definitions, f"  x < {size} /\\ x' = x + 1 /\\ y' = y"))
    Path("run.json").write_text(json.dumps({"vars": ["x", "y"], "states": [{"x": x, "y": 0} for x in range(size)]}))


def theorems(size: int) -> None:
    _write_tla(scaling.module(repeated(r"THEOREM T$ == \A n \in Nat : n + $ > ?", size), "  UNCHANGED <<x, y>>"))


def statements(size: int) -> None:
    Path(PROMELA).write_text(scaling.promela_statements(size))


def labels(size: int) -> None:
    Path(TLA).write_text(features.algorithm("Model", size))


def proof(size: int) -> None:
    actions(size)
    save_report(api.induct(api.load(TLA), certify=True), "proof")


def sizes(_: int) -> None:
    Path(PROMELA).write_text("init { assert(N > 0) }")


def _write_tla(text: str) -> None:
    Path(TLA).write_text(text)
    Path("Model.cfg").write_text("INIT Init NEXT Next CHECK_DEADLOCK FALSE" + " INVARIANT Inv" * ("Inv ==" in text))


class Command(NamedTuple):
    title: str
    size: int
    write: Callable[[int], None]  # the input of that size
    words: str
    call: Callable[[int], Any]  # is given the size
    code: int = 0


def _model() -> Model:
    return api.load(TLA)


def _saved(report: Any) -> Any:
    save_report(report, "saved")
    return report


COMMANDS = [
    Command("`check`, N actions", 20, actions, f"check {TLA}", lambda _: api.check(_model())),
    Command("`check`, N invariants", 30, invariants, f"check {TLA}", lambda _: api.check(_model())),
    Command("`check`, N variables", 50, variables, f"check {PROMELA}", lambda _: api.check(api.load(PROMELA))),
    Command("`check`, N Promela lines", 100, statements, f"check {PROMELA}", lambda _: api.check(api.load(PROMELA))),
    Command(
        "`check --out`, N actions",
        20,
        actions,
        f"check {TLA} --out saved",
        lambda _: _saved(api.check(_model(), certify=True)),
    ),
    Command(
        "`check --out`, a trace of N steps",
        1000,
        counter,
        f"check {TLA} -p Short --out saved",
        lambda _: _saved(api.check(_model(), "Short", certify=True)),
        1,
    ),
    Command(
        "`check --n 1..N`", 4, sizes, f"check {PROMELA} --n 1..{{size}}", lambda n: api.sweep(PROMELA, range(1, n + 1))
    ),
    Command("`bmc`, N actions", 20, actions, f"bmc {TLA} --depth 10", lambda _: api.bmc(_model(), depth=10)),
    Command("`bmc --depth N`", 20, counter, f"bmc {TLA} --depth {{size}}", lambda n: api.bmc(_model(), depth=n)),
    Command("`induct`, N actions", 20, actions, f"induct {TLA}", lambda _: api.induct(_model())),
    Command("`induct`, N conjuncts", 15, conjuncts, f"induct {TLA}", lambda _: api.induct(_model())),
    Command("`refine`, N actions", 20, actions, f"refine {TLA} --to Rising", lambda _: api.refine(_model(), "Rising")),
    Command("`theorems`, N of them", 5, theorems, f"theorems {TLA}", lambda _: api.theorems(TLA)),
    Command("`states`, N of them", 100_000, counter, f"states {TLA}", lambda _: api.states(_model())),
    Command(
        "`simulate --steps N`",
        1000,
        counter,
        f"simulate {TLA} --steps {{size}}",
        lambda n: api.simulate(_model(), steps=n),
    ),
    Command("`replay`, N steps", 1000, counter, f"replay {TLA} run.json", lambda _: api.replay(_model(), "run.json")),
    Command("`translate`, N labels", 50, labels, f"translate {TLA}", lambda _: api.translate(TLA)),
    Command("`recheck`, N actions", 20, proof, "recheck proof", lambda _: api.recheck("proof")),
    Command("`export`, N actions", 50, actions, f"export {TLA} --format smt2", lambda _: api.export(_model(), "smt2")),
]


def processor_seconds(work: Callable[[], object]) -> float:
    """Of this process, and of all that it starts and waits for."""
    gc.collect()
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def seconds(command: Command, size: int) -> tuple[float, float]:
    """On the command line, and in Python."""

    def run() -> None:
        runner.execute([*runner.VERIFY, *command.words.format(size=size).split()]).expecting(command.code)

    def call() -> None:
        if getattr(command.call(size), "exit_code", 0) != command.code:
            sys.exit(f"{command.title}: the call ends otherwise than the command")

    command.write(size)
    by_command = processor_seconds(run)
    command.write(size)  # `translate` changes its input
    return by_command, processor_seconds(call)


def row(command: Command) -> list[str]:
    command.write(2)
    command.call(2)  # pays for the imports
    cells = [command.title, f"{command.size:,}"]
    for small, large in zip(seconds(command, command.size), seconds(command, command.size * GROWTH), strict=True):
        cells += [f"{small:.2f} s, {large:.2f} s", f"{large / max(small, 0.01):.1f}"]
    print(*cells, sep="  ", file=sys.stderr)
    return cells


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these commands; implies --dry-run")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    runner.warm_up()
    with runner.stopwatch() as watch:
        os.chdir(watch.folder)
        rows = [row(command) for command in COMMANDS if re.search(options.match, command.title)]
        os.chdir(runner.ROOT)
    print(text := f"{runner.table(HEADING, rows)}\n\nSingle runs, with {runner.machine()}.")
    if not (options.dry_run or options.match):
        runner.publish("growth", text)
    return 0


if __name__ == "__main__":
    sys.exit(on_deep_stack(main))
