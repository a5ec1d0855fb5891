"""Time the validation of a log against a specification, beside TLC, for a right log and for one with a wrong entry."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks import runner
from benchmarks.peers import tlc
from verifier.core.results import Verdict

MODELS = Path(__file__).with_name("logs")
CLIENTS, KEYS = [f"c{number}" for number in range(1, 5)], [f"k{number}" for number in range(1, 7)]
SIZES = (1000, 100_000)
CORRUPTED_AT = 0.9  # of the log's length


def events(count: int) -> Iterator[dict[str, object]]:
    """What an implementation of the store would log."""
    random, data, dirty = Random(0), dict.fromkeys(KEYS, 0), set[str]()
    owners: dict[str, str] = {}
    for time in range(count):
        key, dice = random.choice(KEYS), random.random()
        event: dict[str, object]
        if dice < 0.05:
            event, dirty = {"event": "copy all"}, set()
        elif dice < 0.2 and key in dirty:
            event, dirty = {"event": "copy"}, dirty - {key}
        elif dice < 0.4:
            event = {"event": "read", "key": key, "value": data[key]}
        elif key not in owners:
            event = {"event": "lock", "key": key, "client": owners.setdefault(key, random.choice(CLIENTS))}
        elif dice < 0.75:
            data[key], dirty = random.randrange(1000), dirty | {key}
            event = {"event": "write", "key": key, "client": owners[key], "value": data[key]}
        else:
            event = {"event": "unlock", "key": key, "client": owners.pop(key)}
        yield {"time": time, **event}


def row(count: int, wrong_line: int | None, runs: int) -> tuple[str, runner.Measurement, runner.Measurement]:
    log = list(events(count))
    if wrong_line:
        log[wrong_line - 1] = {"time": wrong_line - 1, "event": "read", "key": KEYS[0], "value": -1}
    with runner.stopwatch() as watch:
        shutil.copytree(MODELS, watch.folder, dirs_exist_ok=True)
        file, module = watch.folder / "store.ndjson", watch.folder / "StoreLog.tla"
        file.write_text("".join(f"{json.dumps(each)}\n" for each in log))
        os.environ["LOG"] = str(file)
        ours = []
        for _ in range(runs):
            ours.append(runner.execute([*runner.VERIFY, "check", str(module)]).expecting(bool(wrong_line)))
            if wrong_line and f"Log[{wrong_line}] (store.ndjson:{wrong_line})" not in ours[-1].output:
                sys.exit(f"verify does not name line {wrong_line}:\n{ours[-1].output[-2000:]}")
            theirs = tlc.check_timed(watch, module, module.with_suffix(".cfg"))
            depth = f"state graph search is {wrong_line or count + 1}."
            if depth not in theirs.output or (theirs.verdict is Verdict.HOLDS) == bool(wrong_line):
                sys.exit(f"TLC disagrees:\n{theirs.output[-2000:]}")
    title = f"{count:,} entries" + (f", wrong at {wrong_line:,}" if wrong_line else "")
    return title, runner.typical([each.cost for each in ours]), runner.typical(watch.costs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    runner.warm_up()
    rows = [row(count, wrong, options.runs) for count in SIZES for wrong in (None, int(CORRUPTED_AT * count))]
    cells = [(title, *ours.cells, *peer.cells, f"{peer.seconds / ours.seconds:.1f}") for title, ours, peer in rows]
    table = runner.table(("log", "verify", "memory", "TLC", "memory", "times TLC"), cells)
    print(text := f"{table}\n\nThe median of {options.runs} runs, with {runner.machine()}.")
    if not options.dry_run:
        runner.publish("validation", text)
    return 0 if all(ours.seconds < peer.seconds for _, ours, peer in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
