"""The kernel language, as machine code runs it."""

from contextlib import closing
from itertools import product

import pytest

from tests.kernel import samples
from verifier.kernel.language import I64, U8
from verifier.kernel.lowering import lowered
from verifier.kernel.machine_code import load_library
from verifier.kernel.runtime import Runtime
from verifier.kernel.threads import UNSURE


@pytest.fixture
def runtime():
    with closing(Runtime(1 << 28)) as opened:
        load_library(samples)
        yield opened


@pytest.mark.parametrize("name", ["arithmetic", "conditions", "loops", "swaps", "recursion"])
def test_machine_code_agrees_with_python(runtime, name):
    function, pairs = getattr(samples, name), list(product((-7, -1, 0, 1, 2, 5, 40, 41), repeat=2))
    assert [runtime.call(function, *pair) for pair in pairs] == [function(*pair) for pair in pairs]


@pytest.mark.parametrize(
    ("name", "arguments", "wanted"),
    [
        ("quotient", (-7, 2), -3),
        ("remainder", (-7, 2), -1),
        ("either", (0, 7), 1),
        ("recursion", (1, 2**63 - 1), -(2**63)),
        ("by_address", (0, 1), 5),
    ],
)
def test_where_it_differs_from_python(runtime, name, arguments, wanted):
    assert runtime.call(getattr(samples, name), *arguments) == wanted


def test_a_view_has_its_width_and_sign(runtime):
    address = runtime.memory.block(8)
    assert runtime.call(samples.widths, address, -2) == 254 - 2
    assert U8.read(address, 5) == [254, 0, 254, 255, 0]


def test_both_sides_share_a_structure(runtime):
    segment = runtime.memory.new(samples.Segment, length=3, end=runtime.memory.new(samples.Point, x=5))
    assert runtime.call(samples.stretch, segment, 4) == segment.end.address
    assert (segment.length, segment.end.y) == (7, 21)


def test_atomic_operations_give_what_was_there(runtime):
    address = runtime.memory.table([1])
    assert (runtime.call(samples.atomics, address), I64[address]) == (130, 3)
    I64[address] = -2
    assert (runtime.call(samples.atomics, address), I64[address]) == (-200, 9)


def test_a_failure_returns_to_the_nearest_attempt_and_frees_its_scratch(runtime):
    scratch = runtime.own.scratch
    assert (runtime.call(samples.recovers, 10), runtime.own.scratch) == (10 + UNSURE, scratch)


def test_endless_recursion_fails_before_the_stack_ends(runtime):
    assert runtime.attempt(samples.bottomless, 0) == UNSURE


def test_the_scratch_stack_has_an_end(runtime):
    with pytest.raises(MemoryError):
        runtime.call(samples.greedy)


def test_equal_vectors_keep_one_word_as_the_table_grows(runtime):
    contents = [number.to_bytes(4 * (1 + number % 3), "little") for number in range(20_000)]
    words = list(map(runtime.interned, contents))
    assert list(map(runtime.interned, contents)) == words
    assert list(map(runtime.bytes_of, words)) == contents


def with_a_list(a: int) -> int:
    return [a][0]


def with_a_handler(a: int) -> int:
    try:
        return a
    finally:
        a += 1


@pytest.mark.parametrize("function", [with_a_list, with_a_handler])
def test_other_python_is_refused(function):
    with pytest.raises(SyntaxError, match=f"{function.__name__} is not in the kernel language"):
        lowered([function])
