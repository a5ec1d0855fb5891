"""Count the corpus's `holds` whose certificates cvc5 confirms in time, and time what `--out` adds."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from benchmarks import runner
from benchmarks.cases import GRACE_SECONDS, Case, command_for, load_suite

TIERS = {"tla": (1, 2, 3), "promela": (1, 2)}
CHECK_SECONDS = RECHECK_SECONDS = 60
LEAST_SHARE = 0.8
HEADING = ("suite", "`holds`", "certified", "confirmed", "`--out` adds, median", "mean", "recheck, median")


class Outcome(NamedTuple):
    holds: int
    certified: int
    confirmed: int
    added_seconds: float
    recheck_seconds: float


def outcome_of(name: str, case: Case) -> Outcome:
    def run(command: Sequence[str]) -> runner.Ending:
        return runner.execute(command, timeout=CHECK_SECONDS + GRACE_SECONDS).expecting(0, 1, 3)

    with runner.stopwatch() as watch:
        folder, options = str(watch.folder / "proof"), case.get("args", [])
        plain = run(command_for(case, CHECK_SECONDS, options))
        saving = run(command_for(case, CHECK_SECONDS, [*options, "--out", folder]))
        recheck = run([*runner.VERIFY, "recheck", folder, "--json", "--timeout", str(RECHECK_SECONDS)]).expecting(0, 3)
    holds = [each for each in json.loads(recheck.output)["verdicts"] if each["verdict"] == "holds"]
    reasons = [each["uncertified"] for each in holds if each["uncertified"]]
    found = Outcome(
        len(holds),
        len(holds) - len(reasons),
        sum(each["confirmed"] for each in holds),
        saving.cost.seconds - plain.cost.seconds,
        recheck.cost.seconds,
    )
    print(name, *(round(figure, 1) for figure in found), *set(reasons), sep="  ", file=sys.stderr)
    return found


def cells(title: str, outcomes: Sequence[Outcome]) -> tuple[str, ...]:
    holds, certified, confirmed, added, rechecks = zip(*outcomes, strict=True)
    counts = (f"{sum(each)} ({sum(each) / sum(holds):.0%})" for each in (certified, confirmed))
    times = (f"{seconds:.1f} s" for seconds in (median(added), sum(added) / len(added), median(rechecks)))
    return title, str(sum(holds)), *counts, *times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these cases; implies --dry-run")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    runner.warm_up()
    outcomes = {
        suite: [
            outcome_of(name, case)
            for name, case in load_suite(suite).items()
            if case["tier"] in tiers and "holds" in case["expect"].values() and re.search(options.match, case["id"])
        ]
        for suite, tiers in TIERS.items()
    }
    both = [each for found in outcomes.values() for each in found]
    rows = [cells(f"`{suite}`", found) for suite, found in outcomes.items() if found] + [cells("Both", both)]
    print(text := f"{runner.table(HEADING, rows)}\n\nSingle runs, with {runner.machine()}.")
    if not (options.dry_run or options.match):
        runner.publish("certificates", text)
    share = sum(each.confirmed for each in both) / sum(each.holds for each in both)
    return runner.report_targets([("confirmed", f"{share:.0%}", f"at least {LEAST_SHARE:.0%}", share >= LEAST_SHARE)])


if __name__ == "__main__":
    sys.exit(main())
