"""Uses every dependency of the installed package once. Fails on a wrong exit code, or on noise on standard error."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

RUNS = [
    (0, "--help"),
    (0, "check ewd840 --n 3"),
    (0, "check carousel --n 2 -p assertions"),
    *((0, f"check ewd840 --n 3 -p TerminationDetection --engine {name}") for name in ("bdd", "ic3", "enumeration")),
    (1, "bmc ewd840 --n 3 -p FalseLiveness --solver z3"),
    (1, "bmc ewd840 --n 3 -p FalseLiveness --solver cadical"),
    (0, "induct ewd840 --n 3 --solver cvc5"),
    (0, "induct ewd840 --n 3 --out fixed"),
    (0, "recheck fixed"),
    (0, "induct ewd840 --n all --out every"),
    (0, "recheck every --solver z3"),
    (0, "check ewd840 --n all -p TerminationDetection"),
    (0, "export ewd840 --n 3 --format aiger -o ring.aig"),
    (2, "check Broken.tla"),
    (2, "bmc ewd840 --depth 1 --depth 2"),
]
# What verify itself says there: progress, a note, where it saved, and an error with its source line.
OURS = re.compile(r"\d+ s, |note: |Saved \d+ files|(\S+: )?error: | +\d* \| ")


def fault(expected: int, words: str, folder: str) -> str:
    command = [sys.executable, "-m", "verifier", *shlex.split(words)]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    is_noisy = not all(map(OURS.match, run.stderr.splitlines()))
    return f"verify {words}: exit {run.returncode}\n{run.stderr}" if is_noisy or run.returncode != expected else ""


with TemporaryDirectory() as scratch:
    Path(scratch, "Broken.tla").write_text("---- MODULE Broken ----\nInit == (1 +\n====\n", encoding="utf-8")
    sys.exit("\n".join(filter(None, (fault(expected, words, scratch) for expected, words in RUNS))) or 0)
