"""Terms evaluated on columns of values, and states packed into machine words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.core.errors import Unsupported
from verifier.core.terms import ADD, AND, CONST, DIV, EQ, ITE, LE, MOD, MUL, NOT, OR, Op, Term
from verifier.core.walk import postorder
from verifier.solvers.bits.bitblast import width

Column = NDArray[Any]  # one value for each state, or a single one for all
Columns = dict[Term, Column]
Rows = NDArray[np.uint64]  # a row of words for each state

_OPERATIONS: dict[Op, Callable[..., Any]] = {
    NOT: np.logical_not,
    AND: lambda *args: reduce(np.logical_and, args),
    OR: lambda *args: reduce(np.logical_or, args),
    ITE: np.where,
    EQ: np.equal,
    LE: np.less_equal,
}
_ARITHMETIC = {ADD: np.add, MUL: np.multiply, DIV: np.floor_divide, MOD: np.mod}


def _type_for(*terms: Term) -> type[np.generic]:
    if terms[0].is_bool:
        return np.bool_
    size = max(max(-term.lo, term.hi) for term in terms)
    for kind in (np.int8, np.int16, np.int32, np.int64):
        if size <= np.iinfo(kind).max:
            return kind
    raise Unsupported("an integer may not fit in 64 bits")


class Program:
    """Computes some terms from the columns of their variables."""

    def __init__(self, roots: Sequence[Term]) -> None:
        self._roots = roots
        order = postorder(roots)
        self.variables = [term for term in order if not term.args and term.op is not CONST]
        self._constants = {term: np.asarray(term.value, _type_for(term)) for term in order if term.op is CONST}
        self._steps = [
            (term, _type_for(term, *term.args) if term.op in _ARITHMETIC else None) for term in order if term.args
        ]

    def __call__(self, known: Columns) -> list[Column]:
        """The columns of the roots. Columns in `known` are reused, and new ones are added to it."""
        known.update(self._constants)
        for term, kind in self._steps:
            if term not in known:
                args = [known[arg] for arg in term.args]
                known[term] = _ARITHMETIC[term.op](*args, dtype=kind) if kind else _OPERATIONS[term.op](*args)
        return [known[root] for root in self._roots]


def every_value(variable: Term) -> Column:
    return np.arange(int(variable.lo), int(variable.hi) + 1).astype(_type_for(variable))


class Packing:
    def __init__(self, variables: Sequence[Term]) -> None:
        self._places: dict[Term, tuple[int, int]] = {}
        word = used = 0
        for variable in variables:
            _type_for(variable)
            if used + width(variable) > 63:
                word, used = word + 1, 0
            self._places[variable] = word, used
            used += width(variable)
        self.words = word + 1

    def column(self, rows: Rows, variable: Term) -> Column:
        word, shift = self._places[variable]
        code = (rows[:, word] >> np.uint64(shift)) & np.uint64((1 << width(variable)) - 1)
        return (code.view(np.int64) + int(variable.lo) if variable.lo else code).astype(_type_for(variable))

    def store(self, rows: Rows, variable: Term, values: Column) -> None:
        word, shift = self._places[variable]
        code = (values.astype(np.int64) - int(variable.lo)).astype(np.uint64)
        kept = rows[:, word] & ~np.uint64((1 << width(variable)) - 1 << shift)
        rows[:, word] = kept | (code << np.uint64(shift))
