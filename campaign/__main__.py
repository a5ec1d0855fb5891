"""Checks generated models with every engine and with the peers. Exits 1 if any disagree, or too few are decided."""

from __future__ import annotations

import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from itertools import islice
from pathlib import Path
from time import monotonic

from campaign.language import Suite
from campaign.mutants import mutants_suite
from campaign.suites import LANGUAGES, PEERS, SUITES, suite_named
from campaign.trials import Trial, below_floors, samples, trials

PRINT_SECONDS = 60


def commit() -> str:
    """Of the checkout that is running, with `-dirty` if its files differ."""
    if not shutil.which("git"):
        return "unknown"
    asked = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    return subprocess.run(asked, cwd=Path(__file__).parent, capture_output=True, text=True).stdout.strip() or "unknown"


def save(ended: Trial, folder: Path) -> Path:
    sample = ended.sample
    path = sample.write(folder)
    settings = f"fair: {sample.fair}, options: {dict(sample.options)}, candidates: {sample.candidates}"
    (folder / "problems.txt").write_text("\n".join([settings, *ended.problems, ""]), encoding="utf-8")
    return path


def run(name: str, suite: Suite, options: Namespace) -> bool:
    """Prints the counts as it goes, so that an interruption loses few. Returns whether the suite passed."""
    title = f"{name}, seed {options.seed}, commit {commit()}"
    tally: Counter[str] = Counter()
    started = printed = monotonic()

    def show() -> None:
        counts = ", ".join(f"{what} {count}" for what, count in sorted(tally.items()))
        print(f"{title}, {monotonic() - started:.0f} s: {counts}", flush=True)

    wanted = 1 if options.only else options.models or suite.models
    models = islice(samples(suite.generate, options.seed, options.only or options.first), wanted)
    try:
        for ended in trials(suite, models, options.jobs):
            tally.update(ended.tally)
            if ended.problems or options.only:
                path = save(ended, options.save / f"{name}-{options.seed}-{ended.number}")
                lines = [problem.splitlines()[-1] for problem in ended.problems] or ["no disagreement"]
                print(*(f"{path}: {line}" for line in (lines if options.only else lines[:1])), sep="\n", flush=True)
            if monotonic() - printed > PRINT_SECONDS:
                printed = monotonic()
                show()
        shortfalls = list(below_floors(suite, tally))
        for shortfall in shortfalls:
            print(f"{name}: {shortfall}")
    finally:
        show()
    return not (tally["disagreeing"] or shortfalls)


def main() -> int:
    parser = ArgumentParser(prog="python -m campaign", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}; all by default")
    parser.add_argument("--models", type=int, help="distinct models for each suite; each has its own default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=1, metavar="NUMBER", help="start at this model")
    parser.add_argument("--only", type=int, metavar="NUMBER", help="examine this model alone, and save it")
    parser.add_argument("--jobs", type=int, default=1, help="how many models to examine at once")
    parser.add_argument("--save", type=Path, default=Path("disagreements"), help="the folder for disagreeing models")
    parser.add_argument("--corpus", type=Path, help="examine mutants of the small models in this folder instead")
    options = parser.parse_args()
    known = (*LANGUAGES, *PEERS) if options.corpus else SUITES
    if options.corpus and not any(options.corpus.glob("*/cases.json")):
        parser.error(f"no folder in {options.corpus} has a cases.json")
    for name in set(options.suites) - set(known):
        parser.error(f"there is no suite {name}; choose from {', '.join(known)}")
    for option in ("models", "first", "only", "jobs"):
        if (value := getattr(options, option)) is not None and value < 1:
            parser.error(f"--{option} must be at least 1")
    passed = []
    for name in options.suites or known:
        suite = suite_named(name)
        if options.corpus:
            suite, name = mutants_suite(suite, options.corpus, PEERS.get(name, name)), f"{name}-mutants"
        if suite.needs and not shutil.which(suite.needs):
            print(f"{name}: not run, since {suite.needs} is not on PATH")
            passed.append(not options.suites)
        else:
            passed.append(run(name, suite, options))
    return int(not all(passed))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
