"""Time the proof that EWD840's invariant is inductive: beside TLC, as the ring grows, and for every size."""

from __future__ import annotations

import argparse
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks import runner
from benchmarks.peers.timed import tlc_verdicts
from benchmarks.runner import ROOT, VERIFY, Measurement, machine, measure, publish, report_targets, table

LEAST_SPEEDUP = 30
MOST_GROWTH = 3
MOST_FOR_ALL = 2
MOST_BYTES = 2e9


def prove(model: Path, size: int | str, runs: int) -> Measurement:
    goal = ["--inv", r"TypeOK /\ Inv", "-p", "TerminationDetection"]
    return measure([*VERIFY, "induct", str(model), "--n", str(size), *goal], runs)


def prove_with_tlc(model: Path, size: int) -> Measurement:
    config = f"CONSTANT N = {size}\nSPECIFICATION CheckInductiveSpec\nINVARIANTS TypeOK Inv\nCHECK_DEADLOCK FALSE\n"
    with runner.stopwatch() as watch:
        if "violated" in tlc_verdicts(watch, model, config, ["TypeOK", "Inv"]).values():
            sys.exit(f"TLC says that the invariant of {model} is not inductive")
    return runner.in_sequence(watch.costs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=ROOT / "encodings" / "ewd840" / "EWD840.tla")
    parser.add_argument(
        "--sizes", type=int, nargs=4, default=[6, 8, 100, 1000], metavar=("SMALL", "PEER", "LARGE", "HUGE")
    )
    parser.add_argument("--runs", type=int, default=5, help="of verify, at each size")
    parser.add_argument("--dry-run", action="store_true", help="print the tables, and leave the docs alone")
    options = parser.parse_args()
    small, beside, _, huge = options.sizes

    tlc = prove_with_tlc(options.model, beside)
    sizes = [*options.sizes, "all"]
    ours = {size: prove(options.model, size, options.runs) for size in sizes}
    speedup, growth = tlc.seconds / ours[beside].seconds, ours[huge].seconds / ours[small].seconds
    peak, for_all = ours[huge].peak_bytes, ours["all"].seconds / ours[small].seconds
    targets = [
        (
            f"Times faster than TLC at N={beside}",
            f"{speedup:.1f}",
            f"at least {LEAST_SPEEDUP}",
            speedup >= LEAST_SPEEDUP,
        ),
        (f"Time at N={huge} over time at N={small}", f"{growth:.1f}", f"at most {MOST_GROWTH}", growth <= MOST_GROWTH),
        (
            f"Time for every N over time at N={small}",
            f"{for_all:.1f}",
            f"at most {MOST_FOR_ALL}",
            for_all <= MOST_FOR_ALL,
        ),
        (f"Memory at N={huge}", ours[huge].cells[1], f"under {MOST_BYTES / 1e9:g} GB", peak < MOST_BYTES),
    ]
    runs = [("TLC, two workers", str(beside), *tlc.cells), *(("verify", str(n), *m.cells) for n, m in ours.items())]
    text = "\n\n".join(
        [
            table(["tool", "N", "wall time", "peak memory"], runs),
            f"Measured with {machine()} and Z3 {version('z3-solver')}. "
            f"TLC's time is a single run; the others are medians of {options.runs}.",
        ]
    )
    print(text)
    if not options.dry_run:
        publish("induction", text)
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
