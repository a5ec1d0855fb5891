"""Drives SPIN: generates a model's verifier, builds it, runs its searches and reads their errors."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.runner import Stopwatch

UNOPTIMISED = ("-o1", "-o2", "-o3")  # SPIN then keeps every statement and variable as it is written
INDEX_ERROR = "invalid array index"
BROKEN_RESERVATION = r"error, partial order reduction invalid|x[rs] chans cannot|x\[rs\] claim"
BROKEN_TRACE = "event_trace error"
TRUNCATED = "max search depth too small"
SAFETY = ("assertions", "deadlock")
# The options of gcc and of pan for each property that is not a claim. -E ignores end states, -A assertions,
# and -DXUSAFE `xr` and `xs`.
SEARCHES = {
    "assertions": (("-DNOCLAIM", "-DXUSAFE"), ("-E",)),
    "deadlock": (("-DNOCLAIM", "-DXUSAFE"), ("-A",)),
    "acceptance": (("-DNOCLAIM", "-DXUSAFE"), ("-a", "-A", "-E")),
    "xr-xs": (("-DNOCLAIM",), ("-A", "-E")),
    **dict.fromkeys(("trace", "notrace"), (("-DNOCLAIM", "-DXUSAFE"), ("-A", "-E"))),
    "progress": (("-DNP", "-DNOCLAIM", "-DXUSAFE"), ("-l", "-A", "-E")),
}


class SpinError(Exception):
    """SPIN gave no verdict."""


class Rejected(SpinError):
    """SPIN generates no verifier for the model."""


@dataclass
class Pan:
    """The verifier that SPIN generates for a model. It is built once for each set of macros."""

    folder: Path
    model: Path
    spin_options: Sequence[str] = ()
    gcc_options: Sequence[str] = ()
    claim_macros: Sequence[str] = ()
    hash_bits: int = 24  # pan's default
    depths: Sequence[int] = (100_000, 30_000_000)  # pan allocates its whole stack at once, so a small one comes first
    cut_at: int | None = None  # a depth at which the search turns back, instead of starting again with a larger one
    fair: bool = False
    watch: Stopwatch | None = None  # in the same folder, if the job is timed
    timeout: float = 60  # for each command, if it is not
    formulas: dict[str, str] = field(init=False)  # each ltl block, as SPIN prints it
    _programs: set[Path] = field(init=False)

    def __post_init__(self) -> None:
        self.generate()

    def generate(self, prelude: str = "") -> None:
        (self.folder / "root.pml").write_text(f'{prelude}#include "{self.model.resolve()}"\n')
        output = self._execute("spin", *self.spin_options, "-a", "root.pml", failure=Rejected)
        if not (self.folder / "pan.c").exists():
            raise Rejected(output)
        self.formulas = dict(re.findall(r"^ltl (\w+): (.*)", output, flags=re.MULTILINE))
        self._programs = set()

    def first_errors(self, names: Sequence[str], *, assertions_fail: bool) -> dict[str, str | None]:
        """Each property has a search of its own. This may leave the verifier without the model's assertions."""
        errors = {name: self.first_error(name) for name in names if name in SEARCHES}
        claims = [name for name in names if name not in SEARCHES]
        if claims and assertions_fail:  # A claim fails through an assert too, so -A cannot hide the model's own.
            self.generate("#define assert(x) skip\n")
        return errors | {name: self.first_error(name) for name in claims}

    def first_error(self, name: str) -> str | None:
        if name not in (*SEARCHES, "never", *self.formulas):
            raise SpinError(f"{self.model} has no property {name}")
        macros, options = SEARCHES.get(name, (self.claim_macros, ("-a", "-E")))
        if name in self.formulas and len(self.formulas) > 1:
            options = (*options, "-N", name)
        if self.fair and name not in SAFETY:
            options = (*options, "-f")
        return self.search(macros, *options)

    def search(self, macros: Sequence[str], *options: str) -> str | None:
        """The first error, or TRUNCATED if the search was cut and found none."""
        if self.cut_at:
            output = self.run(macros, "-n", f"-m{self.cut_at}", f"-w{self.hash_bits}", *options)
            return _read_error(output) or (TRUNCATED if TRUNCATED in output else None)
        for depth in self.depths:
            output = self.run(macros, "-n", "-b", f"-m{depth}", f"-w{self.hash_bits}", *options)
            if "depth limit reached" not in output:
                return _read_error(output)
            if self.watch:  # A user who knows the model would have asked for enough at once.
                self.watch.costs.pop()
        raise SpinError(f"{self.model} needs more than {self.depths[-1]} steps of stack:\n{output}")

    def run(self, macros: Sequence[str], *options: str) -> str:
        program = self.folder / f"pan{''.join(macros)}"
        if program not in self._programs:
            fairness = ["-DNFAIR=8"] if self.fair else []
            self._execute("gcc", *self.gcc_options, "-w", *fairness, *macros, "-o", program.name, "pan.c")
            self._programs.add(program)
        return self._execute(str(program), *options)

    def _execute(self, *command: str, failure: type[SpinError] = SpinError) -> str:
        if self.watch:
            ending = self.watch.run(*command)
            code, output = ending.code, ending.output + ending.errors
        else:
            done = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=self.timeout)
            code, output = done.returncode, (done.stdout + done.stderr).decode(errors="replace")
        if code != 0:
            raise failure(output)
        return output


def define_options(defines: Mapping[str, object]) -> list[str]:
    """For SPIN, the file's own #define wins over these."""
    return [f"-D{name}={value}" for name, value in defines.items()]


def verdict(error: str | None) -> str:
    return {None: "holds", TRUNCATED: "unknown"}.get(error, "violated")


def _read_error(output: str) -> str | None:
    """pan counts its own limits as errors too, and those are no verdict."""
    if "errors: 0" in output and "Search not completed" not in output:
        return None
    kinds = "assertion violated|invalid end state|acceptance cycle|accept stutter|non-progress cycle|end state in claim"
    if found := re.search(
        rf"^pan:\d+: ((?:{kinds}|{BROKEN_RESERVATION}|{BROKEN_TRACE}).*)", output, flags=re.MULTILINE
    ):
        return found[1]
    raise SpinError(output)
