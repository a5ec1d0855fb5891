"""Time `verify check` on the corpus's speed suite, beside TLC and SPIN: the whole job, every property."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from statistics import geometric_mean
from typing import Any

from benchmarks import runner
from benchmarks.peers.spin import Pan, define_options
from benchmarks.peers.timed import spin_verdicts, tlc_verdicts
from benchmarks.runner import Capped, Measurement, Stopwatch, stopwatch

SUITE = runner.ROOT.parent / "shared/corpus/speed"
OUT_OF_REACH = 4  # the tier that no peer finishes
REPEAT_UNDER_SECONDS = 20
PAN_HASH_BITS, PAN_LARGER_HASH_BITS = 24, {"carousel-4": 26}  # pan's default, and where it would have to rehash
PAN_DEPTHS = (100_000, 3_000_000, 30_000_000)

LEAST_SPEEDUPS = {
    ("ewd840-7",): 20,
    ("twophase-8",): 50,
    ("carousel-3",): 5,
    ("carousel-4",): 30,
    ("MCBakery", "MCLamportMutex", "PaxosCommit", "broken_promise"): 3,
    ("peterson.4", "phils.5", "szymanski.4"): 2,
}
SOONER_THAN_PEER_ON = {"ewd840-24": "ewd840-7", "twophase-30": "twophase-8", "carousel-6": "carousel-4"}
MOST_GB = {"carousel-4": 1, "ewd840-24": 4, "twophase-30": 4, "carousel-6": 4}
HEADING = ("case", "verify", "memory", "peer", "peer's time", "peer's memory", "times faster")

Case = dict[str, Any]


@dataclass(frozen=True)
class Timing:
    cost: Measurement
    finished: bool

    @classmethod
    def from_cells(cls, time: str, memory: str) -> Timing:
        seconds, megabytes = (float(cell.split()[-2]) for cell in (time, memory))
        return cls(Measurement(seconds, int(megabytes * 1e6)), finished=time[0].isdigit())

    def cells(self, unfinished: str) -> tuple[str, str]:
        time, memory = self.cost.cells
        return time if self.finished else f"{unfinished} {self.cost.seconds:.0f} s", memory


@dataclass(frozen=True)
class Row:
    ours: Timing
    peer: str = ""
    theirs: Timing | None = None

    @classmethod
    def from_cells(cls, time: str, memory: str, peer: str, peer_time: str, peer_memory: str, _ratio: str) -> Row:
        return cls(Timing.from_cells(time, memory), peer, Timing.from_cells(peer_time, peer_memory) if peer else None)

    def cells(self) -> tuple[str, ...]:
        beside = (self.peer, *self.theirs.cells("over"), speedup([self])[1]) if self.theirs else ("",) * 4
        return *self.ours.cells("undecided after"), *beside


def speedup(rows: list[Row]) -> tuple[float, str]:
    """The geometric mean, as a number and as text. It is a lower bound if a peer was stopped."""
    if not all(row.ours.finished for row in rows):
        return 0, "undecided"
    ratio = geometric_mean(row.theirs.cost.seconds / row.ours.cost.seconds for row in rows)
    text = f"{ratio:.{2 if ratio < 1 else 1}f}"
    return ratio, text if all(row.theirs.finished for row in rows) else f"over {text}"


def run_verify(case: Case, runs: int, timeout: float) -> Timing:
    command = [*runner.VERIFY, "check", str(SUITE / case["model"]), "--json", "--timeout", str(timeout)]
    command += ["--config", str(SUITE / case["config"])] if "config" in case else []
    command += define_options(case.get("defines", {}))
    costs = []
    for _ in range(runs):
        ending = runner.execute(command, timeout=timeout + 30).expecting(0, 1, 3)
        found = {result["name"]: result["verdict"] for result in json.loads(ending.output)["results"]}
        decided = {name: found[name] for name in case["expect"] if found[name] != "unknown"}
        compare("verify", decided, case)
        if len(decided) < len(case["expect"]):
            return Timing(ending.cost, finished=False)
        costs.append(ending.cost)
        if ending.cost.seconds > REPEAT_UNDER_SECONDS:
            break
    return Timing(runner.typical(costs), finished=True)


def run_peer(name: str, case: Case, cap: float) -> tuple[str, Timing]:
    model, names = SUITE / case["model"], list(case["expect"])
    tool = "TLC" if model.suffix == ".tla" else "SPIN"
    with stopwatch(cap) as watch:
        try:
            if tool == "TLC":
                verdicts = tlc_verdicts(watch, model, (SUITE / case["config"]).read_text(), names)
            else:
                verdicts = spin_verdicts(generate_pan(watch, name, case), names)
        except Capped:
            return tool, Timing(runner.in_sequence(watch.costs), finished=False)
    compare(tool, verdicts, case)
    return tool, Timing(runner.in_sequence(watch.costs), finished=True)


def generate_pan(watch: Stopwatch, name: str, case: Case) -> Pan:
    text, model = (SUITE / case["model"]).read_text(), watch.folder / "model.pml"
    for macro, value in case.get("defines", {}).items():  # for SPIN, the file's own #define would win over -D
        text = f"#define {macro} {value}\n" + re.sub(rf"(?m)^#define\s+{macro}\b.*", "", text)
    model.write_text(text)
    bits = PAN_LARGER_HASH_BITS.get(name, PAN_HASH_BITS)
    return Pan(watch.folder, model, [], ["-O2", "-DMEMLIM=16000"], hash_bits=bits, depths=PAN_DEPTHS, watch=watch)


def compare(tool: str, verdicts: Mapping[str, str], case: Case) -> None:
    if wrong := {name: verdict for name, verdict in verdicts.items() if verdict != case["expect"].get(name)}:
        sys.exit(f"{case['id']}: {tool} says {wrong}, but the recorded verdicts are {case['expect']}")


def targets(rows: Mapping[str, Row]) -> Iterator[runner.Target]:
    """Each target whose cases were measured."""
    for names, least in LEAST_SPEEDUPS.items():
        if rows.keys() >= set(names):
            ratio, text = speedup([rows[name] for name in names])
            figure = f"{', '.join(names)}: times faster{', geometric mean' if len(names) > 1 else ''}"
            yield figure, text, f"at least {least}", ratio >= least
    for name, smaller in SOONER_THAN_PEER_ON.items():
        if rows.keys() >= {name, smaller}:
            row, limit = rows[name], rows[smaller].theirs.cost.seconds
            target = f"under {limit:.0f} s ({rows[smaller].peer} on {smaller})"
            yield f"{name}: time", row.cells()[0], target, row.ours.finished and row.ours.cost.seconds < limit
    for name, most in MOST_GB.items():
        if row := rows.get(name):
            met = row.ours.finished and row.ours.cost.peak_bytes < most * 1e9
            yield f"{name}: memory", row.cells()[1], f"under {most} GB", met


def published_rows() -> dict[str, Row]:
    lines = re.findall(r"(?m)^\|(.*)\|$", runner.published("speed"))
    table = [[cell.strip() for cell in line.split("|")] for line in lines[2:]]
    return {name: Row.from_cells(*cells) for name, *cells in table if len(cells) == len(HEADING) - 1}


def page(cases: Mapping[str, Case], rows: Mapping[str, Row]) -> str:
    parts = [
        runner.table(HEADING, [(name, *rows[name].cells()) for name in cases if name in rows]),
        f"Measured with {runner.machine()}, OxiDD {version('oxidd')} and PySAT {version('python-sat')}.",
    ]
    if missing := [name for name in cases if name not in rows]:
        parts.append(f"Not measured: {', '.join(missing)}.")
    return "\n\n".join(parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", metavar="REGEX", help="only these cases; the other rows stay")
    parser.add_argument("--runs", type=int, default=3, help="of verify (default 3)")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for verify on a case (default 300)")
    parser.add_argument("--cap", type=float, default=600, help="seconds for the peer on a case (default 600)")
    parser.add_argument("--dry-run", action="store_true", help="print the tables, and leave the docs alone")
    options = parser.parse_args()
    if not SUITE.is_dir():
        parser.error(f"{SUITE} is missing")
    cases = {case["id"].removeprefix("speed/"): case for case in json.loads((SUITE / "cases.json").read_text())}
    chosen = [name for name in cases if re.search(options.match, name)]
    if not chosen:
        parser.error(f"no case matches; there are {', '.join(cases)}")

    runner.compile_bytecode()
    rows = published_rows()
    for name in chosen:
        case = cases[name]
        ours = run_verify(case, options.runs, options.timeout)
        rows[name] = Row(ours) if case["tier"] == OUT_OF_REACH else Row(ours, *run_peer(name, case, options.cap))
        print(name, *rows[name].cells(), sep="  ", file=sys.stderr)
        if not options.dry_run:  # after each case, so that an interrupted run keeps what it measured
            runner.publish("speed", page(cases, rows))
    print(page(cases, rows))
    return runner.report_targets(list(targets(rows)))


if __name__ == "__main__":
    sys.exit(main())
