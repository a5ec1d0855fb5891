"""Exports a model's encoding for other tools. The modules that do the work are imported only when needed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar

from verifier.checks.reports import listed, require_values
from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.model import Model
from verifier.core.records import dataclass
from verifier.workers.solo import run_solo

if TYPE_CHECKING:
    from verifier.export.encoding import Encoding
    from verifier.export.formulas import Formulas


_Form = TypeVar("_Form")


class Format(StrEnum):
    SMT2 = "smt2"
    VMT = "vmt"
    AIGER = "aiger"
    DOT = "dot"


@dataclass(frozen=True)
class Export:
    data: bytes
    properties: Sequence[str]  # in the file's order
    caveats: Sequence[str]  # the file's header has them too


def export(model: Model, format: str, properties: Sequence[str] = (), limits: Limits = NO_LIMITS) -> Export:
    """The model as a file, with `properties`, by default those of its own that are not temporal.

    The format `dot` is the graph of its states, which has no properties. Raises Undecided if the limits do not suffice.
    """
    if format not in tuple(Format):
        raise InputError(f"there is no format {format}; choose one of {', '.join(Format)}")
    if format == Format.DOT:
        return _graph(model, properties, limits)
    from verifier.export.aiger import aiger
    from verifier.export.smtlib import smt2, vmt

    write = {Format.SMT2: smt2, Format.VMT: vmt, Format.AIGER: aiger}[Format(format)]
    return _encode(
        model, listed(properties), limits, lambda it: Export(write(it), list(it.relation.invariants), it.caveats)
    )


def formulas(model: Model, properties: Sequence[str] = (), limits: Limits = NO_LIMITS) -> Formulas:
    """What `export` writes, as pySMT formulas in a new environment."""
    from verifier.export.formulas import formulas_of

    return formulas_of(_encode(model, listed(properties), limits, lambda encoding: encoding))


def _graph(model: Model, properties: Sequence[str], limits: Limits) -> Export:
    from verifier.export.dot import dot

    if properties:
        raise InputError("a state graph has no properties; leave out -p")
    require_values(model, "export")
    data, caveats = run_solo("export", [lambda own: [dot(model, own)]], limits.budget()).last
    return Export(data, (), caveats)


def _encode(model: Model, properties: Sequence[str], limits: Limits, finish: Callable[[Encoding], _Form]) -> _Form:
    """Applies `finish` to the best encoding that a worker can find and finish within the limits."""
    from verifier.export.encoding import encodings

    require_values(model, "export")
    budget = limits.budget()
    budget.seconds_left()
    return run_solo("export", [lambda own: map(finish, encodings(model, properties, own))], budget).last
