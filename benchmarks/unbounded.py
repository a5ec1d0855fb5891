"""Time the proofs of EWD998, whose counters are unbounded, on growing rings until one takes over a minute."""

from __future__ import annotations

import argparse
import resource
import sys
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from benchmarks.runner import ROOT, VERIFY, compile_bytecode, execute, machine, publish, table

INDUCTION = ("induct", "--inv", "TypedInv", "-p", "TerminationDetection")
REFINEMENT = ("refine", "--to", r"TD!Init /\ [][TD!Next]_(TD!vars)", "--using", "TypedInv")
PATIENCE = 3  # a run is stopped after this many times the limit in wall time


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def rows(model: Path, proof: Sequence[str], sizes: Sequence[int], limit: float) -> Iterator[list[str]]:
    """One for each size, up to the first that takes too long."""
    command, *goal = proof
    for size in sizes:
        before = cpu_seconds()
        ending = execute([*VERIFY, command, str(model), "--n", str(size), *goal], timeout=PATIENCE * limit)
        if ending.timed_out:
            yield [command, str(size), f"stopped after {PATIENCE * limit:g} s of wall time", ""]
            return
        seconds = cpu_seconds() - before
        yield [command, str(size), f"{seconds:.1f} s", ending.expecting(0).cost.cells[1]]
        if seconds > limit:
            return


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=ROOT.parent / "shared/corpus/tla/ewd998/EWD998.tla")
    parser.add_argument("--induct", type=int, nargs="+", default=[10, 1000], metavar="N")
    parser.add_argument("--refine", type=int, nargs="+", default=[10, 120], metavar="N")
    parser.add_argument("--limit", type=float, default=60, help="in seconds of CPU time")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()

    compile_bytecode()
    measured = [
        *rows(options.model, INDUCTION, options.induct, options.limit),
        *rows(options.model, REFINEMENT, options.refine, options.limit),
    ]
    text = "\n\n".join(
        [
            table(["command", "N", "CPU time", "peak memory"], measured),
            f"Measured with {machine()} and Z3 {version('z3-solver')}, in single runs.",
        ]
    )
    print(text)
    if not options.dry_run:
        publish("unbounded", text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
