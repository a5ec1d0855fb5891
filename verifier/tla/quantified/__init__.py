"""A specification with constants left open, as quantified SMT-LIB scripts. Nothing here calls a solver."""

from verifier.tla.quantified.encoding import COMPARABLE, OpenEncoding
from verifier.tla.quantified.queries import (
    Action,
    Batch,
    Meetings,
    Query,
    Reading,
    primed,
)

__all__ = [
    "COMPARABLE",
    "Action",
    "Batch",
    "Meetings",
    "OpenEncoding",
    "Query",
    "Reading",
    "primed",
]
