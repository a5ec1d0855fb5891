"""Random expressions, each of which can be built as a term or evaluated in plain Python."""

import operator
from itertools import product

from hypothesis import strategies as st

from verifier.core.terms import Terms

RANGES = {"x": range(-2, 3), "y": range(4), "p": range(2), "q": range(2)}
POINTS = [dict(zip(RANGES, values, strict=True)) for values in product(*RANGES.values())]
MEANINGS = {
    "not_": operator.not_,
    "and_": lambda *args: all(args),
    "or_": lambda *args: any(args),
    "ite": lambda condition, a, b: a if condition else b,
    "div": lambda a, b: a // max(b, 1),
    "mod": lambda a, b: a % max(b, 1),
} | {name: getattr(operator, name) for name in ("eq", "ne", "le", "lt", "add", "sub", "mul", "neg")}


def _grow(integers, booleans):
    def apply(names, *args):
        return st.tuples(st.sampled_from(names.split()), *args)

    return (
        st.one_of(
            apply("add sub mul div mod", integers, integers), apply("ite", booleans, integers, integers), integers
        ),
        st.one_of(
            apply("eq ne le lt", integers, integers),
            apply("and_ or_ eq", booleans, booleans),
            apply("and_ or_ ite", booleans, booleans, booleans),
            apply("not_", booleans),
            booleans,
        ),
    )


integers, booleans = _grow(
    *_grow(*_grow(st.sampled_from(["x", "y", *range(-2, 4)]), st.sampled_from(["p", "q", True])))
)


def meaning(expression, point):
    if isinstance(expression, tuple):
        return int(MEANINGS[expression[0]](*(meaning(arg, point) for arg in expression[1:])))
    return int(point.get(expression, expression))


class Store:
    def __init__(self):
        terms = self.terms = Terms()
        self.variables = {name: terms.int_var(name, RANGES[name][0], RANGES[name][-1]) for name in "xy"}
        self.variables |= {name: terms.bool_var(name) for name in "pq"}

    def build(self, expression):
        if isinstance(expression, tuple):
            return getattr(self.terms, expression[0])(*map(self.build, expression[1:]))
        if isinstance(expression, str):
            return self.variables[expression]
        return self.terms.true if expression is True else self.terms.integer(expression)

    def assignment(self, point):
        return {self.variables[name]: value for name, value in point.items()}
