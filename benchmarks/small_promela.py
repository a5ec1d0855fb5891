"""Time `verify check` on the corpus's small Promela cases, beside SPIN's generate, compile and search."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Sequence
from statistics import median, quantiles

from benchmarks import runner
from benchmarks.cases import Case, Failure, compare
from benchmarks.peers.spin import Pan, Rejected, define_options
from benchmarks.peers.timed import spin_verdicts

SUITE = runner.ROOT.parent / "shared/corpus/promela"
SMALL_STATES = 10_000
REFUSED_TIER = 3
CAP_SECONDS = 60
PAN_DEPTHS = (10_000, 1_000_000, 30_000_000)
# SPIN's partial-order reduction is wrong for these.
UNREDUCED = re.compile(r"\b(?:provided|enabled|pc_value|_last|_nr_pr|unless|X|x[rs])\b|@|\w\]:\w")


def run_verify(case: Case) -> float:
    """A case that is left undecided counts as the whole time allowed."""
    command = [*runner.VERIFY, "check", str(SUITE / case["model"]), "--json", "--timeout", str(CAP_SECONDS)]
    command += [*define_options(case.get("defines", {})), *["--fair"] * case.get("fair", False)]
    ending = runner.execute(command, timeout=CAP_SECONDS + 30)
    results = json.loads(ending.output)["results"] if ending.code in (0, 1, 3) else []
    decided = {each["name"]: each["verdict"] for each in results if each["verdict"] != "unknown"}
    compare("verify", {name: decided[name] for name in case["expect"] if name in decided}, case)
    return ending.cost.seconds if decided.keys() >= case["expect"].keys() else CAP_SECONDS


def run_spin(case: Case) -> float | None:
    """None if this version of SPIN rejects the model."""
    model, defines, fair = SUITE / case["model"], define_options(case.get("defines", {})), case.get("fair", False)
    is_unreduced = fair or UNREDUCED.search(model.read_text(errors="replace"))
    build = ["-O0", "-DVECTORSZ=4096", *(["-DNOREDUCE"] if is_unreduced else [])]
    with runner.stopwatch(CAP_SECONDS) as watch:
        try:
            pan = Pan(watch.folder, model, defines, build, hash_bits=18, depths=PAN_DEPTHS, fair=fair, watch=watch)
        except Rejected:
            return None
        compare("SPIN", spin_verdicts(pan, list(case["expect"])), case)
    return runner.in_sequence(watch.costs).seconds


def page(times: Sequence[tuple[float, float]], total: int) -> str:
    rows = [
        (tool, *(f"{seconds:.2f} s" for seconds in (*quantiles(column, method="inclusive"), max(column))))
        for tool, column in zip(("verify", "SPIN"), zip(*times, strict=True), strict=True)
    ]
    wins = sum(ours < theirs for ours, theirs in times)
    return "\n\n".join(
        [
            runner.table(("tool", "first quartile", "median", "third quartile", "slowest"), rows),
            f"Measured on {len(times)} of the {total} cases, with {runner.machine()}. verify is faster on {wins}.",
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="K", help="take each K-th case")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    if not SUITE.is_dir():
        parser.error(f"{SUITE} is missing")
    if options.every < 1:
        parser.error("--every must be at least 1")
    cases = json.loads((SUITE / "cases.json").read_text())
    cases = [case for case in cases if case["states"] < SMALL_STATES and case["tier"] != REFUSED_TIER]

    runner.warm_up()
    times = []
    for case in cases[:: options.every]:
        theirs = run_spin(case)
        if theirs is None:
            print(f"{case['id']}: left out, since SPIN rejects it", file=sys.stderr)
            continue
        times.append((run_verify(case), theirs))
        print(f"{case['id']}  verify {times[-1][0]:.2f} s  SPIN {theirs:.2f} s", file=sys.stderr)
    if len(times) < 2:
        parser.error("that leaves fewer than two cases")
    text = page(times, len(cases))
    print(text)
    if not options.dry_run:
        runner.publish("small-promela", text)
    ours, peers = map(median, zip(*times, strict=True))
    return 0 if ours < peers else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
