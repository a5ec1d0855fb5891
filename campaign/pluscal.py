"""Compares our PlusCal with `pcal` on random algorithms, and fuzzes its parser.

    python -m campaign.pluscal --algorithms 500 --mutants 5000

Both must take or refuse an algorithm. Where they take it, the two translations must say the same, with the same
checksum of the algorithm. TLC must then give the states and verdicts that we give the algorithm alone.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.peers import tlc
from campaign.fuzz import FAULT, Outcome, Target, judge, mutate
from campaign.pluscal_algorithms import NAME, random_module
from verifier import api
from verifier.core.errors import InputError, InternalFault
from verifier.core.files import read_source
from verifier.core.results import Verdict
from verifier.tla.frontend.pluscal.checksum import algorithm_checksum
from verifier.tla.frontend.pluscal.finding import find_site
from verifier.tla.frontend.pluscal.review import Review, Standing

REFUSED, TRANSLATED, CHECKED = "refused by both", "translated alike", "checked alike"
LIMITS = api.Limits(timeout=20)
_ASKED = ("CHECK_DEADLOCK TRUE", "INVARIANT Safe", "PROPERTY Live")
_WORDS = """begin end if then else elsif either or while do with await when assert print skip goto call return macro
procedure process fair define variable variables algorithm := || a1: a1:+ Done self stack pc { } ; (* *)"""


def compare(seed: int, folder: Path, searches: bool) -> Outcome:
    """With `searches`, TLC runs too."""
    text = random_module(seed)
    alone, ours, theirs = (folder / side / f"{NAME}.tla" for side in ("alone", "ours", "theirs"))
    for path in (alone, ours, theirs):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    answer = subprocess.run(["pcal", "-nocfg", theirs.name], cwd=theirs.parent, capture_output=True, text=True)
    try:
        api.translate(ours)
    except InputError as problem:
        return Outcome(REFUSED) if answer.returncode else Outcome(FAULT, f"only we refuse it: {problem}", text)
    if answer.returncode:
        return Outcome(FAULT, f"only pcal refuses it: {answer.stdout}", text)
    # For a procedure without parameters that ends by calling itself, pcal writes a bullet with nothing after it.
    theirs.write_text(theirs.read_text().replace("/\\ \n", "/\\ TRUE\n"))
    review = review_of(theirs)
    assert review
    if review.standing is not Standing.CURRENT:
        return Outcome(FAULT, f"the translation of pcal is {review.standing.name}: {review.difference}", text)
    if f'"{algorithm_checksum(review.algorithm)}"' not in review.site.marker:
        return Outcome(FAULT, "the checksums of the algorithm differ", text)
    if not searches:
        return Outcome(TRANSLATED)
    found, wanted, counted = _answers(alone), _answers_of_tlc(theirs, _ASKED), _answers_of_tlc(ours, ())
    if found is None or wanted is None or counted is None:
        return Outcome(TRANSLATED)
    if found != wanted or counted != wanted[:1]:
        return Outcome(FAULT, f"we answer {found}; TLC answers {wanted}, and {counted} for our translation", text)
    return Outcome(CHECKED)


def review_of(path: Path) -> Review | None:
    site = find_site(read_source(path))
    return Review(site) if site else None


def _answers(path: Path) -> list[object] | None:
    """The number of states and the verdicts. Nothing if a step is undefined, and None if the search takes too long."""
    model = api.load(path, config=_configuration(path, "CHECK_DEADLOCK TRUE"))
    results = api.check(model, ["TRUE", "deadlock", "Safe", "Live"], "explicit", limits=LIMITS).results
    verdicts = [result.verdict for result in results]
    if Verdict.UNKNOWN in verdicts:
        return None
    return [] if verdicts[0] is Verdict.ERROR else [api.states(model, "explicit").states, *verdicts[1:]]


def _answers_of_tlc(path: Path, sections: Sequence[str]) -> list[object] | None:
    answers: list[object] = []
    for asked in ("", *sections):
        run = tlc.check(path, _configuration(path, asked))
        if run is None or run.met_limit:
            return None
        if not asked and run.verdict is Verdict.ERROR:
            return [] if run.texts(*tlc.INITIAL_STATES_LISTED) else [run.output]
        answers.append(run.verdict if asked else run.states)
    return answers


def _configuration(module: Path, asked: str) -> Path:
    deadlock = "" if "DEADLOCK" in asked else "CHECK_DEADLOCK FALSE"
    path = module.with_suffix(".cfg")
    path.write_text(f"SPECIFICATION Spec CONSTANT defaultInitValue = defaultInitValue {deadlock} {asked}")
    return path


def fuzz(seed: int, folder: Path) -> Outcome:
    """A damaged algorithm gets a verdict or a message with a place in the file, from a check and from `translate`."""
    random, path = Random(f"mutant {seed}"), folder / f"{NAME}.tla"
    head, start, rest = random_module(seed).partition("(* --")
    words = rest.split(" ")
    for _ in range(random.randrange(3)):
        words[random.randrange(len(words))] = random.choice(["", *_WORDS.split()])
    mutant = head + start + (mutate(" ".join(words), Target.TLA, random) if random.random() < 0.6 else " ".join(words))
    path.write_text(mutant, encoding="utf-8")
    outcome = judge(path, [], mutant)
    try:
        if api.translate(path) and api.translate(path):
            return Outcome(FAULT, "a second translation changes the file", mutant)
    except InputError as problem:
        place = problem.location
        if path.read_text(encoding="utf-8") != mutant or (place and place.line > mutant.count("\n") + 1):
            return Outcome(FAULT, f"a refusal changes the file, or is placed outside it: {problem}", mutant)
    except Exception as problem:
        return Outcome(FAULT, str(InternalFault.of(problem)), mutant)
    return outcome


def comparisons(seeds: range, searches: bool) -> Iterator[Outcome]:
    with TemporaryDirectory() as folder:
        yield from (compare(seed, Path(folder), searches) for seed in seeds)


def mutants(seeds: range) -> Iterator[Outcome]:
    with TemporaryDirectory() as folder:
        yield from (fuzz(seed, Path(folder)) for seed in seeds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--algorithms", type=int, default=200, help="to compare with pcal")
    parser.add_argument("--mutants", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0, help="of the first of each")
    parser.add_argument("--no-search", action="store_true", help="compare only the translations, without TLC")
    options = parser.parse_args()
    if options.algorithms and not shutil.which("pcal"):
        parser.error("the comparison needs `pcal` on the PATH")
    first, has_failed = options.seed, False
    for title, outcomes in [
        ("algorithms", comparisons(range(first, first + options.algorithms), not options.no_search)),
        ("mutants", mutants(range(first, first + options.mutants))),
    ]:
        counts: Counter[str] = Counter()
        for seed, outcome in enumerate(outcomes, first):
            counts[outcome.kind] += 1
            if outcome.kind == FAULT:
                print(f"--seed {seed}: {outcome.detail}\n{outcome.mutant}", flush=True)
        print(f"{title}: {dict(counts)}", flush=True)
        has_failed |= FAULT in counts
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
