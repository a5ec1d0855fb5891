"""Measure how long a checkpoint takes to write and to resume from, in a search that the memory limit stops."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import runner
from benchmarks.one_search import ENGINE, dials


def counted(model: Path, *options: str, code: int) -> tuple[int | None, dict[str, Any]]:
    """The count, and the engine's statistics."""
    words = ["states", str(model), *ENGINE, "--jobs", "1", "--json", "--stats", "--out", str(model.parent / "out")]
    report = json.loads(runner.execute([*runner.VERIFY, *words, *options]).expecting(code).output)
    return report["states"], report["statistics"]["engines"]["enumeration"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--digits", type=int, default=7, help="count 10 to this power states (default 7)")
    parser.add_argument("--memory", default="500M", help="the limit that stops the first run (default 500M)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "Dials.tla")
        model.write_text(dials(options.digits))
        model.with_suffix(".cfg").write_text("INIT Init\nNEXT Next\n")
        _, first = counted(model, "--memory", options.memory, code=3)
        size = sum(path.stat().st_size for path in Path(folder).glob("out/checkpoints/*"))
        states, second = counted(model, code=0)
    if states != 10**options.digits:
        sys.exit(f"the resumed search counted {states} states, and there are {10**options.digits}")
    writing = first["phases"]["checkpoints"] / first["counts"]["checkpoints"]
    seconds = (writing, second["phases"]["resuming"], first["seconds"])
    row = (f"{first['counts']['states']:,.0f}", f"{size / 1e6:,.0f} MB", *(f"{each:.2f} s" for each in seconds))
    print(runner.table(("states saved", "file", "writing", "resuming", "the first run"), [row]))
    print(f"\nProcessor time, measured with {runner.machine()}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
