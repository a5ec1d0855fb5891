"""Which finite instances of an open model are worth looking at."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, product

from verifier.core.results import Name
from verifier.tla import syntax as s
from verifier.tla.specification import Specification
from verifier.tla.syntax import Op
from verifier.tla.traversal import reachable

Sizes = dict[str, int]  # the value of each open integer, and the size of each open set
Values = Mapping[str, int | str]  # as Sizes, or as TLA+ text; a constant that is left out is as in the configuration
CONFIGURED: Values = {}

# Tuning
SMALL = 6
MOST_TRIED = 64
LARGEST = 2000  # no larger instance is loaded

_ON_INTEGERS = (Op.RANGE, Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MODULO, Op.LT, Op.LE, Op.GT, Op.GE)
_ON_SETS = (Op.SUBSET_EQ, Op.CUP, Op.CAP, Op.MINUS, Op.POWERSET, Op.PRODUCT, Op.FUNCTION_SET, Op.CARDINALITY)


def smallest_first(specification: Specification, is_set: Mapping[str, bool]) -> Iterator[Sizes]:
    """Small sizes, then those around the numbers in the ASSUMEs, which may demand more, and last a negative one."""
    stated = [size for size in _thresholds(specification.assumptions) if size > SMALL]
    small = list(range(SMALL + 1))
    rows = chain.from_iterable(
        sorted((row for row in product(small[: most + 1], repeat=len(is_set)) if max(row, default=0) == most), key=sum)
        for most in small
    )
    mixed = (row for row in product([*stated, 1, 2, -1], repeat=len(is_set)) if not set(row) <= {1, 2})
    for row in chain(islice(rows, MOST_TRIED), islice(mixed, MOST_TRIED)):
        if not any(size < 0 and is_a_set for size, is_a_set in zip(row, is_set.values(), strict=True)):
            yield dict(zip(is_set, row, strict=True))


def larger(specification: Specification, names: Sequence[Name], start: Sizes) -> Iterator[Sizes]:
    """Yields sizes where a fault may first show: near the numbers in the model and properties, and powers of two."""
    stated = _thresholds([*_formulas(specification), *map(specification.expression, names)])
    for size in dict.fromkeys([*(size for size in stated if size > SMALL), 8, 16, 32, 64]):
        yield from (start | {name: size} for name in start)
        yield dict.fromkeys(start, size)


def kinds_by_use(specification: Specification) -> dict[str, bool]:
    """Whether each open constant is used as a set or as an integer. One that is used as neither is left out."""
    kinds: dict[str | None, bool] = {}
    for expr in {part for formula in _formulas(specification) for part in reachable(formula)}:
        match expr:
            case s.Builtin(op=Op.IN | Op.NOT_IN, arguments=(member, within)):
                kinds.setdefault(open_name(within), True)
                if isinstance(within := _revealed(within), s.Builtin) and within.op in (Op.NAT, Op.INT):
                    kinds[open_name(member)] = False
            case s.Builtin() if expr.op in (*_ON_INTEGERS, *_ON_SETS):
                kinds |= dict.fromkeys(map(open_name, expr.arguments), expr.op in _ON_SETS)
            case s.Quantified():
                kinds |= {open_name(each.domain): True for each in expr.bindings if each.domain}
    return {name: kinds[name] for name in specification.parameters if name in kinds}


def _formulas(specification: Specification) -> list[s.Expr]:
    invariants = map(specification.expression, specification.invariants)
    return list(filter(None, [*specification.assumptions, specification.initial, specification.next, *invariants]))


def _thresholds(formulas: Sequence[s.Expr]) -> list[int]:
    values = (part.value for formula in formulas for part in reachable(formula) if isinstance(part, s.Literal))
    return sorted({value + more for value in values if type(value) is int and value < LARGEST for more in range(3)})


def _revealed(expr: s.Expr) -> s.Expr:
    while isinstance(expr, s.Call) and not expr.arguments and not expr.definition.is_recursive:
        expr = expr.definition.body
    return expr


def open_name(expr: s.Expr) -> str | None:
    expr = _revealed(expr)
    return expr.name if isinstance(expr, s.OpenConstant) else None
