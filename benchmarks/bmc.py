"""Time the search for a liveness bug in a two-phase commit: beside SPIN, and as participants are added."""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from benchmarks import runner
from benchmarks.peers.spin import Pan, verdict
from benchmarks.runner import ROOT, VERIFY, Measurement, machine, measure, peer, publish, report_targets, table

PROPERTY = "client_Aborted_P0_involved"
FEW, MANY = 3, 8
MOST_GROWTH = 4
PAN_DEPTH = 10_000  # pan's default


@dataclass(frozen=True)
class Case:
    name: str
    file: Path
    size: str  # the macro for the number of participants, which is FEW in the file
    options: Sequence[str] = ()


CASES = [
    Case("carosol", ROOT.parent / "shared/corpus/reference/carousel/faults/two-crashes.pml", "PARTICIPANT_NUM"),
    Case("carousel", ROOT / "encodings/carousel/carousel.pml", "N", ["-DCRASHES=2"]),
]


def find(case: Case, participants: int, runs: int) -> Measurement:
    command = [*VERIFY, "bmc", str(case.file), *case.options, f"-D{case.size}={participants}", "-p", PROPERTY]
    return measure(command, runs, expected_code=1)


def find_with_spin(case: Case, runs: int) -> Measurement:
    """All that a user waits for: generating the verifier, compiling it, and its search."""
    costs = []
    for _ in range(runs):
        with runner.stopwatch() as watch:
            pan = Pan(watch.folder, case.file, case.options, ["-O2"], cut_at=PAN_DEPTH, watch=watch)
            if verdict(pan.first_error(PROPERTY)) != "violated":
                sys.exit(f"SPIN found no counterexample in {case.file}")
        costs.append(watch.costs)
    return runner.in_sequence([runner.typical(step) for step in zip(*costs, strict=True)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="of each command")
    parser.add_argument("--dry-run", action="store_true", help="print the tables, and leave the docs alone")
    options = parser.parse_args()

    runs, targets = [], []
    for case in (case for case in CASES if case.file.exists()):
        spin = find_with_spin(case, options.runs)
        few, many = (find(case, participants, options.runs) for participants in (FEW, MANY))
        speedup, growth = spin.seconds / few.seconds, many.seconds / few.seconds
        for tool, participants, measured in [("SPIN", FEW, spin), ("verify", FEW, few), ("verify", MANY, many)]:
            runs.append((case.name, tool, str(participants), *measured.cells))
        targets += [
            (f"{case.name}: times faster than SPIN", f"{speedup:.1f}", "over 1", speedup > 1),
            (
                f"{case.name}: time at {MANY} over time at {FEW}",
                f"{growth:.1f}",
                f"at most {MOST_GROWTH}",
                growth <= MOST_GROWTH,
            ),
        ]
    spin_version = subprocess.check_output([peer("spin"), "-V"], text=True).split()[2]
    text = "\n\n".join(
        [
            table(["model", "tool", "participants", "wall time", "peak memory"], runs),
            f"Measured with {machine()}, Z3 {version('z3-solver')}, PySAT {version('python-sat')} and "
            f"SPIN {spin_version}. Times are medians of {options.runs} runs.",
        ]
    )
    print(text)
    if not options.dry_run:
        publish("bmc", text)
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
