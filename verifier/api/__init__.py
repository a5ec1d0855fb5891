"""The checks, each from a loaded model to a report. Every check raises InputError for bad input."""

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
