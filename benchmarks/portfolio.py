"""Compare `verify check` with each of its engines alone. The portfolio must not lose much to the best of them."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence

from benchmarks import cases, runner
from benchmarks.cases import REFUSED, Case, Failure, Timing
from benchmarks.trust import trust_options

ENGINES = ("enumeration", "explicit", "bdd", "ic3", "induction", "bmc")
MOST_FACTOR, MOST_EXTRA_SECONDS = 2, 0.5
HEADING = ("case", "portfolio", "fastest engine", "its time", "allowed")


def fastest(case: Case, options: Sequence[str], cap: float) -> tuple[str, Timing] | None:
    """The engine that solves the case soonest, if one does within the cap. Raises Failure."""
    best = None
    for engine in ENGINES:
        try:
            timing = cases.run_verify(case, 1, cap, [*options, "--engine", engine])
        except Failure as failure:
            if failure.kind == REFUSED:
                continue
            raise
        if timing.finished and timing.cost.seconds < cap:
            best, cap = (engine, timing), timing.cost.seconds
    return best


def compared(case: Case, timeout: float) -> tuple[tuple[str, ...], bool]:
    """The cells of the case's row, and whether the portfolio is quick enough."""
    options = trust_options(case, timeout)
    try:
        whole = cases.run_verify(case, 1, timeout, options)
        to_beat = (whole.cost.seconds - MOST_EXTRA_SECONDS) / MOST_FACTOR
        best = fastest(case, options, to_beat) if to_beat > 0 else None
    except Failure as failure:
        print(failure, file=sys.stderr)
        return (failure.kind, "", "", ""), failure.kind == REFUSED
    if best is None:
        return (whole.cells()[0], "none is that fast", "", ""), True
    engine, alone = best
    allowed = MOST_FACTOR * alone.cost.seconds + MOST_EXTRA_SECONDS
    return (whole.cells()[0], f"`{engine}`", alone.cells()[0], f"{allowed:.2f} s"), False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", metavar="SUITE", help="of the corpus, such as field-tla")
    parser.add_argument("--match", default="", metavar="REGEX", help="only these cases; implies --dry-run")
    parser.add_argument("--tiers", default="123", help="as digits (default 123)")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for the portfolio on a case (default 60)")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    chosen = [
        (f"{suite}/{name}", case)
        for suite in options.suites
        for name, case in cases.load_suite(suite).items()
        if re.search(options.match, name) and str(case["tier"]) in options.tiers
        if case.get("expect") and "*" not in case["expect"] and not case.keys() & {"command", "args"}
    ]
    if not chosen:
        parser.error("no case matches")

    runner.warm_up()
    losses = []
    for number, (name, case) in enumerate(chosen, 1):
        cells, is_met = compared(case, options.timeout)
        losses += [] if is_met else [(name, *cells)]
        print(f"{number}/{len(chosen)}", name, *cells, "" if is_met else "LOST", sep="  ", file=sys.stderr)
    kept, suites = len(chosen) - len(losses), ", ".join(f"`{suite}`" for suite in options.suites)
    text = f"The portfolio is within its allowance on {kept} of {len(chosen)} cases of {suites}."
    text += f" The others:\n\n{runner.table(HEADING, losses)}" if losses else ""
    print(text := f"{text}\n\nMeasured with {runner.machine()}, in single runs.")
    if not (options.dry_run or options.match):
        runner.publish("portfolio", text)
    target = f"at most {MOST_FACTOR} times the fastest engine's time, plus {MOST_EXTRA_SECONDS} s"
    return runner.report_targets([("cases within the allowance", f"{kept} of {len(chosen)}", target, not losses)])


if __name__ == "__main__":
    sys.exit(main())
