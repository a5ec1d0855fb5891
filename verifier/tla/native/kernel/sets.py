"""Sets whose members are listed."""

from verifier.kernel.language import I32, LANES, apart, copy, first_lane, inlined
from verifier.kernel.memos import MISSING, recall2, remember
from verifier.kernel.tables import finish, item, items, size
from verifier.kernel.threads import UNSURE, fail, own, push, reserve
from verifier.tla.native.kernel.words import (
    CAP,
    CUP,
    MEMBER,
    MINUS,
    SET_TAG,
    UNITED,
    begin,
    compare,
    is_set,
    is_untyped,
    model,
)

SHORT = 64  # a set up to this size is searched sooner by looking at every word
_RUN = 16  # bytes that are sorted by insertion


def push_items(vector: int, first: int, end: int) -> None:
    at = reserve(4 * (end - first))
    for index in range(first, end):
        I32[at + 4 * (index - first)] = item(vector, index)


def lower_bound(members: int, x: int, low: int) -> int:
    """The index of the first member from `low` on that is not less than `x`."""
    high = size(members)
    while low < high:
        middle = (low + high) >> 1
        order = compare(item(members, middle), x, 0)
        if not order:
            return middle
        if order < 0:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def index_in(members: int, x: int) -> int:
    """-1 if it is absent, in which case it need not have been compared with any member."""
    index = first_lane(items(members), x)
    return index if index < min(size(members), LANES) else _index_further_on(members, x)


@apart
def _index_further_on(members: int, x: int) -> int:
    count = size(members)
    if count > SHORT:
        index = lower_bound(members, x, 0)
        return index if index < count and item(members, index) == x else -1
    for first in range(LANES, count, LANES):
        index = first_lane(items(members) + 4 * first, x)
        if index < LANES:
            return first + index if first + index < count else -1
    return -1


def _compare_with_each(x: int, members: int) -> None:
    for index in range(size(members) if model().is_thorough else 0):
        compare(x, item(members, index), 0)


@apart
def _search(x: int, members: int) -> int:
    index = lower_bound(members, x, 0)
    if index < size(members) and item(members, index) == x:
        return 1
    _compare_with_each(x, members)
    return 0


def is_listed(x: int, members: int) -> int:
    if size(members) <= SHORT:
        if index_in(members, x) >= 0:
            return 1
        if not size(members) or is_untyped(x):
            return 0
    if x & 3:
        return _search(x, members)
    known = recall2(MEMBER, x, members)
    return known if known != MISSING else remember(_search(x, members))


def sortable(members: int) -> int:
    """The set, provided that no two of its members clash."""
    for index in range(size(members) if model().is_thorough else 0):
        _compare_with_each(item(members, index), members)
    return members


def sort_words(start: int, end: int) -> None:
    """Insertion sort for short stretches, and merging above that."""
    if end - start <= _RUN:
        for next_one in range(start + 4, end, 4):
            x, at = I32[next_one], next_one
            while at > start and compare(I32[at - 4], x, 0) > 0:
                I32[at] = I32[at - 4]
                at -= 4
            I32[at] = x
        return
    middle = start + ((end - start) >> 3 << 2)
    sort_words(start, middle)
    sort_words(middle, end)
    if compare(I32[middle - 4], I32[middle], 0) <= 0:
        return
    spare = reserve(middle - start)
    copy(spare, start, middle - start)
    left, right = spare, middle
    while left < own.scratch:
        if right < end and compare(I32[left], I32[right], 0) > 0:
            I32[start] = I32[right]
            right += 4
        else:
            I32[start] = I32[left]
            left += 4
        start += 4
    own.scratch = spare


def finish_set(start: int) -> int:
    """The set of the words that were pushed since `begin`."""
    sort_words(start, own.scratch)
    top = start
    for at in range(start, own.scratch, 4):
        if top == start or I32[top - 4] != I32[at]:
            I32[top] = I32[at]
            top += 4
    own.scratch = top
    return sortable(finish(start, SET_TAG))


def combine(a: int, b: int, how: int) -> int:
    """CUP, CAP or MINUS."""
    if not size(a) or not size(b):
        return (a if size(a) else b) if how == CUP else a if how == MINUS or not size(a) else b
    known = recall2(how, a, b)
    if known != MISSING:
        return known
    if size(a) <= size(b):
        return remember(_merged(a, b, how != CAP, how == CUP, how != MINUS))
    return remember(_merged(b, a, how == CUP, how != CAP, how != MINUS))


@apart
def _merged(few: int, many: int, keeps_few: int, keeps_many: int, keeps_both: int) -> int:
    start, done = begin(), 0
    for index in range(size(few)):
        x = item(few, index)
        _compare_with_each(x, many)
        at = lower_bound(many, x, done)
        push_items(many, done, at if keeps_many else done)
        is_shared = at < size(many) and item(many, at) == x
        if keeps_both if is_shared else keeps_few:
            push(x)
        done = at + is_shared
    push_items(many, done, size(many) if keeps_many else done)
    return finish(start, SET_TAG)


def united(first: int, end: int) -> int:
    """The union of the sets whose words are between these addresses."""
    start = begin()
    for at in range(first, end, 4):
        if not is_set(I32[at]):
            fail(UNSURE)
        push_items(I32[at], 0, size(I32[at]))
    return finish_set(start)


def union_of(sets: int) -> int:
    if not is_set(sets):
        fail(UNSURE)
    known = recall2(UNITED, sets, 0)
    return known if known != MISSING else remember(united(items(sets), items(sets) + 4 * size(sets)))


def first_item(members: int) -> int:
    """The address of the first member of what must be a set."""
    if not is_set(members):
        fail(UNSURE)
    return items(members)


def end_of_items(vector: int) -> int:
    return items(vector) + 4 * size(vector)
