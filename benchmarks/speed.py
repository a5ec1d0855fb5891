"""Time `verify check` on the corpus's speed suite, beside TLC and SPIN: the whole job, every property."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator, Mapping
from importlib.metadata import version

from benchmarks import runner
from benchmarks.cases import (
    HEADING,
    Case,
    Failure,
    Row,
    load_suite,
    peer_of,
    published_cells,
    run_peer,
    run_verify,
    speedup,
)

OUT_OF_REACH = 4  # the tier that no peer finishes

LEAST_SPEEDUPS = {
    ("ewd840-7",): 100,
    ("twophase-8",): 50,
    ("carousel-3",): 15,
    ("carousel-4",): 100,
    ("MCBakery", "MCLamportMutex", "PaxosCommit", "broken_promise"): 3,
    ("peterson.4", "phils.5", "szymanski.4"): 2,
}
SOONER_THAN_PEER_ON = {
    "ewd840-24": "ewd840-7",
    "ewd840-100": "ewd840-7",
    "twophase-30": "twophase-8",
    "carousel-8": "carousel-4",
}
MOST_GROWTH = {("carousel-4", "carousel-6"): 5}
MOST_GB = {"carousel-4": 1, "ewd840-24": 4, "twophase-30": 4, "carousel-6": 1, "carousel-8": 4}


def targets(rows: Mapping[str, Row]) -> Iterator[runner.Target]:
    """Each target whose cases were measured."""
    for names, least in LEAST_SPEEDUPS.items():
        if rows.keys() >= set(names):
            ratio, text = speedup([rows[name] for name in names])
            figure = f"{', '.join(names)}: times faster{', geometric mean' if len(names) > 1 else ''}"
            yield figure, text, f"at least {least}", ratio >= least
    for name, smaller in SOONER_THAN_PEER_ON.items():
        if rows.keys() >= {name, smaller}:
            row, limit = rows[name], rows[smaller].theirs.cost.seconds
            target = f"under {limit:.0f} s ({rows[smaller].peer} on {smaller})"
            yield f"{name}: time", row.cells()[0], target, row.ours.finished and row.ours.cost.seconds < limit
    for (small, large), most in MOST_GROWTH.items():
        if rows.keys() >= {small, large}:
            growth = rows[large].ours.cost.seconds / rows[small].ours.cost.seconds
            met = rows[large].ours.finished and growth <= most
            yield f"{large}: times as long as {small}", f"{growth:.1f}", f"at most {most}", met
    for name, most in MOST_GB.items():
        if row := rows.get(name):
            met = row.ours.finished and row.ours.cost.peak_bytes < most * 1e9
            yield f"{name}: memory", row.cells()[1], f"under {most} GB", met


def page(cases: Mapping[str, Case], rows: Mapping[str, Row]) -> str:
    parts = [
        runner.table(HEADING, [(name, *rows[name].cells()) for name in cases if name in rows]),
        f"Measured with {runner.machine()}, OxiDD {version('oxidd')} and PySAT {version('python-sat')}.",
    ]
    if missing := [name for name in cases if name not in rows]:
        parts.append(f"Not measured: {', '.join(missing)}.")
    return "\n\n".join(parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these cases; the other rows stay")
    parser.add_argument("--runs", type=int, default=3, help="of verify (default 3)")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for verify on a case (default 300)")
    parser.add_argument("--cap", type=float, default=600, help="seconds for the peer on a case (default 600)")
    parser.add_argument("--dry-run", action="store_true", help="print the tables, and leave the docs alone")
    options = parser.parse_args()
    cases = load_suite("speed")
    chosen = [name for name in cases if re.search(options.match, name)]
    if not chosen:
        parser.error(f"no case matches; there are {', '.join(cases)}")

    runner.warm_up()
    rows = {name: Row.from_cells(*cells) for name, cells in published_cells("speed").items()}
    for name in chosen:
        case = cases[name]
        try:
            ours = run_verify(case, options.runs, options.timeout)
            is_alone = case["tier"] == OUT_OF_REACH
            rows[name] = Row(ours) if is_alone else Row(ours, peer_of(case), run_peer(case, options.cap, ours))
        except Failure as failure:
            sys.exit(str(failure))
        print(name, *rows[name].cells(), sep="  ", file=sys.stderr)
        if not options.dry_run:  # after each case, so that an interrupted run keeps what it measured
            runner.publish("speed", page(cases, rows))
    print(page(cases, rows))
    return runner.report_targets(list(targets(rows)))


if __name__ == "__main__":
    sys.exit(main())
