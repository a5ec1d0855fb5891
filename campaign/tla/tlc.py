"""Compares explicit search with TLC, in one run of it for each model.

TLC is given every property that we say holds, and one that we say fails. With `-continue` it goes on after a broken
invariant or step, so the same run counts the states. A deadlock or an undefined expression ends it early.
"""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path
from zlib import crc32

from campaign.language import Outcome, Sample
from verifier.core.results import Verdict

QUICK_START = "-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx128m"
SECONDS = 60
DEADLOCK = "deadlock"
PARTIAL_INVARIANT = "Inv1"  # we stop evaluating it at its first violation, but TLC may go on to find it undefined
_VIOLATION = re.compile(r"Error: (?:Invariant|Action property|Temporal propert|Property) ?(.*) violated")
_TRACE = re.compile(r"Error: The (behavior up to this point|following behavior constitutes)")


def ask_tlc(path: Path, sample: Sample, ours: Outcome) -> list[str] | None:
    verdicts = {name: result.verdict for name, result in ours.results.items()}
    if len(verdicts) == 0:
        return None
    holding = [name for name, verdict in verdicts.items() if verdict is Verdict.HOLDS]
    failing = [name for name in verdicts if name not in holding]
    chosen = [failing[crc32(path.read_bytes()) % len(failing)]] if failing else []
    if ours.states is None:  # a step is undefined, which TLC must find with no property at all
        holding, chosen = [], []
    output = _run(path, [*holding, *chosen], set(verdicts))
    if output is None:
        return None
    wanted = {name: verdicts[name] for name in chosen} if ours.states is not None else {"": Verdict.ERROR}
    found = _failures(output)
    if any(verdict is Verdict.ERROR for verdict in wanted.values()):
        agreed = "" in found or set(found) == set(chosen) != set()
    else:
        agreed = set(found) - {""} == set(wanted) and ("" not in found or chosen == [PARTIAL_INVARIANT])
    if not agreed:
        return [f"{output}\nwe say {wanted or 'all hold'}, and TLC says {found or 'all hold'}"]
    counted = re.findall(r"(\d+) distinct states found, 0 states left", output)
    if "Model checking completed" in output and counted and int(counted[-1]) != ours.states:
        return [f"{output}\nwe count {ours.states} states, and TLC counts {counted[-1]}"]
    return []


def _run(path: Path, names: list[str], every_name: set[str]) -> str | None:
    config = path.with_suffix(".cfg")
    lines = [line for line in config.read_text().splitlines() if line.split()[-1] not in every_name - set(names)]
    config.write_text("\n".join([*lines, ""]))
    options = ["-workers", "1", "-noGenerateSpecTE", "-continue", *([] if DEADLOCK in names else ["-deadlock"])]
    environment = {**os.environ, "JAVA_TOOL_OPTIONS": f"{QUICK_START} -Djava.io.tmpdir={path.parent}"}
    try:
        ending = subprocess.run(
            ["tlc", *options, path.name],
            cwd=path.parent,
            env=environment,
            capture_output=True,
            text=True,
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        return None
    if "Computing initial states" not in ending.stdout:
        raise RuntimeError(f"{ending.stdout}{ending.stderr}TLC did not start its search")
    return ending.stdout


def _failures(output: str) -> dict[str, Verdict]:
    """An error has no name."""
    found = {}
    for line in output.splitlines():
        if violation := _VIOLATION.match(line):
            named = re.match(r"Inv\d", violation[1])
            found[named[0] if named else "Prop"] = Verdict.VIOLATED
        elif line.startswith("Error: Deadlock reached"):
            found[DEADLOCK] = Verdict.VIOLATED
        elif line.startswith("Error:") and not _TRACE.match(line):
            found[""] = Verdict.ERROR
    return found
