"""SPIN as a peer and an oracle: generate a verifier, compile it, and read its verdicts. Tests import this too."""

from __future__ import annotations

import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

DEPTHS = (100_000, 30_000_000)  # pan allocates its whole stack at once, so try a small one first
INDEX_ERROR = "invalid array index"
BROKEN_RESERVATION = r"error, partial order reduction invalid|x[rs] chans cannot|x\[rs\] claim"
TRUNCATED = "max search depth too small"
# The options of gcc and of pan for each property that is not a claim. -E ignores end states, -A assertions,
# and -DXUSAFE `xr` and `xs`.
SEARCHES = {
    "assertions": (("-DNOCLAIM", "-DXUSAFE"), ("-E",)),
    "deadlock": (("-DNOCLAIM", "-DXUSAFE"), ("-A",)),
    "acceptance": (("-DNOCLAIM", "-DXUSAFE"), ("-a", "-A", "-E")),
    "xr-xs": (("-DNOCLAIM",), ("-A", "-E")),
    "progress": (("-DNP", "-DNOCLAIM", "-DXUSAFE"), ("-l", "-A", "-E")),
}


class SpinError(Exception):
    """SPIN rejected the model, or did not finish its search."""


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

    `never`, `acceptance`, `progress` and `xr-xs` may be named too. `reduce=False` turns off statement merging,
    dead-variable elimination and partial-order reduction, which `X` and remote references need. A macro in `defines`
    does not win over the file's own #define. If the first error found is an array index, only `assertions` has a
    verdict. `may_fail=False` saves a build, for a model with no assertion and no index out of range. With `depth`, a
    search that is cut short there and finds no error gives `unknown`.
    """
    generate = [*([] if reduce else ["-o1", "-o2", "-o3"]), *(f"-D{k}={v}" for k, v in (defines or {}).items())]
    build = [f"-O{optimise}", "-pipe", *([] if reduce else ["-DNOREDUCE"]), *(["-DNFAIR=8"] if fair else [])]
    with tempfile.TemporaryDirectory() as scratch:
        whole = _Verifier(Path(scratch, "whole"), model, "", generate, build, fair, timeout, depth)
        names = ["assertions", "deadlock", *whole.claims] if names is None else names
        failure = whole.first_error("assertions") if may_fail or "assertions" in names else None
        if failure and INDEX_ERROR in failure:
            return {"assertions": "violated"}
        # A claim fails through an assert too, so -A cannot hide the model's own from it.
        for_claims = whole
        if failure and any(name not in SEARCHES for name in names):
            prelude = "#define assert(x) skip\n"
            for_claims = _Verifier(Path(scratch, "claims"), model, prelude, generate, build, fair, timeout, depth)
        errors = {
            name: failure if name == "assertions" else (whole if name in SEARCHES else for_claims).first_error(name)
            for name in names
        }
    if any(error and INDEX_ERROR in error for error in errors.values()):
        return {"assertions": "violated"}
    return {name: {None: "holds", TRUNCATED: "unknown"}.get(error, "violated") for name, error in errors.items()}


@dataclass
class _Verifier:
    """The C program that SPIN generates for a model, in a folder of its own."""

    folder: Path
    model: Path
    prelude: str
    generate: Sequence[str]
    build: Sequence[str]
    fair: bool
    timeout: float
    depth: int | None
    claims: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.folder.mkdir()
        (self.folder / "root.pml").write_text(f'{self.prelude}#include "{self.model.resolve()}"\n')
        output = self._run("spin", *self.generate, "-a", "root.pml")
        if not (self.folder / "pan.c").exists():
            raise SpinError(output)
        self.claims = re.findall(r"^ltl (\w+):", output, flags=re.MULTILINE)
        self._keep_channel_assertions()

    def _keep_channel_assertions(self) -> None:
        """-DNOREDUCE also turns off the checks of `xr` and `xs`, which we want without the reduction."""
        edits = {
            "pan.h": (r"(#ifdef NOREDUCE\s+#ifndef XUSAFE\s+)#define XUSAFE", r"\1"),
            "pan.m": (r"(!defined\(XUSAFE\)) && !defined\(NOREDUCE\)", r"\1"),
        }
        for name, (pattern, replacement) in edits.items():
            path = self.folder / name
            path.write_text(re.sub(pattern, replacement, path.read_text(encoding="latin-1")), encoding="latin-1")

    def first_error(self, name: str) -> str | None:
        if name not in (*SEARCHES, "never", *self.claims):
            raise SpinError(f"{self.model} has no property {name}")
        macros, options = SEARCHES.get(name, (("-DXUSAFE",), ("-a", "-E")))
        if name in self.claims and len(self.claims) > 1:
            options = (*options, "-N", name)
        if self.fair and name not in ("assertions", "deadlock"):
            options = (*options, "-f")
        program = self.folder / f"pan{''.join(macros)}"
        if not program.exists():
            self._run("gcc", *self.build, "-w", "-DVECTORSZ=4096", "-DMEMLIM=6000", *macros, "-o", program, "pan.c")
        if self.depth:
            output = self._run(program, "-n", f"-m{self.depth}", "-w12", *options)
            return read_error(output) or (TRUNCATED if TRUNCATED in output else None)
        for depth in DEPTHS:
            output = self._run(program, "-n", "-b", f"-m{depth}", "-w18", *options)
            if "depth limit reached" not in output:
                return read_error(output)
        raise SpinError(output)

    def _run(self, *command: str | Path) -> str:
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=self.timeout
        )
        if done.returncode != 0:
            raise SpinError(done.stdout + done.stderr)
        return done.stdout + done.stderr


def read_error(output: str) -> str | None:
    """pan counts its own limits as errors too, and those are no verdict."""
    if "errors: 0" in output and "Search not completed" not in output:
        return None
    kinds = "assertion violated|invalid end state|acceptance cycle|accept stutter|non-progress cycle|end state in claim"
    if found := re.search(rf"^pan:\d+: ((?:{kinds}|{BROKEN_RESERVATION}).*)", output, flags=re.MULTILINE):
        return found[1]
    raise SpinError(output)
