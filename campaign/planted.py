"""Plants each fault in a scratch copy of the source, and runs its suite there. Exits 1 if it misses any."""

from __future__ import annotations

import pickle
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from campaign.language import Fault
from campaign.suites import SUITES, faults_of, suite_named
from campaign.trials import Trial, samples, trials

ROOT = Path(__file__).parent.parent
MOST_EXCUSES = 5  # models that disagree without the fault too


def planted_text(fault: Fault) -> str:
    text = (ROOT / "verifier" / fault.file).read_text(encoding="utf-8")
    if text.count(fault.right) != 1:
        raise ValueError(f"`{fault.right}` must occur once in {fault.file}")
    return text.replace(fault.right, fault.wrong)


def save_first_disagreement(name: str, seed: int, first: int, last: int, file: str) -> None:
    suite = suite_named(name)
    models = (each for each in islice(samples(suite.generate, seed, first), last - first + 1) if each[0] <= last)
    Path(file).write_bytes(pickle.dumps(next((each for each in trials(suite, models) if each.problems), None)))


def first_disagreement(tree: Path, name: str, seed: int, first: int, last: int) -> Trial | None:
    """Among the models with these numbers, under the source in `tree`."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "found.pickle")
        code = f"from campaign import planted; planted.save_first_disagreement{name, seed, first, last, str(file)}"
        subprocess.run([sys.executable, "-c", code], cwd=tree, check=True)
        found: Trial | None = pickle.loads(file.read_bytes())
    return found


def catch(name: str, fault: Fault, models: int, seed: int) -> Trial | None:
    """The first model that disagrees with the fault, and agrees without it."""
    with TemporaryDirectory() as folder:
        tree = Path(folder)
        for package in ("verifier", "campaign", "benchmarks"):
            shutil.copytree(ROOT / package, tree / package)
        (tree / "verifier" / fault.file).write_text(planted_text(fault), encoding="utf-8")
        first = 1
        for _ in range(MOST_EXCUSES):
            found = first_disagreement(tree, name, seed, first, models)
            if found is None or not first_disagreement(ROOT, name, seed, found.number, found.number):
                return found
            print(f"{name}: model {found.number} disagrees without a fault", flush=True)
            first = found.number + 1
    return None


def main() -> int:
    parser = ArgumentParser(prog="python -m campaign.planted", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="all by default")
    parser.add_argument("--match", default="", help="only the faults whose name has this text")
    parser.add_argument("--models", type=int, default=3000, help="at most, for each fault")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="how many faults to try at once")
    options = parser.parse_args()
    for name in set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {name}; choose from {', '.join(SUITES)}")
    faults = [(name, each) for name in options.suites or SUITES for each in faults_of(name)]
    faults = [(name, fault) for name, fault in faults if options.match in fault.name]
    if not faults:
        parser.error("no fault matches")
    for _, fault in faults:
        try:
            planted_text(fault)
        except ValueError as problem:
            parser.error(f"{fault.name}: {problem}")

    def is_caught(name: str, fault: Fault) -> bool:
        found = catch(name, fault, options.models, options.seed)
        ending = f"caught by model {found.number} ({found.problems[0].splitlines()[-1]})" if found else "missed"
        print(f"{name}: {fault.name}: {ending}", flush=True)
        return bool(found)

    with ThreadPoolExecutor(options.jobs) as pool:
        caught = list(pool.map(is_caught, *zip(*faults, strict=True)))
    print(f"caught {sum(caught)} of {len(caught)}")
    return int(not all(caught))


if __name__ == "__main__":
    sys.exit(main())
