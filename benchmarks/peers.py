"""Has TLC or SPIN decide every property of a model, in the least time that a user who knows the tool would need."""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.runner import Ending, Measurement, execute, peer
from benchmarks.spin import read_error

# pan allocates its whole stack at once, so a needlessly deep one would count against it.
PAN_DEPTHS = (100_000, 3_000_000, 30_000_000)
TLC_DEADLOCK, TLC_SAFETY, TLC_LIVENESS = 11, 12, 13  # exit codes


class Capped(Exception):
    """The peer has used up its time."""


@dataclass
class Stopwatch:
    """The commands of one job, run in a scratch folder under one limit of time."""

    folder: Path
    cap: float
    costs: list[Measurement] = field(default_factory=list)

    def run(self, *command: str) -> Ending:
        ending = execute(command, self.folder, self.cap - sum(cost.seconds for cost in self.costs))
        self.costs.append(ending.cost)
        if ending.timed_out:
            raise Capped
        return ending


def violated_in_tlc(watch: Stopwatch, model: Path, config: Path, names: Sequence[str]) -> set[str]:
    for module in model.parent.glob("*.tla"):
        shutil.copy(module, watch.folder)
    text = re.sub(r"\\\*.*", "", config.read_text())
    violated: set[str] = set()
    while left := [name for name in names if name not in violated]:
        (watch.folder / "Run.cfg").write_text(text)
        options = ["-workers", "2", "-noGenerateSpecTE", *(["-deadlock"] if "deadlock" in violated else [])]
        ending = watch.run(peer("tlc"), *options, "-config", "Run.cfg", model.name)
        if ending.expecting(0, TLC_DEADLOCK, TLC_SAFETY, TLC_LIVENESS).code == 0:
            break
        name = "deadlock" if ending.code == TLC_DEADLOCK else _failed_in_tlc(ending.output, text, left)
        violated.add(name)
        text = re.sub(rf"\b{name}\b", "", text)
    return violated


def _failed_in_tlc(output: str, config: str, left: Sequence[str]) -> str:
    """TLC names an invariant, but may give a PROPERTY by a line number or not at all."""
    named = re.findall(r"(?:Invariant|[Pp]roperty) (\w+) (?:is|was) violated", output)
    properties = re.split(r"\bPROPERT(?:Y|IES)\b", config, maxsplit=1)[-1].split()
    suspects = [name for name in left if name in (named or properties)]
    if len(suspects) != 1:
        sys.exit(f"cannot tell which property TLC refuted:\n{output[:3000]}")
    return suspects[0]


def violated_in_spin(
    watch: Stopwatch, model: Path, defines: Mapping[str, str], names: Sequence[str], hash_bits: int
) -> set[str]:
    text = model.read_text()
    for name, value in defines.items():  # for SPIN, the file's own #define would win over -D
        text = f"#define {name} {value}\n" + re.sub(rf"(?m)^#define\s+{name}\b.*", "", text)
    (watch.folder / "model.pml").write_text(text)
    watch.run(peer("spin"), "-a", "model.pml").expecting(0)

    def build(*macros: str) -> None:
        watch.run(peer("gcc"), "-O2", "-w", "-DMEMLIM=16000", *macros, "-o", "pan", "pan.c").expecting(0)

    def first_error(*options: str) -> str | None:
        for depth in PAN_DEPTHS:
            output = watch.run("./pan", "-n", "-b", f"-m{depth}", f"-w{hash_bits}", *options).expecting(0).output
            if "depth limit reached" not in output:
                return read_error(output)
            watch.costs.pop()
        sys.exit(f"SPIN needs more than {PAN_DEPTHS[-1]} steps of stack for {model}")

    violated: set[str] = set()
    ignoring = {"assertions": "-A", "deadlock": "-E"}
    build("-DSAFETY", "-DNOCLAIM")
    while len(violated) < len(ignoring) and (error := first_error(*(ignoring[name] for name in violated))):
        violated.add("deadlock" if "invalid end state" in error else "assertions")
    if claims := [name for name in names if name not in ignoring]:
        build()
        violated.update(name for name in claims if first_error("-a", "-E", "-N", name))
    return violated
