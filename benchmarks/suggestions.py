"""Take each conjunct out of some published invariants in turn, and let `induct --suggest` repair the proof."""

from __future__ import annotations

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks import runner
from benchmarks.cases import CORPUS, GRACE_SECONDS, Case
from verifier import api
from verifier.tla.excerpts import Conjunct, conjuncts

FOLDER = CORPUS / "induction"
CASES = "^all-(voting|tlapm-paxos|bakery|ewd998|kvstore)$"
LEAST_SHARE, TIMEOUT = 0.8, 120
HEADING = ("case", "conjuncts", "still proved", "repaired", "not repaired", "median time of a repair")
STILL, REPAIRED, BROKEN = "still proved", "repaired", "not repaired"


def options_of(case: Case, option: str) -> list[str]:
    return [value for name, value in zip(case["args"], case["args"][1:], strict=False) if name == option]


def conjuncts_of(case: Case) -> list[Conjunct]:
    model = api.load(FOLDER / case["model"], config=FOLDER / case["config"], any=options_of(case, "--any"))
    [invariant] = options_of(case, "--inv")
    return conjuncts(model.specification.expression(invariant), invariant)


def erase(conjunct: Conjunct, folder: Path) -> None:
    """Its text becomes TRUE in a copy of its module, so that no definition is left to give it away."""
    place = conjunct.expr.location
    lines = place.source.text.split("\n")
    after = " " * (place.end_column - 1) + lines[place.end_line - 1][place.end_column - 1 :]
    lines[place.line - 1 : place.end_line] = [f"{lines[place.line - 1][: place.column - 1]}TRUE", after]
    (folder / place.source.path.name).write_text("\n".join(lines))


def outcome(case: Case, conjunct: Conjunct, timeout: float) -> tuple[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree((FOLDER / case["model"]).parent, name, dirs_exist_ok=True))
        erase(conjunct, folder)
        command = [*runner.VERIFY, "induct", str(folder / Path(case["model"]).name), *case["args"], "--json"]
        command += ["--config", str(FOLDER / case["config"]), "--timeout", str(timeout)]
        ending = runner.execute([*command, "--suggest"], timeout=timeout + GRACE_SECONDS).expecting(0, 1, 3)
        results = json.loads(ending.output)["results"]
        if all(each["verdict"] == "holds" for each in results):
            return STILL, ending.cost.seconds
        if not (lemmas := results[0].get("suggestions")):
            return BROKEN, ending.cost.seconds
        # A repair counts only if the command takes the lemmas as it would a user's.
        again = runner.execute([*command, *(f"--inv={each}" for each in lemmas)], timeout=timeout + GRACE_SECONDS)
        is_proved = all(each["verdict"] == "holds" for each in json.loads(again.expecting(0, 3).output)["results"])
        return REPAIRED if is_proved else BROKEN, ending.cost.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default=CASES, metavar="REGEX", help="these cases instead; implies --dry-run")
    parser.add_argument("--timeout", type=float, default=TIMEOUT, help=f"seconds for each (default {TIMEOUT})")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    cases = [each for each in json.loads((FOLDER / "cases.json").read_text()) if re.search(options.match, each["id"])]
    if not cases:
        parser.error("no case matches")

    runner.warm_up()
    rows, total = [], Counter[str]()
    for case in cases:
        found = {}
        for conjunct in conjuncts_of(case):
            found[conjunct.name] = kind, seconds = outcome(case, conjunct, options.timeout)
            print(f"{case['id']}  {conjunct.name}  {kind}  {seconds:.1f} s", file=sys.stderr)
        total.update(counts := Counter(kind for kind, _ in found.values()))
        broken = ", ".join(f"`{name}`" for name, (kind, _) in found.items() if kind == BROKEN)
        times = [seconds for kind, seconds in found.values() if kind == REPAIRED]
        cells = (len(found), counts[STILL], counts[REPAIRED], broken or 0, f"{median(times):.1f} s" if times else "")
        rows.append((case["id"], *map(str, cells)))
    method = f"Measured with {runner.machine()}, in single runs with `--timeout {options.timeout:g}`."
    print(text := f"{runner.table(HEADING, rows)}\n\n{method}")
    if not options.dry_run and options.match == CASES:
        runner.publish("suggestions", text)
    needed = total[REPAIRED] + total[BROKEN]
    figure, is_met = f"{total[REPAIRED]} of {needed}", total[REPAIRED] >= LEAST_SHARE * needed
    return runner.report_targets([("broken proofs that are repaired", figure, f"{LEAST_SHARE:.0%}", is_met)])


if __name__ == "__main__":
    sys.exit(main())
