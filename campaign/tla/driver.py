"""Runs TLC in a JVM that lives on between models, since starting one takes ten times as long as a small search.

TLC is the class path in `TLC_CLASSPATH`, or else the one that the `tlc` on PATH uses. Its Java must be a JDK, to
compile TlcServer.java.
"""

from __future__ import annotations

import json
import os
import re
import select
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple

SERVER = Path(__file__).with_name("TlcServer.java")
SECONDS = 120
RUNS_PER_JVM = 300  # TLC leaves idle threads behind, which keep its classes loaded
QUICK_START = "-XX:TieredStopAtLevel=1"
JVM_OPTIONS = (
    "-XX:+UseSerialGC",
    QUICK_START,
    "-XX:-UsePerfData",
    "-XX:+DisableExplicitGC",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:MetaspaceSize=256m",
    "-Xms256m",
    "-Xmx1g",
    "-Xss16m",
    "-Dtlc2.tool.fp.FPSet.impl=tlc2.tool.fp.MemFPSet",
    "-Dtlc2.tool.queue.IStateQueue=MemStateQueue",
)
_MESSAGE = re.compile(r"@!@!@STARTMSG (\d+):(\d) @!@!@\n(.*?)@!@!@ENDMSG \1 ", re.DOTALL)
_VALUE = re.compile(r"^@!@!@VALUE (.*)", re.MULTILINE)
_ERROR_SEVERITIES = ("1", "2")


class Message(NamedTuple):
    code: int  # of tlc2.output.EC
    is_error: bool
    text: str


@dataclass(frozen=True)
class Run:
    messages: Sequence[Message]
    output: str  # as a person would see it

    def texts(self, code: int) -> list[str]:
        return [message.text for message in self.messages if message.code == code]


def check(module: Path, config: Path, options: Sequence[str] = ()) -> Run | None:
    """None if TLC takes too long."""
    own = ["-tool", "-workers", "1", "-noGenerateSpecTE", "-fp", "0", "-metadir", mkdtemp(dir=module.parent)]
    output = _server().ask("Check", module, ["-config", str(config.resolve()), *own, *options])
    if output is None:
        return None
    messages = [Message(int(code), kind in _ERROR_SEVERITIES, text) for code, kind, text in _MESSAGE.findall(output)]
    return Run(messages, re.sub(r"@!@!@.*\n", "", output))


def evaluate(module: Path, names: Sequence[str]) -> list[Any] | None:
    """The values of constant definitions, in the JSON of TlcServer.java. None if TLC takes too long."""
    output = _server().ask("Evaluate", module, names)
    return None if output is None else [json.loads(line) for line in _VALUE.findall(output)]


class _Server:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._runs = 0
        self._home = TemporaryDirectory()
        # This keeps TLC from looking for a server to send statistics to.
        Path(self._home.name, ".tlaplus").mkdir()
        Path(self._home.name, ".tlaplus", "esc.txt").write_text("NO_STATISTICS\n")
        programs, class_path = _installation()
        compiling = [programs / "javac", f"-J{QUICK_START}", "-cp", os.pathsep.join(class_path), "-d", self._home.name]
        subprocess.run([*compiling, SERVER], check=True)

    def ask(self, task: str, module: Path, words: Sequence[str]) -> str | None:
        process = self._started()
        assert process.stdin and process.stdout
        output = module.resolve().with_suffix(".out")
        print(task, output, module.resolve(), *words, sep="\t", file=process.stdin, flush=True)
        if not select.select([process.stdout], [], [], SECONDS)[0]:
            self._stop()
            return None
        answer = process.stdout.readline()
        printed = output.read_text(encoding="utf-8", errors="replace") if output.exists() else ""
        if answer != "\n":
            answer += process.stdout.read()
            self._stop()
            raise RuntimeError(f"{printed}{answer}TLC's JVM ended")
        return printed

    def _started(self) -> subprocess.Popen[str]:
        self._runs += 1
        if self._runs % RUNS_PER_JVM == 0:
            self._stop()
        if self._process is None:
            programs, class_path = _installation()
            folders = [f"-D{name}={self._home.name}" for name in ("user.home", "user.dir", "java.io.tmpdir")]
            self._process = subprocess.Popen(
                [programs / "java", *JVM_OPTIONS, *folders, "-cp", self._home.name, SERVER.stem, *class_path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
        return self._process

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None


def _server() -> _Server:
    return _server_of(os.getpid())


@cache
def _server_of(process: int) -> _Server:
    """A forked worker must not share its parent's JVM."""
    return _Server()


@cache
def _installation() -> tuple[Path, list[str]]:
    """The folder of Java's programs, and TLC's class path."""
    if class_path := os.environ.get("TLC_CLASSPATH"):
        return Path(shutil.which("java") or "java").parent, list(map(os.path.abspath, class_path.split(os.pathsep)))
    environment = {**os.environ, "JDK_JAVA_OPTIONS": "-XshowSettings:properties"}
    shown = subprocess.run(["tlc", "-help"], env=environment, capture_output=True, text=True).stderr
    settings = dict(re.findall(r"^ {4}(\S+) = (.*(?:\n {8}.*)*)", shown, re.MULTILINE))
    if "java.class.path" not in settings:
        raise RuntimeError("`tlc` does not show its class path; put it in TLC_CLASSPATH")
    entries = [os.path.abspath(line.strip()) for line in settings["java.class.path"].splitlines()]
    return Path(settings["java.home"], "bin"), entries
