"""Checks each PlusCal module of a corpus from its algorithm alone, and compares that with its translation.

    python -m campaign.pluscal_corpus ../shared/corpus

Every unedited translation is compared with ours by meaning. Then it is cut out of a copy of the module, and each case
of the corpus that reads the module must give the same number of states and the same verdicts as before.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from campaign.pluscal import review_of
from verifier import api
from verifier.core.model import Model
from verifier.core.results import Verdict
from verifier.core.stack import on_deep_stack
from verifier.tla.frontend.pluscal.review import Review, Standing

SEARCHED, BY_MEANING, EDITED, DIFFERS = "same states and verdicts", "same by meaning", "edited", "DIFFERS"


class Case(NamedTuple):
    folder: Path  # of its model
    fields: dict[str, Any]
    suite: Path

    def load(self, folder: Path) -> Model:
        """With its modules from this folder."""
        config = self.suite / self.fields["config"] if "config" in self.fields else None
        return api.load(folder / Path(self.fields["model"]).name, config=config, defines=self.fields.get("defines"))


def cases_of(corpus: Path) -> Iterator[Case]:
    """Those at a fixed size."""
    for listing in sorted(corpus.glob("*/cases.json")):
        for fields in json.loads(listing.read_text()):
            if not {"--any", "all"} & {*fields.get("args", ())} and fields.get("command", "check") == "check":
                yield Case((listing.parent / fields["model"]).parent.resolve(), fields, listing.parent)


def answers(model: Model, limits: api.Limits) -> tuple[int, dict[str, Verdict]] | None:
    """None if a search does not finish."""
    if (states := api.states(model, limits=limits).states) is None:
        return None
    verdicts = {str(result.name): result.verdict for result in api.check(model, limits=limits).results}
    return None if Verdict.UNKNOWN in verdicts.values() else (states, verdicts)


def compare(path: Path, review: Review, case: Case, limits: api.Limits) -> tuple[str, str]:
    with TemporaryDirectory() as name:
        copy = Path(shutil.copytree(case.folder, Path(name, "model"), copy_function=shutil.copyfile))
        lines, cut = review.site.source.text.split("\n"), review.site.lines
        (copy / path.name).write_text("\n".join(lines[: cut.start - 1] + lines[cut.stop - 1 :]), encoding="utf-8")
        alone = answers(case.load(copy), limits)
    written = alone and answers(case.load(case.folder), limits)
    if not (alone and written):
        return BY_MEANING, "did not finish"
    states, verdicts = alone
    if alone != written or case.fields.get("states", states) != states:
        return DIFFERS, f"{alone} alone, {written} as translated, {case.fields.get('states')} states recorded"
    return SEARCHED, f"{states} states, {len(verdicts)} verdicts"


def judge(path: Path, review: Review, cases: list[Case], options: argparse.Namespace) -> tuple[str, list[str]]:
    if review.standing not in (Standing.CURRENT, Standing.RENUMBERED):
        return EDITED, [f"{review.standing.name.lower()}: {review.difference}"]
    limits, found = api.Limits(timeout=options.timeout), {}
    for case in cases:
        if case.folder == path.parent and path in {source.path for source in case.load(case.folder).sources}:
            is_small = case.fields.get("states", 0) <= options.most_states
            found[case.fields["id"]] = compare(path, review, case, limits) if is_small else (BY_MEANING, "too large")
    kinds = {kind for kind, _ in found.values()}
    details = [f"{name}: {detail}" for name, (_, detail) in found.items()] or ["no case reads it at a fixed size"]
    return next((kind for kind in (DIFFERS, SEARCHED) if kind in kinds), BY_MEANING), details


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--match", default="", help="only the modules whose path has this pattern")
    parser.add_argument("--timeout", type=float, default=30, help="seconds for each search")
    parser.add_argument("--most-states", type=int, default=2_000_000, help="of a case that is searched")
    options = parser.parse_args()
    cases, counts = list(cases_of(options.corpus)), Counter[str]()
    for path in sorted((corpus := options.corpus.resolve()).rglob("*.tla")):
        if re.search(options.match, str(path)) and (review := review_of(path)):
            kind, details = judge(path, review, cases, options)
            counts[kind] += 1
            print(f"{kind}: {path.relative_to(corpus)}", *details, sep="\n    ", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in counts.items()))
    return int(DIFFERS in counts)


if __name__ == "__main__":
    sys.exit(on_deep_stack(main))
