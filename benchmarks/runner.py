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
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "benchmarks.md"
VERIFY = (str(Path(sys.executable).with_name("verify")),)
SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int

    @property
    def cells(self) -> tuple[str, str]:
        return f"{self.seconds:.2f} s", f"{self.peak_bytes / 1e6:.0f} MB"


def peer(name: str) -> str:
    return shutil.which(name) or sys.exit(f"this benchmark needs `{name}` on PATH")


def measure(
    command: Sequence[str], runs: int = 1, folder: Path | None = None, expected_code: int = 0, timeout: float = 1800
) -> Measurement:
    """The median wall time and the highest peak of memory. A run that ends otherwise than expected stops everything."""
    compileall.compile_dir(ROOT / "verifier", quiet=1)  # as installing a wheel does
    samples = [_measure_once(command, folder, expected_code, timeout) for _ in range(runs)]
    return Measurement(median(s.seconds for s in samples), max(s.peak_bytes for s in samples))


def _measure_once(command: Sequence[str], folder: Path | None, expected_code: int, timeout: float) -> Measurement:
    finished = threading.Event()
    totals = [0]

    def watch(root: psutil.Process) -> None:
        while not finished.wait(SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                tree = [root, *root.children(recursive=True)]
                totals.append(sum(member.memory_info().rss for member in tree))
                if time.perf_counter() - start > timeout:
                    for member in tree:
                        member.kill()

    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        finished.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode != expected_code:
        sys.exit(f"{' '.join(command)} exited with {process.returncode} after {seconds:.0f} s:\n{output[-2000:]}")
    # Samples miss short peaks, and the kernel's figure is for the largest single process.
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measurement(seconds, max(largest, *totals))


def table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    system = f"{platform.system()} on {platform.machine()}"
    return f"{os.cpu_count()} cores, {memory:.0f} GiB, {system}, Python {platform.python_version()}"


def publish(section: str, text: str) -> None:
    """Replace what stands between this section's markers in the docs."""
    begin, end = f"<!-- begin {section} -->", f"<!-- end {section} -->"
    page, found = re.subn(f"{begin}.*{end}", lambda _: f"{begin}\n{text}\n{end}", PAGE.read_text(), flags=re.DOTALL)
    if not found:
        sys.exit(f"{PAGE} has no {begin}")
    PAGE.write_text(page)
