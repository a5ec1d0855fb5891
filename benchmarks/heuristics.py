"""Switch off one heuristic at a time, and look for a case that needs it. One that no case needs should be deleted."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib import import_module
from typing import NamedTuple

from benchmarks import bmc, runner
from verifier import api
from verifier.core.results import Report, Verdict
from verifier.core.stack import on_deep_stack
from verifier.engines.bdd.tuning import BddTuning
from verifier.engines.bmc.tuning import BmcTuning
from verifier.engines.ic3.tuning import Ic3Tuning

CORPUS = runner.ROOT.parent / "shared/corpus"
NEEDED_FROM = 1.3  # times the processor time
LEAST_LOSS_SECONDS = 0.2  # a smaller difference may be noise
PATIENCE = 4  # times the usual time, after which a run without the heuristic is stopped
MOST_SECONDS = 60
NEVER = 10**9

HEURISTICS = {
    "bdd": {
        "The first order follows the processes": BddTuning(orders_by_process=False),
        "Array elements with the same index together": BddTuning(orders_by_index=False),
        "A process beside its partner": BddTuning(partner_share=1),
        "Small bad conditions tested together": BddTuning(small_bits=0),
        "Sifting": BddTuning(sifting_share=0),
        "A cache that grows": BddTuning(cache_bits=((0, 19), (NEVER, 19))),
        "Automata on top": BddTuning(spare_levels=0),
        "Terms computed on the states in hand": BddTuning(gate_nodes=NEVER),
        "Relations learned from states": BddTuning(effect_nodes=NEVER),
        "One relation for each process": BddTuning(cluster_nodes=0),
        "A relation applied again at once": BddTuning(chaining_rounds=1),
        "One-way changes dropped from cycles": BddTuning(pruned_bits=0),
    },
    "bmc": {
        "Swarms": BmcTuning(swarm_share=0, early_swarm_share=0),
        "Loops of one stuttering step first": BmcTuning(rest_head_start=0, rest_share=0),
        "Counting loops repeated in a round": BmcTuning(most_repeats=1),
        "Less time for errors and overflows": BmcTuning(shared_task_cost=1),
    },
    "ic3": {
        "Sets of values in lemmas": Ic3Tuning(few_values=0),
        "Worn solvers replaced": Ic3Tuning(spent_clauses=NEVER),
    },
}
# Cases of the corpus, the quickest first.
CASES = {
    "bdd": "MCBakery LTL/salesman2 peterson.4 szymanski.4 spin/sort carousel-3 ewd840-24 carousel-4",
    "bmc": "phils.5 carousel-3 two-crashes",
    "ic3": "ewd840-7 twophase-8 twophase-30",
}


class Case(NamedTuple):
    name: str
    run: Callable[..., Report]  # given `limits`


def cases_for(engine: str) -> Iterator[Case]:
    recorded = [
        (CORPUS / suite, case)
        for suite in ("speed", "promela")
        for case in json.loads((CORPUS / suite / "cases.json").read_text())
    ]
    for name in CASES[engine].split():
        suite, case = next(each for each in recorded if f"/{each[1]['id']}".endswith(f"/{name}"))
        config = suite / case["config"] if "config" in case else None
        model = api.load(suite / case["model"], config=config, defines=case.get("defines"))
        names = [each for each, verdict in case["expect"].items() if engine != "bmc" or verdict == "violated"]
        if engine == "ic3":
            names = [each for each in names if each in (*model.invariant_names, "assertions")]
        yield Case(name, partial(api.check, model, names, engine))
    if engine == "bdd":
        yield Case("carousel with 4", partial(api.check, api.load("carousel", n=4), (), engine))
    for case in bmc.CASES if engine == "bmc" else ():
        model = api.load(case.file, defines={case.size: bmc.MANY, **case.defines})
        yield Case(f"{case.name} with {bmc.MANY}", partial(api.check, model, [bmc.PROPERTY], engine))


@cache
def seconds(engine: str, case: Case, tunings: Sequence[object] = (), timeout: float = MOST_SECONDS) -> float | None:
    """The engine's processor time, or None if it leaves a property undecided."""
    statistics = api.Statistics()
    report = case.run(limits=api.Limits(timeout, statistics=statistics, tunings=tunings))
    is_decided = all(result.verdict is not Verdict.UNKNOWN for result in report.results)
    return statistics.workers[engine].seconds if is_decided else None


def need_for(engine: str, cases: Sequence[Case], without: object) -> tuple[str, str, str] | None:
    """The first case that needs the heuristic, with its times."""
    for case in cases:
        if (usual := seconds(engine, case)) is not None:
            patience = PATIENCE * usual + 1
            other = seconds(engine, case, (without,), patience)
            print(f"{case.name}: {usual:.2f} s, and {other or patience:.2f} s without", file=sys.stderr)
            if other is None or other > max(NEEDED_FROM * usual, usual + LEAST_LOSS_SECONDS):
                slower = f"undecided after {patience:.0f} s" if other is None else f"{other:.1f} s"
                return case.name, f"{usual:.1f} s", slower
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these heuristics; implies --dry-run")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    if not CORPUS.is_dir():
        parser.error(f"{CORPUS} is missing")

    rows, unneeded = [], ("None", "", "")
    for engine, heuristics in HEURISTICS.items():
        import_module(f"verifier.engines.{engine}.engine")  # once, so that no run pays for it
        cases = list(cases_for(engine))
        for name in (name for name in heuristics if re.search(options.match, name)):
            print(name, file=sys.stderr)
            rows.append((f"`{engine}`", name, *(need_for(engine, cases, heuristics[name]) or unneeded)))
    table = runner.table(("engine", "heuristic", "first case that needs it", "with it", "without it"), rows)
    print(text := f"{table}\n\nMeasured with {runner.machine()}, in single runs.")
    if not (options.dry_run or options.match):
        runner.publish("heuristics", text)
    return int(any(row[2:] == unneeded for row in rows))


if __name__ == "__main__":
    sys.exit(on_deep_stack(main))
