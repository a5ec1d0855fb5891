"""Linear equations that the samples suggest between counters, sizes and counts of members."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm

import numpy as np

from verifier.parametric.inference.formulas import Applied, Holds, Sort, Symbol, Variable
from verifier.parametric.inference.measures import Count, Measure, functions_of, text_of_measure, totals_of, values_of
from verifier.parametric.inference.structures import Structures
from verifier.tla.writing import Names

MOST_MEASURES, MOST_SUMMANDS, LARGEST_FACTOR = 40, 6, 4


def equations(
    symbols: Sequence[Symbol],
    sizes: Sequence[Symbol],
    finite: Sequence[Sort],
    samples: Sequence[Structures],
    names: Names,
) -> Iterator[Symbol]:
    """Each says what one measure is in terms of those before it."""
    numbers: list[Measure] = [*totals_of(symbols, finite), *functions_of(symbols, ())]
    unary = (each for each in symbols if len(each.sorts) == 1 and each.sorts[0] in finite and not each.term)
    counts = [Count((member := Variable(each.sorts[0], 0),), Holds(each, (member,))) for each in unary]
    measures = [*counts, *numbers][-MOST_MEASURES:]
    if not numbers and len(counts) < 2:
        return
    rows = np.concatenate(
        [np.stack([np.ones(x.count, np.int64), *(values_of(m, x, ()) for m in measures)], 1) for x in samples]
    )
    for factors in _dependencies((rows.T @ rows).tolist()):
        used = [(factor, each) for factor, each in zip(factors[1:], measures, strict=True) if factor]
        is_small = 1 < len(used) <= MOST_SUMMANDS and max(abs(x) for x, _ in used) <= LARGEST_FACTOR
        if is_small and not _is_trivial([each for _, each in used], sizes) and not _is_a_comparison(used, factors[0]):
            summands = [*((factor, text_of_measure(each, names, {})) for factor, each in used), (factors[0], "")]
            yield Symbol((" = ".join(_sum([(sign * x, text) for x, text in summands]) for sign in (1, -1)),))


def _is_trivial(measures: Sequence[Measure], sizes: Sequence[Symbol]) -> bool:
    """Whether it is only about sizes, and how many members hold each value in one place, which add up in any state."""
    others = (each for each in measures if not (isinstance(each, Applied) and each.function in sizes))
    places = {
        x.formula.symbol.alternative if isinstance(x, Count) and isinstance(x.formula, Holds) else () for x in others
    }
    return len(places) < 2 and all(places)


def _is_a_comparison(summands: Sequence[tuple[int, Measure]], constant: int) -> bool:
    """Whether the atoms can say it already."""
    are_plain = all(isinstance(each, Applied) for _, each in summands)
    return are_plain and sorted(factor for factor, _ in summands) == [-1, 1] and abs(constant) < 2


def _dependencies(matrix: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Whole factors that make the columns add up to nothing, for each column that the earlier ones give."""
    basis: list[tuple[int, list[Fraction], list[Fraction]]] = []
    for place, own in enumerate(matrix):
        column, factors = list(map(Fraction, own)), [Fraction(at == place) for at in range(len(matrix))]
        for pivot, other, its in basis:
            if share := column[pivot] / other[pivot]:
                column = [x - share * y for x, y in zip(column, other, strict=True)]
                factors = [x - share * y for x, y in zip(factors, its, strict=True)]
        if any(column):
            basis.append((next(at for at, each in enumerate(column) if each), column, factors))
        else:
            scale = lcm(*(each.denominator for each in factors))
            yield [int(each * scale) for each in factors]


def _sum(summands: Sequence[tuple[int, str]]) -> str:
    texts = [f"{x} * {text}" if text and x > 1 else text or str(x) for x, text in summands if x > 0]
    return " + ".join(texts) or "0"
