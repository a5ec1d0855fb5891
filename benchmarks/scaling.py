"""Measure how the CPU time of parsing and compiling grows when a model is ten times the size."""

from __future__ import annotations

import argparse
import gc
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import process_time

from benchmarks.runner import machine, publish, table
from verifier.api import load
from verifier.core.model import Purpose
from verifier.core.stack import on_deep_stack

GROWTH = 10


def repeated(line: str, size: int) -> str:
    return "\n".join(line.replace("$", str(n + 1)).replace("?", str(n)) for n in range(size))


def module(definitions: str, step: str) -> str:
    head = "---- MODULE Model ----\nEXTENDS Naturals\nVARIABLES x, y\nInit == x = 0 /\\ y = 0"
    return f"{head}\n{definitions}\nNext ==\n{step}\n====\n"


def tla_actions(size: int) -> str:
    action = r"A$ == x = ? /\ x' = $ /\ y' = (y + $) % 7"
    return module(repeated(action, size), repeated(r"  \/ A$", size))


def tla_conjuncts(size: int) -> str:
    return module(repeated("G$ == x + y # 20 + $", size), repeated(r"  /\ G$", size) + "\n  /\\ x' = y /\\ y' = 1 - x")


def promela_statements(size: int) -> str:
    return f"byte x, y;\nactive proctype P() {{\n{repeated('x = y + $; y = x % 7; assert(y != 7 + $);', size)}\n}}"


def promela_options(size: int) -> str:
    return f"short x;\nactive proctype P() {{ end: do\n{repeated(':: x == ? -> x = $', size)}\nod }}"


def promela_macros(size: int) -> str:
    definitions = repeated("bit v$;\n#define M$(a) (a + v$)\ninline f$(b) { v$ = M$(b); assert(v$) }", size)
    return f"{definitions}\nactive proctype P() {{\n{repeated('f$(1);', size)}\n}}"


FAMILIES: dict[str, tuple[str, Callable[[int], str]]] = {
    "TLA+ actions": (".tla", tla_actions),
    "TLA+ conjuncts of one action": (".tla", tla_conjuncts),
    "Promela lines in sequence": (".pml", promela_statements),
    "Promela options of one loop": (".pml", promela_options),
    "Promela variables, macros and inlines": (".pml", promela_macros),
}


def seconds(suffix: str, text: str) -> tuple[float, float]:
    """To load the model, and to compile it with its properties."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"Model{suffix}")
        path.write_text(text)
        gc.collect()
        start = process_time()
        model = load(path)
        loaded = process_time()
        compiled = model.compile(Purpose(model.property_names))
        for name in model.property_names:
            compiled.claim(name)
        return loaded - start, process_time() - loaded


def row(name: str, size: int) -> list[str]:
    suffix, write = FAMILIES[name]
    seconds(suffix, write(2))  # pays for the imports
    small, large = seconds(suffix, write(size)), seconds(suffix, write(size * GROWTH))
    cells = [f"{before:.2f} s, {after:.2f} s" for before, after in zip(small, large, strict=True)]
    return [name, *cells, f"{sum(large) / sum(small):.1f}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200, help="of the smaller models")
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()

    heading = [f"{options.size:,} and {options.size * GROWTH:,} of", "parsing", "compiling", "ratio of the totals"]
    rows = [row(name, options.size) for name in FAMILIES]
    text = f"{table(heading, rows)}\n\nMeasured with {machine()}, in single runs."
    print(text)
    if not options.dry_run:
        publish("scaling", text)
    return 0


if __name__ == "__main__":
    sys.exit(on_deep_stack(main))
