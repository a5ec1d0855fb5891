"""Time `verify check` on the corpus's small Promela cases, beside SPIN's generate, compile and search."""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median, quantiles

from benchmarks import runner
from benchmarks.peers import Stopwatch
from benchmarks.speed import Case, compare
from benchmarks.spin import INDEX_ERROR, SEARCHES, read_error

SUITE = runner.ROOT.parent / "shared/corpus/promela"
SMALL_STATES = 10_000
REFUSED_TIER = 3
CAP_SECONDS = 60
PAN_DEPTHS = (10_000, 1_000_000, 30_000_000)  # pan allocates its whole stack at once
# SPIN's partial-order reduction is wrong for these.
UNREDUCED = re.compile(r"\b(?:provided|enabled|pc_value|_last|_nr_pr|unless|X|x[rs])\b|@|\w\]:\w")


def run_verify(case: Case) -> float:
    """A case that is left undecided counts as the whole time allowed."""
    command = [*runner.VERIFY, "check", str(SUITE / case["model"]), "--json", "--timeout", str(CAP_SECONDS)]
    command += [*_defines(case), *["--fair"] * case.get("fair", False)]
    ending = runner.execute(command, timeout=CAP_SECONDS + 30)
    results = json.loads(ending.output)["results"] if ending.code in (0, 1, 3) else []
    decided = {each["name"]: each["verdict"] for each in results if each["verdict"] != "unknown"}
    compare("verify", {name: decided[name] for name in case["expect"] if name in decided}, case)
    return ending.cost.seconds if decided.keys() >= case["expect"].keys() else CAP_SECONDS


def _defines(case: Case) -> list[str]:
    return [f"-D{name}={value}" for name, value in case.get("defines", {}).items()]


class SpinJob:
    """The fewest builds and searches that decide a case's properties."""

    def __init__(self, case: Case, folder: Path) -> None:
        self._case, self._folder = case, folder
        self._model = SUITE / case["model"]
        self._is_fair = case.get("fair", False)
        self._watch = Stopwatch(folder, CAP_SECONDS)
        self._built: Sequence[str] | None = None

    def seconds(self) -> float | None:
        """None if this version of SPIN rejects the model."""
        if not self._generate(""):
            return None
        names = list(self._case["expect"])
        claims = [name for name in names if name not in SEARCHES]
        # Without claims, one build serves every search but that for non-progress cycles.
        plain = ("-DNOCLAIM", *([] if "acceptance" in names else ["-DSAFETY"]))
        violated = self._unsafe(plain)
        for name in names:
            if name in ("acceptance", "progress"):
                macros, options = SEARCHES[name]
                violated |= {name} if self._has_cycle(macros, *options) else set()
        if claims and "assertions" in violated:  # -A would silence a claim's own assert too
            self._generate("#define assert(x) skip\n")
        for name in claims:
            chosen = ("-N", name) if len(claims) > 1 and name != "never" else ()
            violated |= {name} if self._has_cycle((), "-a", "-E", *chosen) else set()
        compare("SPIN", {name: "violated" if name in violated else "holds" for name in names}, self._case)
        return runner.in_sequence(self._watch.costs).seconds

    def _generate(self, prelude: str) -> bool:
        self._built = None
        (self._folder / "root.pml").write_text(f'{prelude}#include "{self._model}"\n')
        ending = self._watch.run(runner.peer("spin"), *_defines(self._case), "-a", "root.pml")
        return ending.code == 0 and (self._folder / "pan.c").exists()

    def _unsafe(self, macros: Sequence[str]) -> set[str]:
        """Assertions and deadlock share one search, unless one fails."""
        left = {name: flag for name, flag in (("assertions", "-A"), ("deadlock", "-E")) if name in self._case["expect"]}
        violated: set[str] = set()
        while left and (error := self._search(macros, *({"-A", "-E"} - set(left.values())))):
            name = "deadlock" if "invalid end state" in error else "assertions"
            violated.add(name)
            left = {} if INDEX_ERROR in error else {other: flag for other, flag in left.items() if other != name}
        return violated

    def _has_cycle(self, macros: Sequence[str], *options: str) -> bool:
        return self._search(macros, *options, *["-f"] * self._is_fair) is not None

    def _search(self, macros: Sequence[str], *options: str) -> str | None:
        if macros != self._built:
            is_unreduced = self._is_fair or UNREDUCED.search(self._model.read_text(errors="replace"))
            build = [*macros, *["-DNOREDUCE"] * bool(is_unreduced), *["-DNFAIR=8"] * self._is_fair, "-DVECTORSZ=4096"]
            self._watch.run(runner.peer("gcc"), "-O0", "-w", *build, "-o", "pan", "pan.c").expecting(0)
            self._built = macros
        for depth in PAN_DEPTHS:
            output = self._watch.run("./pan", "-n", "-b", f"-m{depth}", "-w18", *options).expecting(0).output
            if "depth limit reached" not in output:
                return read_error(output)
            self._watch.costs.pop()
        sys.exit(f"SPIN needs more than {PAN_DEPTHS[-1]} steps of stack for {self._model}")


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

    runner.compile_bytecode()
    times = []
    for case in cases[:: options.every]:
        with tempfile.TemporaryDirectory() as folder:
            theirs = SpinJob(case, Path(folder)).seconds()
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
    sys.exit(main())
