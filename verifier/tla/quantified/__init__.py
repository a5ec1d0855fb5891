"""A specification with constants left open, as quantified SMT-LIB scripts. Nothing here calls a solver."""

from verifier.tla.quantified.encoding import COMPARABLE, OpenEncoding
from verifier.tla.quantified.queries import (
    Action,
    Batch,
    Conjunct,
    Meetings,
    Query,
    Reading,
    conjuncts,
    primed,
    text_of,
)

__all__ = [
    "COMPARABLE",
    "Action",
    "Batch",
    "Conjunct",
    "Meetings",
    "OpenEncoding",
    "Query",
    "Reading",
    "conjuncts",
    "primed",
    "text_of",
]
