"""Numbers that can be read off a state: values of functions, their sums, counts of members, and truths as 0 or 1."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.parametric.inference.formulas import INTEGERS, NATURALS, Applied, Formula, Holds, Sort, Symbol, Variable
from verifier.parametric.inference.structures import Structures
from verifier.parametric.inference.wording import Wording
from verifier.tla.writing import Names

Numbers = NDArray[np.int64]


class Count(NamedTuple):
    """How many values of the variables make the formula true. With no variable, it is 0 or 1."""

    variables: tuple[Variable, ...]
    formula: Formula


class Total(NamedTuple):
    """The sum of a function of one argument, over all of that argument's sort."""

    term: Applied


Measure = Applied | Count | Total


def totals_of(symbols: Sequence[Symbol], finite: Sequence[Sort]) -> Iterator[Total]:
    """Numbers that name members, as a pointer's do, are not worth adding up."""
    for each in symbols:
        if each.sorts[1:] == (INTEGERS,) and each.sorts[0] in finite and each.values == NATURALS:
            yield Total(Applied(each, (Variable(each.sorts[0], -2),)))


def functions_of(symbols: Sequence[Symbol], variables: Sequence[Variable]) -> Iterator[Applied]:
    for symbol in (each for each in symbols if each.sorts[-1:] == (INTEGERS,)):
        for row in product(*([x for x in variables if x.sort == sort] for sort in symbol.sorts[:-1])):
            yield Applied(symbol, row)


def values_of(measure: Measure, structures: Structures, variables: Sequence[Variable]) -> Numbers:
    """For each value of the variables and each state."""
    if isinstance(measure, Count):
        truths = structures.truths(measure.formula, [*measure.variables, *variables])
        values = truths.sum(tuple(range(len(measure.variables))), np.int64)
    elif isinstance(measure, Total):
        values = values_of(measure.term, structures, [*measure.term.arguments, *variables]).sum(0)
    else:
        value = Variable(INTEGERS, -1)
        truths = structures.truths(Holds(measure.function, (*measure.arguments, value)), [value, *variables])
        values = np.array(structures.members(INTEGERS), np.int64)[truths.argmax(0)]
    return np.asarray(values, np.int64)


def text_of_measure(measure: Measure, names: Names, given: Mapping[Variable, str]) -> str:
    if isinstance(measure, Applied):
        return Wording(names, (), given).term(measure)
    if isinstance(measure, Total):
        function, members = measure.term
        wording = Wording(names, [Holds(function, members)], given).binding(members)
        whole = f"[{wording.bindings(members)} |-> {wording.term(measure.term)}]"
        return f"FoldFunction(+, 0, {function.term[0] if function.term[1:] == ('[', 0, ']') else whole})"
    wording = Wording(names, [measure.formula], given).binding(measure.variables)
    if not measure.variables:
        return f"IF {wording.whole(measure.formula)} THEN 1 ELSE 0"
    bound, domain = (
        ", ".join(map(wording.term, measure.variables)),
        " \\X ".join(x.sort.text for x in measure.variables),
    )
    bound = f"<<{bound}>>" if measure.variables[1:] else bound
    return f"Cardinality({{{bound} \\in {domain} : {wording.whole(measure.formula)}}})"
