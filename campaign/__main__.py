"""Checks generated models with explicit search, the other engines and the peers. Exits 1 if any disagree."""

from __future__ import annotations

import gc
import shutil
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from campaign.language import LANGUAGES, language_named
from campaign.trials import EVERY_ENGINE, ROTA, Trial, trials
from verifier.core.stack import on_deep_stack

PRINT_EVERY = 50


def follow(title: str, run: Iterable[Trial], tally: Counter[str], folder: Path) -> int:
    """Prints the counts as it goes, so that an interruption loses few. Returns how many models disagree."""

    def show() -> None:
        print(f"{title}: " + ", ".join(f"{what} {count}" for what, count in sorted(tally.items())), flush=True)

    for number, sample, problems in run:
        if problems:
            path = sample.write(folder / f"{title}-{number}")
            path.with_name("problems.txt").write_text("\n".join([f"fair: {sample.fair}", *problems, ""]))
            print(f"{path}: {problems[0].splitlines()[-1]}", flush=True)
        if number % PRINT_EVERY == 0:
            show()
    if tally["models"] % PRINT_EVERY:
        show()
    return tally["disagreeing"]


def main() -> int:
    parser = ArgumentParser(prog="python -m campaign", description=__doc__)
    parser.add_argument("--language", choices=LANGUAGES, help="both by default")
    parser.add_argument("--models", type=int, default=5000, help="for our engines, in each language")
    parser.add_argument("--peer-models", type=int, default=500, help="for each peer that is on PATH")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every-engine", action="store_true", help="on every model; by default they take turns")
    parser.add_argument("--save", type=Path, default=Path("disagreements"), help="the folder for disagreeing models")
    options = parser.parse_args()
    gc.set_threshold(100_000)  # collecting at the usual rate takes a sixth of the time
    disagreeing = 0
    for name in [options.language] if options.language else LANGUAGES:
        language = language_named(name)
        parts = [("engines", options.models, EVERY_ENGINE if options.every_engine else ROTA)]
        peers = [(language.peer, options.peer_models, None)] if shutil.which(language.peer) else []
        if options.peer_models and not peers:
            print(f"{language.peer} is not on PATH, so nothing is compared with it")
        for against, models, rota in [*parts, *peers]:
            tally: Counter[str] = Counter()
            run = trials(language, models, options.seed, tally, rota)
            disagreeing += follow(f"{name}-{against}-{options.seed}", run, tally, options.save)
    return int(disagreeing > 0)


if __name__ == "__main__":
    sys.exit(on_deep_stack(main))
