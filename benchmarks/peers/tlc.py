"""Drives TLC, in a fresh process that is timed or in a JVM that lasts, and reads its messages."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from benchmarks.peers import jvm
from benchmarks.runner import Stopwatch, peer
from verifier.core.results import Verdict

_MESSAGE = re.compile(r"@!@!@STARTMSG (\d+):(\d) @!@!@\n(.*?)@!@!@ENDMSG \1 ", re.DOTALL)
_VALUE = re.compile(r"^@!@!@VALUE (.*)", re.MULTILINE)
_ERROR_SEVERITIES = ("1", "2")

# The codes of TLC's messages, from tlc2.output.EC.
INVARIANT_VIOLATED = (2107, 2110)
DEADLOCK = 2114
VIOLATED = (*INVARIANT_VIOLATED, 2108, 2112, DEADLOCK, 2116)
SEARCH_STARTED = 2189
INITIAL_STATES_LISTED = (2190, 2191)
_TRACE = (2121, 2264)
_SUCCESS = 2193
_COUNT = 2199
# It gives up on a formula's form, on the depth of its stack, or on a number past 32 bits.
_LIMITS = (2213, 2214, 2249, 1005, 2178)


class Message(NamedTuple):
    code: int
    is_error: bool
    text: str


class Run:
    def __init__(self, printed: str) -> None:
        found = _MESSAGE.findall(printed)
        self.messages = [Message(int(code), kind in _ERROR_SEVERITIES, text) for code, kind, text in found]
        self.output = re.sub(r"@!@!@.*\n", "", printed)  # as a person would see it

    def texts(self, *codes: int) -> list[str]:
        return [message.text for message in self.messages if message.code in codes]

    @property
    def verdict(self) -> Verdict:
        """By the first failure. Where a temporal formula is undefined, TLC may print only the trace."""
        for message in self.messages:
            if message.is_error and message.code not in _TRACE:
                return Verdict.VIOLATED if message.code in VIOLATED else Verdict.ERROR
        return Verdict.HOLDS if self.texts(_SUCCESS) else Verdict.ERROR

    @property
    def states(self) -> int:
        return int(self.texts(_COUNT)[-1].split()[3])

    @property
    def met_limit(self) -> bool:
        errors = (message for message in self.messages if message.is_error)
        return any(error.code in _LIMITS or "Overflow when computing" in error.text for error in errors)


def check_timed(watch: Stopwatch, module: Path, config: Path, options: Sequence[str] = ()) -> Run:
    """In a fresh process, so that its start-up counts."""
    java_options = f'JAVA_TOOL_OPTIONS={os.environ.get("JAVA_TOOL_OPTIONS", "")} "{jvm.private_home(watch.folder)}"'
    ending = watch.run("env", java_options, peer("tlc"), *_command_line(config, options, workers=2), str(module))
    return Run(ending.output + ending.errors)


def check(module: Path, config: Path, options: Sequence[str] = ()) -> Run | None:
    """In the lasting JVM. None if TLC takes too long."""
    options = ["-fp", "0", "-metadir", mkdtemp(dir=module.parent), *options]
    printed = jvm.ask("Check", module, _command_line(config, options, workers=1))
    return None if printed is None else Run(printed)


def evaluate(module: Path, names: Sequence[str]) -> list[Any] | None:
    """The values of constant definitions, in the JSON of TlcServer.java. None if TLC takes too long."""
    printed = jvm.ask("Evaluate", module, names)
    return None if printed is None else [json.loads(line) for line in _VALUE.findall(printed)]


def _command_line(config: Path, options: Sequence[str], workers: int) -> list[str]:
    return ["-config", str(config.resolve()), "-tool", "-workers", str(workers), "-noGenerateSpecTE", *options]
