"""Measure the search in machine code by itself: on one core and on two, and its memory for very many states."""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from benchmarks import cases, runner
from benchmarks.cases import Case, Failure
from benchmarks.runner import Measurement
from benchmarks.trust import trust_options

ENGINE = ("--engine", "enumeration")
CASES = {"large": "", "speed": "carousel-4"}  # a pattern for the names in each suite
LEAST_GAIN = 1.6
DIGITS, MOST_GB = 8, 12
TIMEOUT = 1200


def on_cores(case: Case, runs: int) -> tuple[Measurement, ...]:
    options = [*trust_options(case, TIMEOUT), *ENGINE]
    try:
        timings = [cases.run_verify(case, runs, TIMEOUT, [*options, "--jobs", jobs]) for jobs in "12"]
    except Failure as failure:
        sys.exit(str(failure))
    if not all(timing.finished for timing in timings):
        sys.exit(f"{case['id']} was left undecided")
    return tuple(timing.cost for timing in timings)


def dials(digits: int) -> str:
    """A model with a variable for each decimal digit of its states, any of which may go up."""
    names = [f"d{place}" for place in range(digits)]
    steps = [
        f"  \\/ {name}' = ({name} + 1) % 10 /\\ UNCHANGED <<{', '.join(other for other in names if other != name)}>>"
        for name in names
    ]
    initial = " /\\ ".join(f"{name} = 0" for name in names)
    head = ["---- MODULE Dials ----", "EXTENDS Naturals", f"VARIABLES {', '.join(names)}", f"Init == {initial}"]
    return "\n".join([*head, "Next ==", *steps, "===="])


def counting(digits: int, jobs: str) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "Dials.tla")
        model.write_text(dials(digits))
        model.with_suffix(".cfg").write_text("INIT Init\nNEXT Next\n")
        ending = runner.execute([*runner.VERIFY, "states", str(model), "--json", *ENGINE, "--jobs", jobs]).expecting(0)
    if (states := json.loads(ending.output)["states"]) != 10**digits:
        sys.exit(f"verify counted {states} states, and there are {10**digits}")
    return ending.cost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these cases; implies --dry-run")
    parser.add_argument("--digits", type=int, default=DIGITS, help=f"count 10 to this power states (default {DIGITS})")
    parser.add_argument("--runs", type=int, default=3, help="of each check (default 3)")
    parser.add_argument("--dry-run", action="store_true", help="print the tables, and leave the docs alone")
    options = parser.parse_args()
    if options.digits < 2 or options.runs < 1:
        parser.error("--digits must be at least 2, and --runs at least 1")

    runner.warm_up()
    rows, targets = [], []

    def compare(name: str, one: Measurement, two: Measurement) -> None:
        gain = one.seconds / two.seconds
        rows.append((name, one.cells[0], two.cells[0], f"{gain:.2f}"))
        targets.append((f"{name}: two cores over one", f"{gain:.2f}", f"at least {LEAST_GAIN}", gain >= LEAST_GAIN))
        print(*rows[-1], sep="  ", file=sys.stderr)

    for suite, pattern in CASES.items():
        for name, case in cases.load_suite(suite).items():
            if re.search(pattern, name) and re.search(options.match, name):
                compare(name, *on_cores(case, options.runs))
    (alone, cost), states = (counting(options.digits, jobs) for jobs in "12"), 10**options.digits
    compare("The counted model", alone, cost)
    if options.digits == DIGITS:
        is_met = cost.peak_bytes <= MOST_GB * 1e9
        targets.append((f"{states:,} states: memory", cost.cells[1], f"at most {MOST_GB} GB", is_met))
    counted = (f"{states:,}", *cost.cells, f"{cost.peak_bytes / states:.0f}")
    parts = [
        runner.table(("case", "one core", "two cores", "times faster"), rows),
        runner.table(("states counted", "wall time", "peak memory", "bytes for each"), [counted]),
        f"Measured with {runner.machine()}.",
    ]
    print(text := "\n\n".join(parts))
    if not (options.dry_run or options.match) and options.digits == DIGITS:
        runner.publish("one-search", text)
    return runner.report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
