"""The checks, each from a loaded model to a report. Every check raises InputError for bad input."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verifier.api.bundled import bundled_models, defaults_for
    from verifier.api.dispatch import check, induct, refine
    from verifier.api.loading import load
    from verifier.api.rechecking import recheck
    from verifier.api.replaying import replay
    from verifier.api.searching import bmc
    from verifier.api.stated import theorems
    from verifier.api.sweeps import MAX_JOBS, sweep
    from verifier.api.translating import translate
    from verifier.checks.check import states
    from verifier.checks.coverage import coverage
    from verifier.checks.simulate import simulate
    from verifier.core.limits import Limits
    from verifier.core.statistics import Statistics
    from verifier.core.trace_filter import TraceFilter
    from verifier.export.formats import Format, export, formulas
    from verifier.solvers.choosing import SolverName
    from verifier.solvers.scripts import Checker

__all__ = [
    "MAX_JOBS",
    "Checker",
    "Format",
    "Limits",
    "SolverName",
    "Statistics",
    "TraceFilter",
    "bmc",
    "bundled_models",
    "check",
    "coverage",
    "defaults_for",
    "export",
    "formulas",
    "induct",
    "load",
    "recheck",
    "refine",
    "replay",
    "simulate",
    "states",
    "sweep",
    "theorems",
    "translate",
]

# Each name is imported when it is first used, so that a command pays only for its own.
_HOMES = {
    "api.bundled": ("bundled_models", "defaults_for"),
    "api.dispatch": ("check", "induct", "refine"),
    "api.loading": ("load",),
    "api.rechecking": ("recheck",),
    "api.replaying": ("replay",),
    "api.searching": ("bmc",),
    "api.stated": ("theorems",),
    "api.sweeps": ("MAX_JOBS", "sweep"),
    "api.translating": ("translate",),
    "checks.check": ("states",),
    "checks.coverage": ("coverage",),
    "checks.simulate": ("simulate",),
    "core.limits": ("Limits",),
    "core.statistics": ("Statistics",),
    "core.trace_filter": ("TraceFilter",),
    "export.formats": ("Format", "export", "formulas"),
    "solvers.choosing": ("SolverName",),
    "solvers.scripts": ("Checker",),
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"verifier.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
