"""Shared Boolean and integer terms, simplified as they are built.

Every integer term carries an interval that contains its value whenever each variable is within its own.
Constructors fold with those intervals, so whoever solves a term must assume the variables' ranges.
An enumerated value is an integer variable from 0, and the front end knows what the codes stand for.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from math import inf

Bound = int | float  # a float only for plus or minus infinity

# Tuning: larger conjunctions and disjunctions stay nested, which keeps them shared.
FLATTEN_LIMIT = 8


class Op(Enum):
    CONST = "const"
    VAR = "var"
    NOT = "not"
    AND = "and"  # two or more arguments
    OR = "or"
    ITE = "ite"  # Boolean or integer
    EQ = "="  # two Booleans or two integers
    LE = "<="
    ADD = "+"  # two arguments; a constant comes second
    MUL = "*"
    DIV = "div"  # rounds down; the divisor is at least 1
    MOD = "mod"  # never negative; the divisor is at least 1

    __hash__ = object.__hash__


CONST, VAR, NOT, AND, OR, ITE, EQ, LE, ADD, MUL, DIV, MOD = Op


class Term:
    """A node of the shared graph. Equal terms are one object, and `id` grows from arguments to users.

    A constant's value is `lo` (0 or 1 for a Boolean). `table` marks a constant, or a choice among constants.
    """

    __slots__ = ("args", "hi", "id", "is_bool", "lo", "name", "negation", "op", "table")

    def __init__(self, id: int, op: Op, args: tuple[Term, ...], is_bool: bool, lo: Bound, hi: Bound) -> None:
        self.id = id
        self.op = op
        self.args = args
        self.is_bool = is_bool
        self.lo = lo
        self.hi = hi
        self.name = ""
        self.negation: Term | None = None
        self.table = op is CONST

    @property
    def value(self) -> int:
        return int(self.lo)

    @property
    def is_bounded(self) -> bool:
        return self.lo != -inf and self.hi != inf

    def __repr__(self) -> str:
        if self.op is CONST:
            return str(bool(self.lo) if self.is_bool else self.lo)
        if self.op is VAR:
            return self.name
        shown = (f"#{arg.id}" if arg.args else repr(arg) for arg in self.args)
        return f"({self.op.value} {' '.join(shown)})"


def _by_id(term: Term) -> int:
    return term.id


def _times(a: Bound, b: Bound) -> Bound:
    return 0 if a == 0 or b == 0 else a * b


def _quotient(a: Bound, b: Bound) -> Bound:
    if a in (inf, -inf):
        return a
    return (-1 if a < 0 else 0) if b == inf else a // b


class Terms:
    """The store that builds terms. Terms of different stores never mix."""

    def __init__(self) -> None:
        self.size = 0
        self._shared: dict[tuple[object, ...], Term] = {}
        self._integers: dict[int, Term] = {}
        self._variables: dict[str, Term] = {}
        self._table_tests: dict[tuple[Op, Term, Term], Term] = {}
        self.false = self._new(CONST, (), True, 0, 0)
        self.true = self._new(CONST, (), True, 1, 1)
        self.false.negation, self.true.negation = self.true, self.false

    def _new(self, op: Op, args: tuple[Term, ...], is_bool: bool, lo: Bound, hi: Bound) -> Term:
        self.size += 1
        return Term(self.size, op, args, is_bool, lo, hi)

    def _node(self, op: Op, args: tuple[Term, ...], is_bool: bool = True, lo: Bound = 0, hi: Bound = 1) -> Term:
        if lo == hi:
            return self.integer(int(lo))
        key = (op, *args)
        term = self._shared.get(key)
        if term is None:
            self.size += 1
            term = self._shared[key] = Term(self.size, op, args, is_bool, lo, hi)
        return term

    # Leaves

    def boolean(self, value: bool) -> Term:
        return self.true if value else self.false

    def integer(self, value: int) -> Term:
        term = self._integers.get(value)
        if term is None:
            term = self._integers[value] = self._new(CONST, (), False, int(value), int(value))
        return term

    def constant_like(self, term: Term, value: int) -> Term:
        return self.boolean(bool(value)) if term.is_bool else self.integer(value)

    def _variable(self, name: str, is_bool: bool, lo: Bound, hi: Bound) -> Term:
        term = self._new(VAR, (), is_bool, lo, hi)
        while name in self._variables:
            name = f"{name}#{term.id}"
        term.name = name
        self._variables[name] = term
        return term

    def bool_var(self, name: str) -> Term:
        """A new variable. A name that is taken gets a suffix, so names are unique in a store."""
        return self._variable(name, True, 0, 1)

    def int_var(self, name: str, lo: Bound = -inf, hi: Bound = inf) -> Term:
        assert lo <= hi, "a solver assumes every range, so an empty one would prove anything"
        return self._variable(name, False, lo, hi)

    def var_like(self, term: Term, name: str) -> Term:
        return self._variable(name, term.is_bool, term.lo, term.hi)

    # Booleans

    def not_(self, a: Term) -> Term:
        negation = a.negation
        if negation is None:
            negation = a.negation = self._new(NOT, (a,), True, 0, 1)
            negation.negation = a
        return negation

    def and_(self, *args: Term) -> Term:
        return self._junction(AND, self.true, self.false, args)

    def or_(self, *args: Term) -> Term:
        return self._junction(OR, self.false, self.true, args)

    def all(self, args: Iterable[Term]) -> Term:
        return self._junction(AND, self.true, self.false, args)

    def any(self, args: Iterable[Term]) -> Term:
        return self._junction(OR, self.false, self.true, args)

    def _junction(self, op: Op, unit: Term, zero: Term, args: Iterable[Term]) -> Term:
        given = []
        for arg in args:
            if arg is zero:
                return zero
            if arg is not unit:
                given.append(arg)
        if len(given) < 2:
            return given[0] if given else unit
        parts: set[Term] = set()
        for arg in given:
            if arg.op is op and len(arg.args) <= FLATTEN_LIMIT:
                if arg.negation in given:
                    return zero
                parts.update(arg.args)
            else:
                parts.add(arg)
        pinned: set[Term] = set()
        for part in parts:
            if part.negation in parts:
                return zero
            if op is AND and part.op is EQ and part.args[1].op is CONST:
                if part.args[0] in pinned:  # equal to two different constants
                    return zero
                pinned.add(part.args[0])
        if len(parts) == 1:
            return parts.pop()
        return self._node(op, tuple(sorted(parts, key=_by_id)))

    def implies(self, a: Term, b: Term) -> Term:
        return self.or_(self.not_(a), b)

    def ite(self, condition: Term, a: Term, b: Term) -> Term:
        if condition.op is CONST:
            return a if condition.lo else b
        if condition.op is NOT:
            condition, a, b = condition.args[0], b, a
        if a.op is ITE and a.args[0] is condition:
            a = a.args[1]
        if b.op is ITE and b.args[0] is condition:
            b = b.args[2]
        if a is b:
            return a
        if not a.is_bool:
            term = self._node(ITE, (condition, a, b), False, min(a.lo, b.lo), max(a.hi, b.hi))
            term.table = a.table and b.table
            return term
        if a is self.true or a is condition:
            return self.or_(condition, b)
        if b is self.false or b is condition:
            return self.and_(condition, a)
        if a is self.false or a is condition.negation:
            return self.and_(self.not_(condition), b)
        if b is self.true or b is condition.negation:
            return self.or_(self.not_(condition), a)
        return self._node(ITE, (condition, a, b))

    def select(self, cases: Sequence[tuple[Term, Term]]) -> Term:
        """The value of the first case whose condition is true, or else of the last one.

        The result is a balanced tree, so that its depth stays small for thousands of cases.
        """
        if len(cases) <= FLATTEN_LIMIT:
            result = cases[-1][1]
            for condition, value in reversed(cases[:-1]):
                result = self.ite(condition, value, result)
            return result
        first, second = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        return self.ite(self.any(condition for condition, _ in first), self.select(first), self.select(second))

    # Comparisons

    def eq(self, a: Term, b: Term) -> Term:
        if a is b:
            return self.true
        if a.op is CONST or (b.op is not CONST and a.id > b.id):
            a, b = b, a
        if a.is_bool:
            return self._iff(a, b)
        if a.hi < b.lo or b.hi < a.lo:
            return self.false
        if b.op is CONST:
            if a.lo == a.hi:
                return self.true
            if a.op is ADD and a.args[1].op is CONST:
                return self.eq(a.args[0], self.integer(b.value - a.args[1].value))
            if a.table:
                return self._test_table(EQ, a, b)
        return self._node(EQ, (a, b))

    def _iff(self, a: Term, b: Term) -> Term:
        if b.op is CONST:
            return a if b.lo else self.not_(a)
        if a.op is NOT:
            return self.not_(self.eq(a.args[0], b))
        if b.op is NOT:
            return self.not_(self.eq(a, b.args[0]))
        return self._node(EQ, (a, b))

    def _test_table(self, op: Op, table: Term, constant: Term) -> Term:
        known, test = self._table_tests, self.eq if op is EQ else self.le
        stack = [table]
        while stack:
            condition, *arms = stack[-1].args
            if (op, stack[-1], constant) in known:
                stack.pop()
            elif waiting := [
                a for a in arms if a.args and a.lo <= constant.lo <= a.hi and (op, a, constant) not in known
            ]:
                stack += waiting
            else:
                known[op, stack.pop(), constant] = self.ite(condition, test(arms[0], constant), test(arms[1], constant))
        return known[op, table, constant]

    def ne(self, a: Term, b: Term) -> Term:
        return self.not_(self.eq(a, b))

    def le(self, a: Term, b: Term) -> Term:
        if a is b or a.hi <= b.lo:
            return self.true
        if a.lo > b.hi:
            return self.false
        if a.op is CONST:
            return self.not_(self.le(b, self.integer(a.value - 1)))
        if b.op is CONST:
            if a.op is ADD and a.args[1].op is CONST:
                return self.le(a.args[0], self.integer(b.value - a.args[1].value))
            if a.table:
                return self._test_table(LE, a, b)
            if b.lo == a.lo:
                return self.eq(a, b)
            if b.lo + 1 == a.hi:
                return self.ne(a, self.integer(b.value + 1))
        return self._node(LE, (a, b))

    def lt(self, a: Term, b: Term) -> Term:
        return self.not_(self.le(b, a))

    def within(self, a: Term, lo: Bound, hi: Bound) -> Term:
        return self.and_(
            self.true if lo == -inf else self.le(self.integer(int(lo)), a),
            self.true if hi == inf else self.le(a, self.integer(int(hi))),
        )

    # Arithmetic, on mathematical integers

    def add(self, a: Term, b: Term) -> Term:
        if a.op is CONST or (b.op is not CONST and a.id > b.id):
            a, b = b, a
        if b.op is CONST:
            if b.lo == 0:
                return a
            if a.op is ADD and a.args[1].op is CONST:
                return self.add(a.args[0], self.integer(a.args[1].value + b.value))
        return self._node(ADD, (a, b), False, a.lo + b.lo, a.hi + b.hi)

    def sum(self, args: Sequence[Term]) -> Term:
        if len(args) < 2:
            return args[0] if args else self.integer(0)
        return self.add(self.sum(args[: len(args) // 2]), self.sum(args[len(args) // 2 :]))

    def count(self, conditions: Iterable[Term]) -> Term:
        one, zero = self.integer(1), self.integer(0)
        return self.sum([self.ite(condition, one, zero) for condition in conditions])

    def neg(self, a: Term) -> Term:
        return self.mul(a, self.integer(-1))

    def sub(self, a: Term, b: Term) -> Term:
        return self.integer(0) if a is b else self.add(a, self.neg(b))

    def mul(self, a: Term, b: Term) -> Term:
        if a.op is CONST or (b.op is not CONST and a.id > b.id):
            a, b = b, a
        if b.op is CONST:
            if b.lo == 1:
                return a
            if a.op is MUL and a.args[1].op is CONST:
                return self.mul(a.args[0], self.integer(a.args[1].value * b.value))
        corners = [_times(x, y) for x in (a.lo, a.hi) for y in (b.lo, b.hi)]
        return self._node(MUL, (a, b), False, min(corners), max(corners))

    def _divisor(self, b: Term) -> tuple[Term, Bound]:
        """`b` where it is positive and 1 elsewhere, with its least value. Front ends report a divisor below 1."""
        if b.lo < 1:
            b = self.ite(self.le(b, self.integer(0)), self.integer(1), b)
        return b, max(b.lo, 1)

    def div(self, a: Term, b: Term) -> Term:
        b, least = self._divisor(b)
        if b.hi == 1:
            return a
        corners = [_quotient(x, y) for x in (a.lo, a.hi) for y in (least, b.hi)]
        return self._node(DIV, (a, b), False, min(corners), max(corners))

    def mod(self, a: Term, b: Term) -> Term:
        b, least = self._divisor(b)
        if a.lo >= 0 and a.hi < least:
            return a
        if a.op is CONST and b.op is CONST:
            return self.integer(a.value % b.value)
        return self._node(MOD, (a, b), False, 0, min(a.hi, b.hi - 1) if a.lo >= 0 else b.hi - 1)

    def rebuild(self, term: Term, args: Sequence[Term]) -> Term:
        """`term`'s operator on other arguments."""
        op = term.op
        if op is AND:
            return self.all(args)
        if op is OR:
            return self.any(args)
        if op is NOT:
            return self.not_(args[0])
        if op is ITE:
            return self.ite(*args)
        return _BINARY[op](self, *args)


_BINARY = {EQ: Terms.eq, LE: Terms.le, ADD: Terms.add, MUL: Terms.mul, DIV: Terms.div, MOD: Terms.mod}
