"""Fixtures for every test."""

import os
import shutil
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

import pytest

from benchmarks.peers.oracle import verdicts
from tests.clock import AMPLE, SkippingClock, stretch_allowances
from verifier.tla.interpreter.program import FRAME_LIMIT

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would every command that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    stretch_allowances()
    if not hasattr(config, "workerinput"):  # the workers of pytest-xdist inherit it, so machine code is built once
        cache = TemporaryDirectory(prefix="verify-cache-")
        config.add_cleanup(cache.cleanup)
        os.environ["XDG_CACHE_HOME"] = cache.name


@pytest.fixture(autouse=True)
def recursion_limit():
    """A command raises the limit to suit its own large stack. On the tests' stack, that depth would be a crash."""
    sys.setrecursionlimit(FRAME_LIMIT)


@pytest.fixture(autouse=True)
def no_limits_left_in_z3():
    """Z3 keeps a solver's limits for the whole process, so they would cut short the queries of later tests."""
    if z3 := sys.modules.get("z3"):
        z3.set_param(timeout=2**32 - 1, memory_high_watermark_mb=0)


@pytest.fixture
def clock(monkeypatch):
    return SkippingClock(monkeypatch.setattr)


@pytest.fixture
def awaited_vacuity(monkeypatch):
    """Not for every test, since on an infinite model the search for what is vacuous takes all the time that it gets."""
    monkeypatch.setattr("verifier.portfolio.verdict_race.VACUITY_SECONDS", AMPLE)


@pytest.fixture(scope="session")
def corpus():
    """The folder of other people's models with recorded verdicts, which is not part of the project."""
    if not CORPUS.is_dir():
        pytest.skip("needs ../shared/corpus")
    return CORPUS


@pytest.fixture
def write_tla(tmp_path):
    """Write a module around `body`, which starts on line 2, and a configuration if given. Returns the module's path."""

    def write(body, config=None, name="Model"):
        path = tmp_path / f"{name}.tla"
        path.write_text(f"---- MODULE {name} ----\n{dedent(body).strip()}\n====\n", encoding="utf-8")
        if config is not None:
            path.with_suffix(".cfg").write_text(dedent(config), encoding="utf-8")
        return path

    return write


@pytest.fixture
def write_pml(tmp_path):
    """Write Promela text, which starts on line 1. Returns the file's path."""

    def write(text, name="model.pml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{dedent(text).strip()}\n", encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def spin():
    """SPIN as an oracle: `spin(path)` gives its verdict on each property. See `benchmarks.peers.oracle.verdicts`."""
    if not (shutil.which("spin") and shutil.which("gcc")):
        pytest.skip("needs spin and gcc")
    return verdicts


@pytest.fixture(scope="session")
def tlc():
    if not shutil.which("tlc"):
        pytest.skip("needs tlc")
