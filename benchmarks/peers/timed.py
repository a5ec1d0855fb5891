"""Has TLC or SPIN decide every property of a model, in the least time that a user who knows the tool would need."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from benchmarks.peers import spin, tlc
from benchmarks.runner import Stopwatch
from verifier.core.results import Verdict

PROOF_MODULES = r"TLAPS|\w+(?:Theorems|Induction)"  # TLC lacks them, and only proofs cite them


class TlcError(Exception):
    """TLC gave no verdict."""


def spin_verdicts(pan: spin.Pan, names: Sequence[str]) -> dict[str, str]:
    """Assertions and deadlock share one search, unless one fails."""
    macros = ("-DNOCLAIM",) if "acceptance" in names else ("-DNOCLAIM", "-DSAFETY")
    errors: dict[str, str | None] = {name: None for name in spin.SAFETY if name in names}
    left = list(errors)
    while left and (error := pan.search(macros, *(spin.SEARCHES[left[0]][1] if len(left) == 1 else ()))):
        name = "deadlock" if "invalid end state" in error else "assertions"
        errors[name] = error
        left = [] if spin.INDEX_ERROR in error else [other for other in left if other != name]
    others = [name for name in names if name not in spin.SAFETY]
    errors |= pan.first_errors(others, assertions_fail=bool(errors.get("assertions")))
    return {name: spin.verdict(error) for name, error in errors.items()}


def tlc_verdicts(watch: Stopwatch, model: Path, config: str, names: Sequence[str]) -> dict[str, str]:
    """TLC stops at the first failure, so it runs again without each property that fails."""
    for module in model.parent.glob("*.tla"):
        shutil.copy(module, watch.folder)
    config, file = re.sub(r"\\\*.*", "", config), watch.folder / "Run.cfg"
    verdicts, dropped = dict.fromkeys(names, "holds"), []
    while left := [name for name in names if verdicts[name] == "holds"]:
        file.write_text(re.sub(r"\w+", lambda word: "" if word[0] in dropped else word[0], config))
        run = tlc.check_timed(watch, watch.folder / model.name, file, ["-deadlock"] * ("deadlock" in dropped))
        if run.verdict is Verdict.HOLDS:
            break
        if _supply_module(run, watch.folder) or _supply_theorems(run, watch.folder):
            watch.costs.pop()
            continue
        for name in ["deadlock"] if run.texts(tlc.DEADLOCK) else _refuted(run, config, left):
            verdicts[name] = "violated"
            dropped.append(name)
    return verdicts


def _supply_module(run: tlc.Run, folder: Path) -> bool:
    """Whether TLC missed a module of the proof system that it now has."""
    missing = re.search(rf"Cannot find source file for module ({PROOF_MODULES})\b", run.output)
    if not missing or (file := folder / f"{missing[1]}.tla").exists():
        return False
    extended = "Cited" if missing[1] == "TLAPS" else "Integers, Cited"
    file.write_text(f"---- MODULE {missing[1]} ----\nEXTENDS {extended}\n====\n")
    (folder / "Cited.tla").write_text("---- MODULE Cited ----\n====\n")
    return True


def _supply_theorems(run: tlc.Run, folder: Path) -> bool:
    """Whether TLC missed the names of theorems and provers that it now has. It reads proofs, but never checks them."""
    names, file = set(re.findall(r"Unknown operator: `(\w+)'", run.output)), folder / "Cited.tla"
    if not names or not file.exists() or "TRUE" in file.read_text():
        return False
    applied = set(re.findall(r"(\w+)\(", "".join(each.read_text() for each in folder.glob("*.tla"))))
    heads = (f"{name}(seconds)" if name in applied else f"THEOREM {name}" for name in sorted(names))
    theorems = "".join(f"{head} == TRUE\n" for head in heads)
    file.write_text(f"---- MODULE Cited ----\n{theorems}====\n")
    return True


def _refuted(run: tlc.Run, config: str, left: Sequence[str]) -> list[str]:
    """TLC names an invariant, but may give a PROPERTY by a line number or not at all."""
    if run.verdict is not Verdict.VIOLATED:
        raise TlcError(f"TLC gave no verdict:\n{run.output[-2000:]}")
    blamed = " ".join(re.findall(r"(?:Invariant|[Pp]ropert(?:y|ies)) (.+) (?:is|was|were) violated", run.output))
    if named := [name for name in left if name in re.findall(r"\w+", blamed)]:
        return named
    properties = re.split(r"\bPROPERT(?:Y|IES)\b", config, maxsplit=1)[-1].split()
    suspects = [name for name in left if name in properties]
    if len(suspects) != 1:
        raise TlcError(f"cannot tell which property TLC refuted:\n{run.output[:3000]}")
    return suspects
