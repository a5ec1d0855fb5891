"""Bounded terms as Boolean functions, over any implementation of gates.

An integer is a base and the bits of its distance from that base, so a variable in lo..hi takes the fewest bits,
and adding a constant takes no gate. Arithmetic is modulo a width that the term's interval shows to be enough.
So the functions are right only where every variable is in its range, which the caller must assume.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Generic, NamedTuple, Protocol, TypeVar

from verifier.core.errors import Unsupported
from verifier.core.terms import ADD, AND, CONST, DIV, EQ, ITE, MUL, NOT, OR, VAR, Term
from verifier.core.walk import postorder

B = TypeVar("B")


class Gates(Protocol[B]):
    """Boolean functions. The translation counts on the gates to fold constants."""

    @property
    def true(self) -> B: ...

    @property
    def false(self) -> B: ...

    def not_(self, a: B) -> B: ...

    def and_(self, a: B, b: B) -> B: ...

    def or_(self, a: B, b: B) -> B: ...

    def xor(self, a: B, b: B) -> B: ...

    def ite(self, condition: B, a: B, b: B) -> B: ...


class Word(NamedTuple, Generic[B]):
    base: int
    bits: Sequence[B]  # the lowest first


def width(variable: Term) -> int:
    """How many bits the variable takes. Raises Unsupported if it has no bound."""
    if not variable.is_bounded:
        raise Unsupported(f"{variable.name} is an integer with no bound, which has no encoding in bits")
    return int(variable.hi - variable.lo).bit_length()


def decode(variable: Term, bits: Sequence[bool]) -> int:
    return int(variable.lo) + sum(bit << place for place, bit in enumerate(bits))


class Blaster(Generic[B]):
    """Translates terms, and remembers its work. `bits_of` is asked once for each variable's `width` bits."""

    def __init__(self, gates: Gates[B], bits_of: Callable[[Term], Sequence[B]]) -> None:
        self._gates = gates
        self._bits_of = bits_of
        self._words: dict[Term, Word[B]] = {}  # a Boolean is one bit from 0

    def bit(self, term: Term) -> B:
        return self._word(term).bits[0]

    def stored(self, term: Term, variable: Term) -> Sequence[B]:
        """The variable's bits when it has the term's value. The bits mean nothing if that value is out of range."""
        return self._rebased(self._word(term), int(variable.lo), width(variable))

    def define(self, variable: Term, term: Term) -> None:
        """Makes a variable that was not met so far stand for the term."""
        self._words[variable] = Word(int(variable.lo), self.stored(term, variable))

    def in_range(self, variable: Term) -> B:
        bits = self._word(variable).bits
        return self._at_most(bits, self._constant(int(variable.hi - variable.lo), len(bits)))

    def _word(self, root: Term) -> Word[B]:
        words = self._words
        if root not in words:
            for term in postorder([root], words):
                if term.op is VAR:
                    width(term)
                    words[term] = Word(int(term.lo), self._bits_of(term))
                else:
                    words[term] = Word(0, (self._boolean(term),)) if term.is_bool else self._integer(term)
        return words[root]

    def _boolean(self, term: Term) -> B:
        gates, words, op = self._gates, self._words, term.op
        if op is CONST:
            return gates.true if term.lo else gates.false
        if term.args[0].is_bool:
            args = [words[arg].bits[0] for arg in term.args]
            if op is AND or op is OR:
                return reduce(gates.and_ if op is AND else gates.or_, args)
            if op is ITE:
                return gates.ite(*args)
            return gates.not_(args[0] if op is NOT else gates.xor(*args))
        _, a, b = self._aligned(*term.args)
        if op is EQ:
            return gates.not_(reduce(gates.or_, map(gates.xor, reversed(a), reversed(b)), gates.false))
        return self._at_most(a, b)

    def _integer(self, term: Term) -> Word[B]:
        op = term.op
        if op is CONST:
            return Word(term.value, ())
        if op is ITE:
            base, yes, no = self._aligned(*term.args[1:])
            condition, ite = self._words[term.args[0]].bits[0], self._gates.ite
            return Word(base, [ite(condition, x, y) for x, y in zip(yes, no, strict=True)])
        a, b = (self._words[arg] for arg in term.args)
        if op is ADD:
            base = a.base + b.base
            size = _span(term, base)
            return Word(base, self._add(self._sized(a.bits, size), self._sized(b.bits, size)) if b.bits else a.bits)
        if op is MUL:
            return self._product(term, a, b) if b.bits else self._scaled(term, a, b.base)
        return self._division(term, a, b) if b.bits else self._division_by_constant(term, a, max(b.base, 1))

    def _aligned(self, a: Term, b: Term) -> tuple[int, Sequence[B], Sequence[B]]:
        x, y = self._words[a], self._words[b]
        # Tuning: choices among constants start from 0, so that nested ones need no adder.
        base = min(x.base, y.base) if x.bits or y.bits else min(x.base, y.base, 0)
        size = max(_span(a, base), _span(b, base))
        return base, self._rebased(x, base, size), self._rebased(y, base, size)

    def _scaled(self, term: Term, a: Word[B], factor: int) -> Word[B]:
        if factor < 0:
            a = Word(1 - a.base - (1 << len(a.bits)), [self._gates.not_(bit) for bit in a.bits])
        base = a.base * abs(factor)
        size = _span(term, base)
        return Word(base, self._multiply(self._sized(a.bits, size), self._constant(abs(factor), size)))

    def _product(self, term: Term, a: Word[B], b: Word[B]) -> Word[B]:
        base = int(term.lo)
        size = _span(term, base)
        product = self._multiply(self._rebased(a, 0, size), self._rebased(b, 0, size))
        return Word(base, self._rebased(Word(0, product), base, size))

    def _division_by_constant(self, term: Term, a: Word[B], divisor: int) -> Word[B]:
        least = a.base // divisor
        bits = self._rebased(a, least * divisor, _span(term.args[0], least * divisor))
        if divisor.bit_count() == 1:
            shift = divisor.bit_length() - 1
            quotient, remainder = bits[shift:], bits[:shift]
        else:
            quotient, remainder = self._divide(bits, self._constant(divisor, divisor.bit_length()))
        return Word(least, quotient) if term.op is DIV else Word(0, remainder)

    def _division(self, term: Term, a: Word[B], b: Word[B]) -> Word[B]:
        """Divides in two's complement, since for a negative a, a div b = ~(~a div b) and a mod b = b + ~(~a mod b)."""
        gates, dividend = self._gates, term.args[0]
        size = int(max(-dividend.lo, dividend.hi)).bit_length()
        *bits, sign = self._rebased(a, 0, size + 1)
        divisor = self._rebased(b, 0, _span(term.args[1], 0))
        quotient, remainder = self._divide([gates.xor(bit, sign) for bit in bits], divisor)
        if term.op is DIV:
            signed, base = [*(gates.xor(bit, sign) for bit in quotient), sign], int(term.lo)
            return Word(base, self._rebased(Word(0, signed), base, size + 1))
        flipped = [gates.xor(bit, sign) for bit in remainder]
        return Word(0, self._add(flipped, [gates.and_(bit, sign) for bit in divisor]))

    # Unsigned numbers, modulo their width

    def _constant(self, value: int, size: int) -> list[B]:
        true, false = self._gates.true, self._gates.false
        return [true if value >> place & 1 else false for place in range(size)]

    def _sized(self, bits: Sequence[B], size: int) -> Sequence[B]:
        return bits if len(bits) == size else [*bits[:size], *[self._gates.false] * (size - len(bits))]

    def _rebased(self, word: Word[B], base: int, size: int) -> Sequence[B]:
        if word.base == base:
            return self._sized(word.bits, size)
        shift = self._constant(word.base - base, size)
        return self._add(self._sized(word.bits, size), shift) if word.bits else shift

    def _add(self, a: Sequence[B], b: Sequence[B]) -> list[B]:
        gates, total = self._gates, []
        carry = gates.false
        for x, y in zip(a, b, strict=True):
            differ = gates.xor(x, y)
            total.append(gates.xor(differ, carry))
            carry = gates.ite(differ, carry, y)
        return total

    def _at_most(self, a: Sequence[B], b: Sequence[B]) -> B:
        gates = self._gates
        result = gates.true
        for x, y in zip(a, b, strict=True):
            result = gates.ite(gates.xor(x, y), y, result)
        return result

    def _multiply(self, a: Sequence[B], b: Sequence[B]) -> list[B]:
        total = self._constant(0, len(a))
        for shift, factor in enumerate(b):
            total[shift:] = self._add(total[shift:], [self._gates.and_(bit, factor) for bit in a[: len(a) - shift]])
        return total

    def _divide(self, a: Sequence[B], b: Sequence[B]) -> tuple[Sequence[B], Sequence[B]]:
        """Long division. The quotient is as wide as `a`, and the remainder as `b`."""
        gates, quotient = self._gates, []
        divisor, remainder = [*b, gates.false], self._constant(0, len(b))
        negated = self._add([gates.not_(bit) for bit in divisor], self._constant(1, len(divisor)))
        for bit in reversed(a):
            partial = [bit, *remainder]
            fits = self._at_most(divisor, partial)
            quotient.append(fits)
            reduced = self._add(partial, negated)
            remainder = [gates.ite(fits, x, y) for x, y in zip(reduced[:-1], partial, strict=False)]
        return quotient[::-1], remainder


def _span(term: Term, base: int) -> int:
    return (int(term.hi) - base).bit_length()
