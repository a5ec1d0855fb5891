"""Switch off one heuristic at a time, on the case that needs it. A heuristic that no case needs should be deleted."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import bmc, runner
from verifier import api
from verifier.core.results import Verdict
from verifier.core.stack import on_deep_stack
from verifier.engines.bdd.tuning import BddTuning
from verifier.engines.bmc.tuning import BmcTuning
from verifier.engines.ic3.tuning import Ic3Tuning

CORPUS = runner.ROOT.parent / "shared/corpus"
LEAST_GAIN = 1.2
RUNS, REPEAT_UNDER_SECONDS = 3, 10
NEVER = 10**9


class Case(NamedTuple):
    name: str
    model: Path | str
    cap: float  # seconds
    defines: Mapping[str, int] | None = None
    config: Path | None = None
    properties: Sequence[str] = ()


def carousel(participants: int, cap: float) -> Case:
    model = CORPUS / "reference/carousel/carosol.pml"
    return Case(f"carousel-{participants}", model, cap, {"PARTICIPANT_NUM": participants})


def two_phase(size: int, cap: float) -> Case:
    model, config = CORPUS / "tla/transaction_commit/TwoPhaseChecks.tla", CORPUS / f"speed/TwoPhase_{size}.cfg"
    return Case(f"twophase-{size}", model, cap, config=config, properties=["TPTypeOK", "Consistent"])


def beem(name: str, cap: float = 10) -> Case:
    return Case(name, CORPUS / f"promela/public/utwente-fmt-spins/tests/beem/{name}.prom", cap)


SALESMAN = Case("salesman2", CORPUS / "promela/spin/LTL/salesman2.pml", 8)
SORT = Case("sort", CORPUS / "promela/spin/sort.pml", 15)
BUNDLED = Case("The bundled carousel with 4", "carousel", 30, {"N": 4})
CRASHES = Case("two-crashes with 8", bmc.CASES[0].file, 40, {"PARTICIPANT_NUM": bmc.MANY}, properties=[bmc.PROPERTY])

HEURISTICS = [
    ("bdd", "The first order follows the processes", BddTuning(orders_by_process=False), beem("peterson.4")),
    ("bdd", "Array elements with one index together", BddTuning(orders_by_index=False), carousel(4, 40)),
    ("bdd", "A process beside its partner", BddTuning(partner_share=1), BUNDLED),
    ("bdd", "What every command uses goes last", BddTuning(common_share=1), carousel(4, 40)),
    ("bdd", "Saturation", BddTuning(chaining_seconds=NEVER), carousel(6, 60)),
    ("bdd", "Sifting", BddTuning(sifting_share=0), beem("brp.3", 60)),
    ("bdd", "A cache that grows", BddTuning(cache_bits=((0, 19), (NEVER, 19))), carousel(6, 60)),
    ("bdd", "Automata on top", BddTuning(spare_levels=0), carousel(3, 20)),
    ("bdd", "Small conditions computed whole", BddTuning(small_bits=0), Case("two-crashes", bmc.CASES[0].file, 30)),
    ("bdd", "Large terms computed on the states in hand", BddTuning(gate_nodes=NEVER), SALESMAN),
    ("bdd", "Relations learned from states", BddTuning(effect_nodes=NEVER), SORT),
    ("bdd", "One relation for each process", BddTuning(cluster_nodes=0), beem("rether.3")),
    ("bdd", "A relation applied again at once", BddTuning(chaining_rounds=1), beem("rether.3")),
    ("bdd", "One-way changes dropped from cycles", BddTuning(pruned_bits=0), carousel(3, 20)),
    ("bmc", "Swarms", BmcTuning(swarm_share=0, early_swarm_share=0), CRASHES),
    ("bmc", "Loops of one stuttering step first", BmcTuning(rest_head_start=0, rest_share=0), CRASHES),
    ("bmc", "Counting loops repeated in a round", BmcTuning(most_repeats=1), CRASHES),
    ("bmc", "Less time for errors and overflows", BmcTuning(shared_task_cost=1), CRASHES),
    ("ic3", "Sets of values in lemmas", Ic3Tuning(few_values=0), two_phase(8, 10)),
    ("ic3", "Worn solvers replaced", Ic3Tuning(spent_clauses=NEVER), two_phase(30, 120)),
]


class Timing(NamedTuple):
    seconds: float
    is_decided: bool

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s" if self.is_decided else f"undecided after {self.seconds:.0f} s"


def timing(engine: str, case: Case, tunings: Sequence[object]) -> Timing:
    """The processor time of the engine alone, without its import."""
    import_module(f"verifier.engines.{engine}.engine")
    model, statistics = api.load(case.model, config=case.config, defines=case.defines), api.Statistics()
    report = api.check(model, case.properties, engine, limits=api.Limits(case.cap, 8, 1, statistics, tunings))
    is_decided = all(result.verdict is not Verdict.UNKNOWN for result in report.results)
    return Timing(statistics.workers[engine].seconds, is_decided)


def side_by_side(engine: str, case: Case, without: object) -> tuple[Timing, Timing]:
    """Runs the case with the heuristic and without it at once, so that both meet the same machine."""
    pairs: list[list[Timing]] = []
    with ProcessPoolExecutor(2) as pool:
        while len(pairs) < RUNS and all(
            each.is_decided and each.seconds < REPEAT_UNDER_SECONDS for pair in pairs for each in pair
        ):
            pairs.append(
                list(pool.map(on_deep_stack, [partial(timing, engine, case, each) for each in ((), [without])]))
            )
    usual, other = (
        Timing(median(each.seconds for each in side), side[-1].is_decided) for side in zip(*pairs, strict=True)
    )
    return usual, other


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these heuristics; implies --dry-run")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    if not CORPUS.is_dir():
        parser.error(f"{CORPUS} is missing")

    rows, targets = [], []
    for engine, name, without, case in (each for each in HEURISTICS if re.search(options.match, each[1])):
        usual, other = side_by_side(engine, case, without)
        gain = other.seconds / usual.seconds
        rows.append((f"`{engine}`", name, case.name, str(usual), str(other)))
        targets.append((name, f"{gain:.2f}", f"at least {LEAST_GAIN}", usual.is_decided and gain >= LEAST_GAIN))
        print(*rows[-1], sep="  ", file=sys.stderr)
    table = runner.table(("engine", "heuristic", "case", "with it", "without it"), rows)
    print(text := f"{table}\n\nMeasured with {runner.machine()}.")
    if not (options.dry_run or options.match):
        runner.publish("heuristics", text)
    return runner.report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
