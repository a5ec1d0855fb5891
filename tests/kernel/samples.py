"""Kernel source for the tests. Where it uses no intrinsic, Python can run it too."""

from verifier.kernel.language import I16, I64, U8, Struct, address_of, compare_and_swap, fetch_add, invoke
from verifier.kernel.threads import UNSURE, attempt, descend, fail, reserve

LIMIT = 40


class Point(Struct):
    x: int
    y: int


class Segment(Struct):
    length: int
    end: Point


def arithmetic(a: int, b: int) -> int:
    return (a * b - (a << 2) ^ ~b) + (a >> 1 & 7 | -b) + min(a, b) * max(a, LIMIT)


def conditions(a: int, b: int) -> int:
    if a < b <= LIMIT:
        return 1
    if not a or (b == 2 and a != b):
        return 2
    return 3 if a >= 0 > b else 4


def loops(a: int, b: int) -> int:
    total = 0
    for index in range(a, LIMIT, 3):
        if index == b:
            continue
        while total > 50:
            total -= 17
            if total & 1:
                break
        total += index
    return total


def swaps(a: int, b: int) -> int:
    for _ in range(5):
        a, b = b, a + b
    return a


def recursion(a: int, b: int) -> int:
    return b if a <= 0 else recursion(a - 1, b + a)


def quotient(a: int, b: int) -> int:
    return a // b


def remainder(a: int, b: int) -> int:
    return a % b


def either(a: int, b: int) -> int:
    return a or b


def widths(address: int, value: int) -> int:
    U8[address], I16[address + 2] = value, value
    return U8[address] + I16[address + 2]


def stretch(segment: Segment, more: int) -> int:
    segment.length += more
    segment.end.y = segment.end.x + Point.SIZE
    return segment.end.address


def atomics(address: int) -> int:
    return 100 * fetch_add(I64[address], 2) + 10 * compare_and_swap(I64[address], 0, 9)


def by_address(a: int, b: int) -> int:
    return invoke(address_of(swaps), a, b)


def _give_up() -> int:
    reserve(64)
    fail(UNSURE)


def recovers(a: int) -> int:
    return a + attempt(address_of(_give_up), 0, 0, 0, 0)


def bottomless(a: int) -> int:
    descend()
    return bottomless(a + 1) ^ bottomless(a + 2)


def greedy() -> int:
    return reserve(1 << 50)
