"""A model's encoding, for other tools. What does the work is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from verifier.api.limits import NO_LIMITS, Limits
from verifier.api.reports import require_values
from verifier.core.errors import InputError
from verifier.core.model import Model
from verifier.portfolio.supervision import supervise
from verifier.portfolio.worker import Ended, Send, Worker
from verifier.solvers.solver import Undecided

if TYPE_CHECKING:
    from verifier.export.encoding import Encoding
    from verifier.export.formulas import Formulas


class Format(StrEnum):
    SMT2 = "smt2"
    VMT = "vmt"
    AIGER = "aiger"


@dataclass(frozen=True)
class Export:
    data: bytes
    properties: Sequence[str]  # in the file's order
    caveats: Sequence[str]  # the file's header has them too


def export(model: Model, format: str, properties: Sequence[str] = (), limits: Limits = NO_LIMITS) -> Export:
    """The model as a file, with `properties`, by default those of its own that are not temporal.

    Raises Undecided if the limits do not suffice to compile it.
    """
    from verifier.export.aiger import aiger
    from verifier.export.smtlib import smt2, vmt

    if format not in tuple(Format):
        raise InputError(f"there is no format {format}; choose one of {', '.join(Format)}")
    write = {Format.SMT2: smt2, Format.VMT: vmt, Format.AIGER: aiger}[Format(format)]
    encoding = _encode(model, properties, limits)
    return Export(write(encoding), list(encoding.relation.invariants), encoding.caveats)


def formulas(model: Model, properties: Sequence[str] = (), limits: Limits = NO_LIMITS) -> Formulas:
    """What `export` writes, as pySMT formulas in a new environment."""
    from verifier.export.formulas import formulas_of

    return formulas_of(_encode(model, properties, limits))


def _encode(model: Model, properties: Sequence[str], limits: Limits) -> Encoding:
    """The best that a worker finds within the limits."""
    from verifier.export.encoding import Encoding, encodings

    require_values(model, "export")
    budget = limits.budget()
    best: Encoding | None = None

    def serve(send: Send) -> None:
        for encoding in encodings(model, properties, budget):
            send(encoding)

    def receive(_: Worker, message: object) -> None:
        nonlocal best
        match message:
            case Encoding():
                best = message
            case Ended(Undecided() as problem):
                stops.append(problem)
            case Ended(Exception() as problem):
                raise problem

    stops: list[Undecided] = []
    if supervise([Worker(serve)], budget, 1, receive):
        raise KeyboardInterrupt
    if best is None:
        raise stops[0]
    return best
