"""Keeps the machine's speed out of the tests: limits are ample, and the time runs out only when a test says so."""

import pkgutil
import signal
import sys
import time
from importlib.machinery import PathFinder
from mmap import mmap
from pathlib import Path
from struct import calcsize

AMPLE = 1000  # seconds: a timeout that only a hang reaches, or `SkippingClock.run_out`
STRETCH = 30
LESS_STRETCH = {"diagnosis_seconds": 4}  # a model with infinitely many states always takes all of these

# After each of these the product or the campaign gives something up or changes course, although no timeout was given.
ALLOWANCES = {
    "campaign.engines": ["SECONDS"],
    "campaign.open": ["PROOF_SECONDS"],
    "campaign.fuzz": ["HANG_SECONDS"],
    "campaign.trials": ["CPU_SECONDS"],
    "verifier.checks.bmc": ["BMC_SECONDS"],
    "verifier.checks.certify": ["CERTIFYING_SECONDS"],
    "verifier.checks.decomposition": ["BLAMING_SECONDS"],
    "verifier.checks.refine": ["INDUCTION_SECONDS"],
    "verifier.cli.live_output": ["QUIET_SECONDS"],
    "verifier.engines.ic3.stating": ["STATING_SECONDS"],
    "verifier.export.encoding": ["WIDENING_SECONDS"],
    "verifier.parametric.confrontation": ["OVERDUE_SECONDS"],
    "verifier.parametric.fixed_size": ["HEAD_START_SECONDS", "CERTIFIED_HEAD_START_SECONDS"],
    "verifier.portfolio.confrontation": ["OVERDUE_SECONDS"],
    "verifier.portfolio.retracing": ["RETRACING_SECONDS"],
    "verifier.report.progress": ["FIRST_LINES_SECONDS"],
}
TUNINGS = ["EverySizeTuning", "InductionTuning", "WitnessTuning"]  # whose fields in seconds are allowances too

DEADLINE_READERS = [
    "verifier.cli.options",
    "verifier.core.limits",
    "verifier.core.stack",
    "verifier.portfolio.confrontation",
    "verifier.portfolio.confronted_race",
    "verifier.workers.supervision",
]


def stretched(kind):
    allowances = {name: each for name, each in kind._field_defaults.items() if name.endswith("_seconds")}
    return kind(**{name: each * LESS_STRETCH.get(name, STRETCH) for name, each in allowances.items()})


def stretch_allowances():
    """For the rest of this process. A tuning that a test gives is left as it is."""
    from verifier.core import limits

    def tuning_in(tunings, kind):
        return given_or_default([*tunings, stretched(kind)] if kind.__name__ in TUNINGS else tunings, kind)

    given_or_default, limits.tuning_in = limits.tuning_in, tuning_in
    for name in ALLOWANCES.keys() & sys.modules.keys():
        _stretch(sys.modules[name])
    sys.meta_path.insert(0, _StretchingFinder)


def _stretch(module):
    for name in ALLOWANCES[module.__name__]:
        setattr(module, name, getattr(module, name) * STRETCH)


class _StretchingFinder:
    """Waits for each module to be imported, since importing them all would slow every command and hide its imports."""

    @staticmethod
    def find_spec(name, path, target=None):
        if name not in ALLOWANCES:
            return None
        spec = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (execute(module), _stretch(module))
        return spec


def command(*words, setup=""):
    """`python -m verifier` with stretched allowances. The Python code `setup` runs first, and sees this module."""
    program = f"""
import runpy, sys
sys.path.append({str(Path(__file__).parents[1])!r})
from tests.clock import *
stretch_allowances()
{setup}
runpy.run_module("verifier", run_name="__main__")
"""
    return [sys.executable, "-c", program, *map(str, words)]


class SkippingClock:
    """Takes the place of the clock of deadlines. Make it before a timeout of AMPLE starts to count."""

    def __init__(self, replace=setattr):
        self._skipped = memoryview(mmap(-1, calcsize("d"))).cast("d")  # forked workers share it
        self._end = time.monotonic() + AMPLE
        for name in DEADLINE_READERS:
            replace(pkgutil.resolve_name(name), "monotonic", self._now)

    def _now(self):
        return time.monotonic() + self._skipped[0]

    def run_out(self):
        """Skips to the end of the timeout, and runs on from there."""
        self._skipped[0] = max(self._skipped[0], self._end - time.monotonic())

    def hang(self, *_, **__):
        self.run_out()
        time.sleep(2 * AMPLE)


def hang_in(function):
    """For a command's `setup`: the function of this dotted name never returns, and the time runs out inside it."""
    hang = SkippingClock().hang
    owner, _, name = function.rpartition(".")
    setattr(pkgutil.resolve_name(owner), name, hang)


def run_out_at(**least):
    """For a command's `setup`: the time runs out once each of these engines shows that many states, or that depth."""
    from verifier.cli import live_output

    def figure(status):
        return next((float(word.replace(",", "")) for word in status.split() if word[0].isdigit()), 0)

    def show(_, progress):
        for statuses in progress.waiting.values():
            if all(figure(statuses.get(engine, "")) >= each for engine, each in least.items()):
                clock.run_out()

    clock = SkippingClock()
    live_output.QUIET_SECONDS, live_output.ProgressDisplay.show = 0, show


def spin_past_the_cpu_limit(*_):
    """An endless loop, which brings forward the timer that is set to end it."""
    assert signal.getitimer(signal.ITIMER_PROF)[0]
    signal.setitimer(signal.ITIMER_PROF, 0.1)
    while True:
        pass


def run_clocks_at(speed):
    """For a command's `setup`: both clocks run so many times as fast, as if the machine were so many times as slow."""

    def scaled(read):
        start = read()
        return lambda: start + (read() - start) * speed

    for name in ("monotonic", "process_time"):
        real = getattr(time, name)
        fake = scaled(real)
        for module in [time, *(each for key, each in sys.modules.items() if key.startswith("verifier."))]:
            if getattr(module, name, None) is real:
                setattr(module, name, fake)
