"""A case of the corpus, timed under verify and under its peer, and the row of a table that the two times make."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from benchmarks import runner
from benchmarks.peers.spin import Pan, SpinError, define_options
from benchmarks.peers.timed import TlcError, spin_verdicts, tlc_verdicts
from benchmarks.runner import Capped, Measurement, Stopwatch, stopwatch

CORPUS = runner.ROOT.parent / "shared/corpus"
HEADING = ("case", "verify", "memory", "peer", "peer's time", "peer's memory", "times faster")
REPEAT_UNDER_SECONDS = 20
GRACE_SECONDS = 30  # past its own timeout, after which verify is killed
PAN_HASH_BITS, PAN_LARGER_HASH_BITS = 24, {"speed/carousel-4": 26}  # pan's default, and where it would have to rehash
PAN_DEPTHS = (100_000, 3_000_000, 30_000_000)
REFUSED, WRONG, FAILED = "refused", "wrong verdict", "failed"

Case = dict[str, Any]


class Failure(Exception):
    """A tool has not given the recorded verdicts. `kind` is what a table says in place of its time."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True)
class Timing:
    cost: Measurement
    finished: bool
    failure: str = ""
    verdicts: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def failed(cls, kind: str) -> Timing:
        return cls(Measurement(0, 0), False, kind)

    @classmethod
    def from_cells(cls, time: str, memory: str) -> Timing:
        if not memory:
            return cls.failed(time)
        seconds, megabytes = (float(cell.split()[-2]) for cell in (time, memory))
        return cls(Measurement(seconds, int(megabytes * 1e6)), finished=time[0].isdigit())

    def cells(self, unfinished: str = "undecided after") -> tuple[str, str]:
        if self.failure:
            return self.failure, ""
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

    @property
    def has_peer_time(self) -> bool:
        return bool(self.theirs and not self.theirs.failure)

    def cells(self) -> tuple[str, ...]:
        beside = (self.peer, *self.theirs.cells("over")) if self.theirs else ("",) * 3
        return *self.ours.cells(), *beside, speedup([self])[1] if self.has_peer_time else ""


def speedup(rows: Sequence[Row]) -> tuple[float, str]:
    """The geometric mean, as a number and as text. It is a lower bound if a peer was stopped."""
    if not all(row.ours.finished for row in rows):
        return 0, "undecided"
    ratio = geometric_mean(row.theirs.cost.seconds / row.ours.cost.seconds for row in rows)
    text = f"{ratio:.{2 if ratio < 1 else 1}f}"
    return ratio, text if all(row.theirs.finished for row in rows) else f"over {text}"


def published_cells(section: str) -> dict[str, list[str]]:
    """The rows of a table in the docs, by their first cells."""
    lines = re.findall(r"(?m)^\|(.*)\|$", runner.published(section))
    return {name: cells for name, *cells in ([cell.strip() for cell in line.split("|")] for line in lines[2:])}


def load_suite(suite: str) -> dict[str, Case]:
    """The cases by their short names, with whole paths to their files."""
    folder = CORPUS / suite
    if not (folder / "cases.json").is_file():
        sys.exit(f"{folder} is no suite of the corpus")
    return {
        case["id"].removeprefix(f"{suite}/").removeprefix("wild/"): case
        | {key: (folder / case[key]).resolve() for key in ("model", "config") if key in case}
        for case in json.loads((folder / "cases.json").read_text())
    }


def compare(tool: str, verdicts: Mapping[str, str], case: Case) -> None:
    if wrong := {name: verdict for name, verdict in verdicts.items() if verdict != case["expect"].get(name)}:
        raise Failure(WRONG, f"{case['id']}: {tool} says {wrong}, but the recorded verdicts are {case['expect']}")


def command_for(case: Case, timeout: float, options: Sequence[str] = (), verb: str = "check") -> list[str]:
    command = [*runner.VERIFY, verb, str(case["model"]), "--json", "--timeout", str(timeout), *options]
    command += ["--config", str(case["config"])] if "config" in case else []
    return [*command, *define_options(case.get("defines", {})), *["--fair"] * case.get("fair", False)]


def run_verify(case: Case, runs: int, timeout: float, options: Sequence[str] = ()) -> Timing:
    """Raises Failure."""
    command, costs = command_for(case, timeout, options), []
    for _ in range(runs):
        ending = runner.execute(command, timeout=timeout + GRACE_SECONDS)
        if ending.code not in (0, 1, 3) or not ending.output:
            message = f"{case['id']}: verify exited with {ending.code}:\n{(ending.errors or ending.output)[-1000:]}"
            raise Failure(REFUSED if ending.code == 2 else FAILED, message)
        found = {result["name"]: result["verdict"] for result in json.loads(ending.output)["results"]}
        decided = {name: verdict for name, verdict in found.items() if verdict != "unknown"}
        compare("verify", {name: decided[name] for name in case["expect"] if name in decided}, case)
        if decided.keys() < found.keys() | case["expect"].keys():
            return Timing(ending.cost, finished=False)
        costs.append(ending.cost)
        if ending.cost.seconds > REPEAT_UNDER_SECONDS:
            break
    return Timing(runner.typical(costs), finished=True, verdicts=decided)


def peer_of(case: Case) -> str:
    return "TLC" if case["model"].suffix == ".tla" else "SPIN"


def run_peer(case: Case, cap: float, ours: Timing) -> Timing:
    """A property with no recorded verdict must get the one that verify gave. Raises Failure."""
    case = case | {"expect": {**ours.verdicts, **case["expect"]}}
    tool, names = peer_of(case), list(case["expect"])
    with stopwatch(cap) as watch:
        try:
            if tool == "TLC":
                verdicts = tlc_verdicts(watch, case["model"], case["config"].read_text(), names)
            else:
                verdicts = spin_verdicts(_generate_pan(watch, case), names)
        except Capped:
            return Timing(runner.in_sequence(watch.costs), finished=False)
        except (SpinError, TlcError) as problem:
            raise Failure(FAILED, f"{case['id']}: {tool} failed:\n{str(problem)[-1500:]}") from None
    compare(tool, verdicts, case)
    return Timing(runner.in_sequence(watch.costs), finished=True)


def _generate_pan(watch: Stopwatch, case: Case) -> Pan:
    original: Path = case["model"]
    text, model = original.read_text(errors="replace"), watch.folder / "model.pml"
    for macro, value in case.get("defines", {}).items():  # for SPIN, the file's own #define would win over -D
        text = f"#define {macro} {value}\n" + re.sub(rf"(?m)^\s*#\s*define\s+{macro}\b.*", "", text)
    model.write_text(text)
    return Pan(
        watch.folder,
        model,
        [f"-E-I{original.parent}"],
        ["-O2", "-DMEMLIM=16000", "-DVECTORSZ=4096"],
        hash_bits=PAN_LARGER_HASH_BITS.get(case["id"], PAN_HASH_BITS),
        depths=PAN_DEPTHS,
        fair=case.get("fair", False),
        watch=watch,
    )
