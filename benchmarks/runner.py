"""What the benchmarks share: measuring a whole process tree, finding peers, and writing a table into the docs."""

from __future__ import annotations

import compileall
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import psutil

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "internals" / "benchmarks.md"
VERIFY = (str(Path(sys.executable).with_name("verify")),)
SAMPLE_SECONDS = 0.05

Target = tuple[str, str, str, bool]  # the figure, its value, the target, and whether it is met


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int

    @property
    def cells(self) -> tuple[str, str]:
        return f"{self.seconds:.2f} s", f"{self.peak_bytes / 1e6:.0f} MB"


@dataclass(frozen=True)
class Ending:
    command: Sequence[str]
    cost: Measurement
    code: int
    output: str
    errors: str
    timed_out: bool

    def expecting(self, *codes: int) -> Ending:
        if self.code not in codes:
            tail = (self.output + self.errors)[-2000:]
            sys.exit(f"{' '.join(self.command)} exited with {self.code} after {self.cost.seconds:.0f} s:\n{tail}")
        return self


def peer(name: str) -> str:
    return shutil.which(name) or sys.exit(f"this benchmark needs `{name}` on PATH")


def measure(command: Sequence[str], runs: int = 1, expected_code: int = 0) -> Measurement:
    """The typical cost of a command. A run that ends otherwise than expected stops everything."""
    compile_bytecode()
    return typical([execute(command).expecting(expected_code).cost for _ in range(runs)])


def compile_bytecode() -> None:
    """As installing a wheel does."""
    compileall.compile_dir(ROOT / "verifier", quiet=1)


def warm_up() -> None:
    """Leaves what any first use leaves: the bytecode, and the cached machine code of each language's runtime."""
    compile_bytecode()
    for model in ("ewd840", "carousel"):
        execute([*VERIFY, "check", model, "--engine", "enumeration", "--timeout", "3"])


def typical(samples: Sequence[Measurement]) -> Measurement:
    """The median wall time and the highest peak of memory."""
    return Measurement(median(s.seconds for s in samples), max(s.peak_bytes for s in samples))


def in_sequence(steps: Sequence[Measurement]) -> Measurement:
    return Measurement(sum(step.seconds for step in steps), max(step.peak_bytes for step in steps))


def execute(command: Sequence[str], folder: Path | None = None, timeout: float = 1800) -> Ending:
    finished, killed = threading.Event(), threading.Event()
    totals = [0]

    def watch(root: psutil.Process) -> None:
        while not finished.wait(SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                tree = [root, *root.children(recursive=True)]
                totals.append(sum(member.memory_info().rss for member in tree))
                if time.perf_counter() - start > timeout:
                    killed.set()
                    for member in tree:
                        member.kill()

    with tempfile.TemporaryFile("w+", errors="replace") as out, tempfile.TemporaryFile("w+", errors="replace") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=err)
        threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        finished.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        output, errors = out.read(), err.read()
    # Samples miss short peaks, and the kernel's figure is for the largest single process.
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = Measurement(seconds, max(largest, *totals))
    return Ending(command, cost, process.returncode, output, errors, killed.is_set())


class Capped(Exception):
    """The peer has used up its time."""


@dataclass
class Stopwatch:
    """The commands of one job, run in a scratch folder under one limit of time."""

    folder: Path
    cap: float
    costs: list[Measurement] = field(default_factory=list)

    def run(self, program: str, *words: str) -> Ending:
        ending = execute([peer(program), *words], self.folder, self.cap - sum(cost.seconds for cost in self.costs))
        self.costs.append(ending.cost)
        if ending.timed_out:
            raise Capped
        return ending


@contextmanager
def stopwatch(cap: float = 1800) -> Iterator[Stopwatch]:
    with tempfile.TemporaryDirectory() as folder:
        yield Stopwatch(Path(folder), cap)


def table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    system = f"{platform.system()} on {platform.machine()}"
    return f"{os.cpu_count()} cores, {memory:.0f} GiB, {system}, Python {platform.python_version()}"


def report_targets(targets: Sequence[Target]) -> int:
    """Prints them, and returns the exit code."""
    print(table(["figure", "measured", "target", "met"], [(*row, "yes" if met else "no") for *row, met in targets]))
    return 0 if all(met for *_, met in targets) else 1


def published(section: str) -> str:
    """What stands between this section's markers in the docs."""
    return _split_page(section)[1]


def publish(section: str, text: str) -> None:
    before, _, after = _split_page(section)
    PAGE.write_text(f"{before}\n{text}\n{after}")


def _split_page(section: str) -> tuple[str, ...]:
    found = re.fullmatch(f"(.*<!-- begin {section} -->)(.*)(<!-- end {section} -->.*)", PAGE.read_text(), re.DOTALL)
    return found.groups() if found else sys.exit(f"{PAGE} has no section {section}")
