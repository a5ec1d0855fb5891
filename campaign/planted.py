"""Plants each fault in a scratch copy of the source, and runs the campaign there. Exits 1 if it misses any."""

from __future__ import annotations

import pickle
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from campaign.comparison import ENGINES
from campaign.language import LANGUAGES, Fault, faults_of, language_named
from campaign.trials import EVERY_ENGINE, Trial, trial, trials
from verifier.core.stack import on_deep_stack

ROOT = Path(__file__).parent.parent
FOUND = "found.pickle"


def planted_text(fault: Fault) -> str:
    text = (ROOT / "verifier" / fault.file).read_text(encoding="utf-8")
    if text.count(fault.right) != 1:
        raise ValueError(f"`{fault.right}` must occur once in {fault.file}")
    return text.replace(fault.right, fault.wrong)


def save_first_disagreement(language: str, models: int, seed: int) -> None:
    run = trials(language_named(language), models, seed, Counter(), EVERY_ENGINE)
    Path(FOUND).write_bytes(pickle.dumps(on_deep_stack(lambda: next((each for each in run if each.problems), None))))


def first_disagreement(language: str, fault: Fault, models: int, seed: int) -> Trial | None:
    with TemporaryDirectory() as folder:
        for package in ("verifier", "campaign", "benchmarks"):
            shutil.copytree(ROOT / package, Path(folder, package))
        Path(folder, "verifier", fault.file).write_text(planted_text(fault), encoding="utf-8")
        code = f"from campaign import planted; planted.save_first_disagreement{language, models, seed}"
        subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)
        found: Trial | None = pickle.loads(Path(folder, FOUND).read_bytes())
    return found


def is_caught(language: str, fault: Fault, models: int, seed: int) -> bool:
    found = first_disagreement(language, fault, models, seed)
    if found is None:
        print(f"{fault.name}: missed in {models} models", flush=True)
        return False
    if trial(language_named(language), found.number, found.sample, ENGINES, Counter()).problems:
        print(f"{fault.name}: not shown, since model {found.number} disagrees without the fault too", flush=True)
        return False
    print(f"{fault.name}: caught by model {found.number} ({found.problems[0].splitlines()[-1]})", flush=True)
    return True


def main() -> int:
    parser = ArgumentParser(prog="python -m campaign.planted", description=__doc__)
    parser.add_argument("--language", choices=LANGUAGES, help="both by default")
    parser.add_argument("--models", type=int, default=1000, help="at most, for each fault")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    caught = [
        is_caught(language, fault, options.models, options.seed)
        for language in ([options.language] if options.language else LANGUAGES)
        for fault in faults_of(language)
    ]
    print(f"caught {sum(caught)} of {len(caught)}")
    return int(not all(caught))


if __name__ == "__main__":
    sys.exit(on_deep_stack(main))
