"""Count the recorded violations of the field suites that a plain `verify bmc` finds, with every property asked."""

from __future__ import annotations

import argparse
import json
import re
import sys
from typing import NamedTuple

from benchmarks import cases, runner
from benchmarks.cases import Case
from verifier.checks.bmc import BMC_SECONDS

SUITES = ("field-tla", "field-promela")
# A property that holds can keep the search going until its timeout, so a short one is tried before the default.
TIMEOUTS = (4, BMC_SECONDS)
LEAST_PERCENT = 90
HEADING = ("case", "violations", "found", "timeout", "wall time", "peak memory")


class Outcome(NamedTuple):
    recorded: int
    found: int
    timeout: float
    cost: runner.Measurement


def recorded(case: Case) -> set[str]:
    return {name for name, verdict in case.get("expect", {}).items() if verdict == "violated"}


def search(case: Case) -> Outcome:
    for timeout in TIMEOUTS:
        ending = runner.execute(cases.command_for(case, timeout, verb="bmc"))
        results = json.loads(ending.expecting(0, 1, 2, 3).output or "{}").get("results", [])
        found = {result["name"] for result in results if result["verdict"] == "violated"}
        if wrong := [name for name in found if case["expect"].get(name, "violated") != "violated"]:
            sys.exit(f"{case['id']}: bmc says `violated` of {wrong}, against the recorded verdicts")
        if recorded(case) <= found:
            break
    return Outcome(len(recorded(case)), len(recorded(case) & found), timeout, ending.cost)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these cases; implies --dry-run")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()

    known = {name: case for suite in SUITES for name, case in cases.load_suite(suite).items()}
    chosen = {name: case for name, case in known.items() if recorded(case) and re.search(options.match, name)}
    if not chosen:
        parser.error("no case matches")
    runner.warm_up()
    outcomes = {name: search(case) for name, case in chosen.items()}
    rows = [(name, str(x.recorded), str(x.found), f"{x.timeout:.0f} s", *x.cost.cells) for name, x in outcomes.items()]
    found, total = sum(x.found for x in outcomes.values()), sum(x.recorded for x in outcomes.values())
    text = f"{runner.table(HEADING, rows)}\n\nFound {found} of {total}, in single runs with {runner.machine()}."
    print(text)
    if not (options.dry_run or options.match):
        runner.publish("violations", text)
    percent = 100 * found / total
    target = "recorded violations found", f"{percent:.0f}%", f"at least {LEAST_PERCENT}%", percent >= LEAST_PERCENT
    return runner.report_targets([target])


if __name__ == "__main__":
    sys.exit(main())
