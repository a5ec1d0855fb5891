"""Runs TLC in a JVM that lives on between models, since starting one takes ten times as long as a small search.

TLC is the class path in `TLC_CLASSPATH`, or else the one that the `tlc` on PATH uses. Its Java must be a JDK, to
compile TlcServer.java.
"""

from __future__ import annotations

import os
import re
import select
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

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


def ask(task: str, module: Path, words: Sequence[str]) -> str | None:
    """What a task of TlcServer.java prints. None if it takes too long."""
    return _server_of(os.getpid()).ask(task, module, words)


def private_home(folder: Path) -> str:
    """Java's option for a home whose settings keep TLC from looking for a server to send statistics to."""
    (folder / ".tlaplus").mkdir(exist_ok=True)
    (folder / ".tlaplus" / "esc.txt").write_text("NO_STATISTICS\n")
    return f"-Duser.home={folder}"


class _Server:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._runs = 0
        self._home = TemporaryDirectory()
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
            home = self._home.name
            folders = [private_home(Path(home)), f"-Duser.dir={home}", f"-Djava.io.tmpdir={home}"]
            self._process = subprocess.Popen(
                [programs / "java", *JVM_OPTIONS, *folders, "-cp", home, SERVER.stem, *class_path],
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
