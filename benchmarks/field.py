"""Time `verify check` on industrial models, beside TLC and SPIN: the whole job, every property."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

from benchmarks import cases, runner
from benchmarks.cases import HEADING, REFUSED, Case, Failure, Row, Timing, speedup
from benchmarks.trust import trust_options

TRUSTING = " †"


class Aims(NamedTuple):
    least: float  # times faster than the peer, on every case
    mean: float = 0
    memory_ratio: float = 0  # how many times our memory the peer takes at least, on every case


SUITES = {"large": Aims(5, 15, 3), "field-tla": Aims(1), "field-promela": Aims(1, 4)}


def timed(run: Callable[[], Timing]) -> Timing:
    try:
        return run()
    except Failure as failure:
        print(failure, file=sys.stderr)
        return Timing.failed(failure.kind)


def measure(case: Case, options: argparse.Namespace) -> tuple[Row, bool]:
    """The row, and whether it trusts a reduction."""
    trust = trust_options(case, options.timeout)
    ours = timed(partial(cases.run_verify, case, options.runs, options.timeout, trust))
    if ours.failure == REFUSED:
        return Row(ours), False
    theirs = timed(partial(cases.run_peer, case, options.cap, ours))
    return Row(ours, cases.peer_of(case), theirs), bool(trust)


def targets(suite: str, rows: Mapping[str, Row]) -> Iterator[runner.Target]:
    """Refused cases count for nothing, and one that the peer fails on need only be solved."""
    aims, taken = SUITES[suite], {name: row for name, row in rows.items() if row.ours.failure != REFUSED}
    solved = sum(row.ours.finished for row in taken.values())
    yield f"{suite}: cases solved", f"{solved} of {len(taken)}", "all", solved == len(taken)
    both = {name: row for name, row in taken.items() if row.ours.finished and row.has_peer_time}
    if not both:
        return
    ratio, text = speedup(list(both.values()))
    target = f"at least {aims.mean}" if aims.mean else "none"
    yield f"{suite}: times faster, geometric mean of {len(both)}", text, target, ratio >= aims.mean
    worst = min(both, key=lambda name: speedup([both[name]])[0])
    ratio, text = speedup([both[worst]])
    yield f"{suite}: times faster, least ({worst})", text, f"at least {aims.least}", ratio >= aims.least
    if aims.memory_ratio:
        ratio, worst = min((row.theirs.cost.peak_bytes / row.ours.cost.peak_bytes, name) for name, row in both.items())
        figure = f"{suite}: the peer's memory over ours, least ({worst})"
        yield figure, f"{ratio:.1f}", f"at least {aims.memory_ratio}", ratio >= aims.memory_ratio


def page(names: list[str], rows: Mapping[str, Row], trusting: set[str]) -> str:
    lines = [(name + TRUSTING * (name in trusting), *rows[name].cells()) for name in names if name in rows]
    parts = [runner.table(HEADING, lines)]
    if trusting:
        parts.append(f"{TRUSTING.strip()} With `--trust-reductions`, since TLC uses a reduction that is not proved.")
    parts.append(f"Measured with {runner.machine()} and llvmlite {version('llvmlite')}.")
    if missing := [name for name in names if name not in rows]:
        parts.append(f"Not measured: {', '.join(missing)}.")
    return "\n\n".join(parts)


def run_suite(suite: str, options: argparse.Namespace) -> list[runner.Target]:
    known, published = cases.load_suite(suite), cases.published_cells(suite)
    chosen = [name for name in known if re.search(options.match, name)]
    if not chosen:
        return []
    rows = {name.removesuffix(TRUSTING): Row.from_cells(*cells) for name, cells in published.items()}
    rows = {name: row for name, row in rows.items() if name in known}
    trusting = {name.removesuffix(TRUSTING) for name in published if name.endswith(TRUSTING)}
    for number, name in enumerate(chosen, 1):
        rows[name], is_trusting = measure(known[name], options)
        trusting = trusting | {name} if is_trusting else trusting - {name}
        place = f"{suite} {number}/{len(chosen)}"
        print(place, name + TRUSTING * is_trusting, *rows[name].cells(), sep="  ", file=sys.stderr)
        if not options.dry_run:  # after each case, so that an interrupted run keeps what it measured
            runner.publish(suite, page(list(known), rows, trusting))
    print(page(list(known), rows, trusting), end="\n\n")
    return list(targets(suite, rows))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--match", default="", metavar="REGEX", help="only these cases; the other rows stay")
    parser.add_argument("--runs", type=int, default=1, help="of verify, whose median counts (default 1)")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for verify on a case (default 120)")
    parser.add_argument("--cap", type=float, default=90, help="seconds for the peer on a case (default 90)")
    parser.add_argument("--dry-run", action="store_true", help="print the tables, and leave the docs alone")
    options = parser.parse_args()
    if unknown := [suite for suite in options.suites if suite not in SUITES]:
        parser.error(f"{unknown[0]} is not one of {', '.join(SUITES)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    runner.warm_up()
    found = [target for suite in options.suites or SUITES for target in run_suite(suite, options)]
    if not found:
        parser.error("no case matches")
    return runner.report_targets(found)


if __name__ == "__main__":
    sys.exit(main())
