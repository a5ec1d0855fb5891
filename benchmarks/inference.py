"""Prove our twenty protocols for every size with no invariant given, and refute the faulty twin of each."""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import runner
from benchmarks.cases import GRACE_SECONDS
from benchmarks.protocols import PROPERTY, PROTOCOLS, Protocol

LEAST_PROVED, MOST_MEDIAN_SECONDS, TIMEOUT = 18, 5, 120
HEADING = ("protocol", "verdict", "time", "its faulty twin", "time")


def outcome(protocol: Protocol, is_faulty: bool, timeout: float) -> tuple[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*runner.VERIFY, "check", str(protocol.written(Path(folder), is_faulty)), "-p", PROPERTY, "--json"]
        command += ["--no-constraint", "--timeout", str(timeout), *(f"--any={name}" for name in protocol.open)]
        ending = runner.execute(command, timeout=timeout + GRACE_SECONDS).expecting(0, 1, 3)
    [result] = json.loads(ending.output)["results"]
    if result["verdict"] not in ("unknown", "violated" if is_faulty else "holds"):
        sys.exit(f"{protocol.name}{', with its fault,' * is_faulty} has the wrong verdict `{result['verdict']}`")
    return result["verdict"], ending.cost.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these protocols; implies --dry-run")
    parser.add_argument("--held-out", action="store_true", help="also run the five that tuning must not see")
    parser.add_argument("--timeout", type=float, default=TIMEOUT, help=f"seconds for each (default {TIMEOUT})")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    allowed = [each for each in PROTOCOLS if options.held_out or not each.held_out]
    chosen = [each for each in allowed if re.search(options.match, each.name)]
    if not chosen:
        parser.error("no protocol matches")

    runner.warm_up()
    rows, proofs, refuted = [], [], 0
    for protocol in chosen:
        (verdict, seconds), (twin, twin_seconds) = (outcome(protocol, each, options.timeout) for each in (False, True))
        proofs.append(seconds if verdict == "holds" else float("inf"))
        refuted += twin == "violated"
        name = protocol.name + " (held out)" * protocol.held_out
        rows.append((name, f"`{verdict}`", f"{seconds:.1f} s", f"`{twin}`", f"{twin_seconds:.1f} s"))
        print(*rows[-1], sep="  ", file=sys.stderr)
    method = f"Measured with {runner.machine()}, in single runs with `--timeout {options.timeout:g}`."
    print(text := f"{runner.table(HEADING, rows)}\n\n{method}")
    if not (options.dry_run or options.match):
        runner.publish("inference", text)
    proved, middle = sum(each < float("inf") for each in proofs), median(proofs)
    return runner.report_targets(
        [
            ("proved", f"{proved} of {len(chosen)}", f"{LEAST_PROVED} of {len(PROTOCOLS)}", proved >= LEAST_PROVED),
            ("median time", f"{middle:.1f} s", f"under {MOST_MEDIAN_SECONDS} s", middle < MOST_MEDIAN_SECONDS),
            ("twins refuted", f"{refuted} of {len(chosen)}", "all", refuted == len(chosen)),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
