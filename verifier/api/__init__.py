"""The checks, from a loaded model to a report. Each raises InputError for bad input."""

from verifier.api.bounded import bmc
from verifier.api.bundled import bundled_models, defaults_for
from verifier.api.checking import check, states
from verifier.api.exporting import Format, export, formulas
from verifier.api.inductive import induct
from verifier.api.limits import Limits
from verifier.api.loading import load
from verifier.api.rechecking import recheck
from verifier.api.refinement import refine
from verifier.api.simulate import simulate
from verifier.api.sweeping import MAX_JOBS, sweep
from verifier.portfolio.lineup import EngineName
from verifier.solvers.choosing import SolverName
from verifier.solvers.scripts import Checker

__all__ = [
    "MAX_JOBS",
    "Checker",
    "EngineName",
    "Format",
    "Limits",
    "SolverName",
    "bmc",
    "bundled_models",
    "check",
    "defaults_for",
    "export",
    "formulas",
    "induct",
    "load",
    "recheck",
    "refine",
    "simulate",
    "states",
    "sweep",
]
