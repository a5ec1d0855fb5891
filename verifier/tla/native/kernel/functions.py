"""Functions, records and sequences whose values are listed."""

from verifier.kernel.language import I32, inlined
from verifier.kernel.memos import MISSING, recall2, recall6, remember
from verifier.kernel.tables import finish, item, size, tag
from verifier.kernel.threads import UNSURE, fail, push
from verifier.tla.native.kernel.numbers import small
from verifier.tla.native.kernel.sets import combine, index_in, is_listed, push_items
from verifier.tla.native.kernel.words import (
    APPENDED,
    CONCATENATE,
    CUP,
    JOINED,
    LENGTH,
    MAPPED,
    MERGED,
    ONE,
    OUTSIDER_OF,
    REPLACED,
    SEQUENCE_TAG,
    SET_TAG,
    SLICED,
    SUBSEQUENCE,
    TAIL,
    TO_STRING,
    begin,
    consult,
    doubt_order,
    is_function,
    is_sequence,
    keys_of,
    warn,
)


def tag_for(keys: int) -> int:
    """The tag of a function on this set."""
    count = size(keys)
    return SEQUENCE_TAG if not count or (item(keys, 0) == ONE and item(keys, count - 1) == 2 * count + 1) else keys


def finish_function(start: int, keys: int) -> int:
    return finish(start, tag_for(keys))


@inlined
def position(f: int, key: int) -> int:
    """The index of a key's value, or -1."""
    if not f & 3 and tag(f) and not tag(f) & 1:
        return index_in(tag(f), key)
    if not is_sequence(f):
        fail(UNSURE)
    return (key >> 1) - 1 if key & 1 and ONE <= key <= 2 * size(f) + 1 else -1


def apply(f: int, key: int) -> int:
    index = position(f, key)
    if index < 0:
        fail(UNSURE)
    return item(f, index)


def domain(f: int) -> int:
    if not is_function(f):
        fail(UNSURE)
    return keys_of(f)


def position_to_change(f: int, key: int, site: int) -> int:
    """For EXCEPT, which changes nothing outside the domain."""
    index = position(f, key)
    if index < 0:
        is_listed(key, keys_of(f))
        warn(site)
    return index


def replace(f: int, index: int, x: int) -> int:
    if item(f, index) == x:
        return f
    known = recall6(REPLACED, f, index, x, 0, 0, 0)
    if known != MISSING:
        return known
    start = begin()
    push_items(f, 0, size(f))
    I32[start + 4 * index] = x
    return remember(finish(start, tag(f)))


def maps_to(key: int, x: int) -> int:
    known = recall2(MAPPED, key, x)
    if known != MISSING:
        return known
    start = begin()
    push(key)
    keys = finish(start, SET_TAG)
    push(x)
    return remember(finish_function(start, keys))


def merge(f: int, g: int) -> int:
    known = recall2(MERGED, f, g)
    if known != MISSING:
        return known
    first, second = domain(f), domain(g)
    keys = combine(first, second, CUP)
    start, in_first, in_second = begin(), 0, 0
    for index in range(size(keys)):
        is_first = in_first < size(first) and item(first, in_first) == item(keys, index)
        is_second = in_second < size(second) and item(second, in_second) == item(keys, index)
        if not (is_first or is_second):
            fail(UNSURE)
        push(item(f, in_first) if is_first else item(g, in_second))
        in_first, in_second = in_first + is_first, in_second + is_second
    return remember(finish_function(start, keys))


def sequence(x: int) -> int:
    if not is_sequence(x):
        fail(UNSURE)
    return x


def component(x: int, index: int, count: int) -> int:
    if size(sequence(x)) != count:
        fail(UNSURE)
    return item(x, index)


def length(s: int) -> int:
    return consult(LENGTH, s, 0, 0) if s & 3 else 2 * size(sequence(s)) + 1


def head(s: int) -> int:
    return apply(sequence(s), ONE)


def append(s: int, x: int) -> int:
    known = recall2(APPENDED, s, x)
    if known != MISSING:
        return known
    start = begin()
    push_items(s, 0, size(sequence(s)))
    push(x)
    return remember(finish(start, SEQUENCE_TAG))


def concatenate(s: int, t: int) -> int:
    if s & 3:
        return consult(CONCATENATE, s, t, 0)
    known = recall2(JOINED, s, t)
    if known != MISSING:
        return known
    start = begin()
    push_items(s, 0, size(sequence(s)))
    push_items(t, 0, size(sequence(t)))
    return remember(finish(start, SEQUENCE_TAG))


def subsequence(s: int, first: int, last: int) -> int:
    if s & 3:
        return consult(SUBSEQUENCE, s, first, last)
    known = recall6(SLICED, s, first, last, 0, 0, 0)
    if known != MISSING:
        return known
    count, start = size(sequence(s)), begin()
    if small(first) <= small(last):
        if first < ONE or last >> 1 > count:
            fail(UNSURE)
        push_items(s, (first >> 1) - 1, last >> 1)
    return remember(finish(start, SEQUENCE_TAG))


def tail(s: int) -> int:
    if s & 3:
        return consult(TAIL, s, 0, 0)
    if not size(sequence(s)):
        fail(UNSURE)
    return subsequence(s, ONE + 2, 2 * size(s) + 1)


def to_string(x: int) -> int:
    doubt_order(x)
    return consult(TO_STRING, x, 0, 0)


def outsider(number: int, avoided: int, site: int) -> int:
    """The value of an unbounded CHOOSE, given a tuple of the sets that it avoids."""
    warn(site)
    doubt_order(avoided)
    return consult(OUTSIDER_OF, number, avoided, 0)
