"""From a Promela file to a `Program`: preprocess, parse and resolve, then build each process's graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import MappingProxyType

from verifier.core.errors import InputError, Unsupported
from verifier.core.properties import Formula
from verifier.core.source import Location, Source
from verifier.promela.calls import with_callers
from verifier.promela.frontend.checks import check_channels, check_pc_values, check_remote_labels, check_runs
from verifier.promela.frontend.flow import GraphBuilder
from verifier.promela.frontend.invariants import InvariantParser
from verifier.promela.frontend.macros import Expander, Macro
from verifier.promela.frontend.numbering import Numbering
from verifier.promela.frontend.preprocessor import Preprocessor
from verifier.promela.frontend.scopes import Model
from verifier.promela.frontend.tokens import Cursor, Limits, tokenize
from verifier.promela.frontend.traces import read_trace
from verifier.promela.frontend.units import UnitParser, refuse_unsupported
from verifier.promela.program import Expr, Program

__all__ = ["load_program"]


def load_program(
    path: Path,
    *,
    defines: Mapping[str, str] = MappingProxyType({}),
    include: Sequence[Path] = (),
    claim: Path | None = None,
) -> Program:
    """`defines` win over the model's own `#define`s. `claim` is a file with a never claim, as for `spin -N`."""
    model = Model(Limits())
    preprocessor = Preprocessor(defines, include, model.limits)
    with _reading(path):
        tokens = preprocessor.read(path)
        sources = preprocessor.sources
        if claim:
            claim_tokens = preprocessor.read(claim)
            if not any(token.text in ("never", "ltl", "trace", "notrace") for token in claim_tokens):
                raise InputError(f"{claim} has no never claim")
            tokens += claim_tokens
        preprocessor.check_defines_are_mentioned()
        top = Location(sources[path.resolve()], 1)
        units = UnitParser(Cursor(tokens, top), model)
        units.read()
        for process, body in units.bodies.items():
            observed = {reference.label for reference in model.remote_labels if reference.process is process}
            if process not in units.claims.values():
                model.numbering_doubts += Numbering(body).doubts
            GraphBuilder(process, body, model.has_rendezvous).build(observed)
        proctypes = tuple(process for process in units.bodies if process not in units.claims.values())
        trace = read_trace(*units.trace, model, proctypes) if units.trace else None
        check_runs(model)
        check_pc_values(model)
        check_channels(model)
        check_remote_labels(model.remote_labels, units.bodies)
    if not units.initial_processes:
        raise InputError("no process ever runs: the model needs an `init` or an `active proctype`", top)
    return Program(
        name=path.name,
        sources=tuple(sources.values()),
        parameters=dict(defines),
        mtypes=model.mtypes,
        globals=tuple(model.globals.variables),
        setup=tuple(model.globals.setup),
        proctypes=proctypes,
        initial_processes=tuple(units.initial_processes),
        ltl=units.ltl,
        claims=units.claims,
        trace=trace,
        has_priorities=model.priority is not None,
        has_rendezvous=model.has_rendezvous,
        notes=tuple(dict.fromkeys(model.notes)),
        formula=partial(_read_formula, units, preprocessor.macros),
    )


def _read_formula(units: UnitParser, macros: Mapping[str, Macro], text: str) -> Formula[Expr]:
    source = Source(Path("formula"), text)
    model = replace(units.model, limits=Limits(), remote_labels=[], pc_values=[], messages=[], notes=[])
    with _reading(source.path):
        cursor = Cursor(Expander(macros, model.limits).expand(tokenize(source)), Location(source, 1))
        refuse_unsupported(cursor.tokens)
        formula = InvariantParser(cursor, model, model.globals).formula()
    cursor.expect("")
    check_pc_values(model)
    check_channels(model)
    check_remote_labels(model.remote_labels, units.bodies)
    return formula


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise with_callers(error) from None
    except RecursionError:  # the stated limits fit the stack that the API gives us, but not every caller's
        raise Unsupported(f"{path.name} is nested too deeply") from None
