"""SPIN as the oracle of the tests and the campaign: a verdict on each property, apart from all the others."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers.spin import BROKEN_TRACE, INDEX_ERROR, SAFETY, UNOPTIMISED, Pan, define_options, verdict


def verdicts(
    model: Path,
    names: Sequence[str] | None = None,
    *,
    defines: Mapping[str, object] | None = None,
    fair: bool = False,
    reduce: bool = True,
    may_fail: bool = True,
    optimise: int = 0,
    timeout: float = 60,
    depth: int | None = None,
) -> dict[str, str]:
    """`holds` or `violated` for each of `names`: by default `assertions`, `deadlock` and every ltl block.

    The other built-in properties may be named too. `reduce=False` turns off statement merging,
    dead-variable elimination and partial-order reduction, which `X` and remote references need. A macro in `defines`
    does not win over the file's own #define. If the first error found is an array index, only `assertions` has a
    verdict. `may_fail=False` saves a build, for a model with no assertion and no index out of range. With `depth`, a
    search that is cut short there and finds no error gives `unknown`.
    """
    generate = [*([] if reduce else UNOPTIMISED), *define_options(defines or {})]
    build = [f"-O{optimise}", "-pipe", *([] if reduce else ["-DNOREDUCE"]), "-DVECTORSZ=4096", "-DMEMLIM=6000"]
    search = {"hash_bits": 12 if depth else 18, "cut_at": depth, "fair": fair, "timeout": timeout}
    with TemporaryDirectory() as folder:
        pan = _PanWithReservations(Path(folder), model, generate, build, claim_macros=["-DXUSAFE"], **search)
        names = [*SAFETY, *pan.formulas] if names is None else names
        failure = pan.first_error("assertions") if may_fail or "assertions" in names else None
        errors = {"assertions": failure}
        if INDEX_ERROR not in (failure or ""):
            errors |= pan.first_errors([name for name in names if name != "assertions"], assertions_fail=bool(failure))
    if any(error and INDEX_ERROR in error for error in errors.values()):
        return {"assertions": "violated"}
    # A broken trace assertion ends every search, so it hides what the others would have found.
    hidden = {name for name in names if BROKEN_TRACE in (errors[name] or "")} - {"trace", "notrace"}
    return {name: "unknown" if name in hidden else verdict(errors[name]) for name in names}


class _PanWithReservations(Pan):
    """-DNOREDUCE also turns off the checks of `xr` and `xs`, which we want without the reduction."""

    def generate(self, prelude: str = "") -> None:
        super().generate(prelude)
        for name, pattern in [
            ("pan.h", r"(#ifdef NOREDUCE\s+#ifndef XUSAFE\s+)#define XUSAFE"),
            ("pan.m", r"(!defined\(XUSAFE\)) && !defined\(NOREDUCE\)"),
        ]:
            path = self.folder / name
            path.write_text(re.sub(pattern, r"\1", path.read_text(encoding="latin-1")), encoding="latin-1")
