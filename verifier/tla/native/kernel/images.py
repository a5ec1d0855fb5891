"""Values under the permutations of a symmetry, and constants. Permutation 0 changes nothing."""

from verifier.kernel.language import I32, I64, acquired, apart, clear, compare_and_swap, invoke
from verifier.kernel.memos import MISSING, recall2, remember
from verifier.kernel.tables import SPARE, allocate, finish, item, place, size, tag
from verifier.kernel.threads import descend, own, push, reserve
from verifier.tla.native.kernel.sets import index_in, sort_words
from verifier.tla.native.kernel.words import (
    ATOM_BITS,
    IMAGE,
    MODEL_ATOM,
    MOVABLE,
    NUMBER_SHIFT,
    SEQUENCE_TAG,
    SET_TAG,
    begin,
    is_lazy,
    is_movable,
    is_sequence,
    model,
    sort,
)

_FEW = 24  # in a group up to this size, every value keeps a row of its images


def _row(x: int) -> int:
    """The address of a movable value's images, in which 0 is one that is not known yet."""
    if x & 2:
        return model().atom_images + 4 * (x >> NUMBER_SHIFT) * model().permutations
    row = I32[place(x) + SPARE]
    if row <= MOVABLE:
        row = allocate(8 + 4 * model().permutations)
        clear(place(row), 8 + 4 * model().permutations)
        compare_and_swap(I64[place(row)], 0, 1)  # so that no thread sees the row before it is clear
        I32[place(x) + SPARE] = row
    return place(row) + 8


def image(x: int, number: int) -> int:
    if not number or not is_movable(x):
        return x
    if x & 2 or model().permutations <= _FEW or I32[place(x) + SPARE] > MOVABLE:
        return _kept_image(x, number, _row(x))
    known = recall2(IMAGE, x, number)
    return known if known != MISSING else remember(_new_image(x, number))


def _kept_image(x: int, number: int, row: int) -> int:
    if not I32[row + 4 * number]:
        I32[row + 4 * number] = _new_image(x, number) if number else x
    return I32[row + 4 * number]


@apart
def _new_image(x: int, number: int) -> int:
    descend()
    keys = tag(x) if tag(x) <= SEQUENCE_TAG else image(tag(x), number)
    start = reserve(4 * size(x))
    for index in range(size(x)):
        at = index_in(keys, image(item(tag(x), index), number)) if keys > SEQUENCE_TAG and is_movable(keys) else index
        I32[start + 4 * at] = image(item(x, index), number)
    if keys == SET_TAG:
        sort_words(start, own.scratch)
    return finish(start, keys)


def permute(state: int, into: int, number: int) -> None:
    """The padding of a state is copied too."""
    for offset in range(0, own.width, 4):
        I32[into + offset] = image(I32[state + offset], number) if I32[state + offset] else 0


def _is_by_atom(x: int) -> int:
    """Whether it is an atom, or a function on atoms."""
    return x & 3 or (tag(x) > SEQUENCE_TAG and item(tag(x), 0) & ATOM_BITS == MODEL_ATOM)


def take_least_image(words: int, count: int) -> None:
    """Replaces the words by their least image, in which words are compared as numbers.

    Functions on atoms are compared first, since they have few images and mostly decide.
    """
    alive, doubts = begin(), own.doubts  # the permutations that give the least image so far
    for number in range(model().permutations):
        push(number)
    for is_first in range(-1, 1):
        for at in range(words, words + 4 * count, 4):
            if is_movable(I32[at]) and (_is_by_atom(I32[at]) != 0) == -is_first:
                I32[at] = _least_image(I32[at], alive)
    own.scratch, own.doubts = alive, doubts


def _least_image(x: int, alive: int) -> int:
    """Keeps on the scratch stack only the permutations that give it."""
    end, top, least = own.scratch, alive, 1 << 32
    if end == alive + 4:
        return image(x, I32[alive])
    row = _row(x) if x & 2 or model().permutations <= max(_FEW, end - alive) else 0
    for slot in range(alive, end, 4):
        number = I32[slot]
        word = _kept_image(x, number, row) if row else image(x, number)
        if word <= least:
            top, least = alive if word < least else top, word
            I32[top] = number
            top += 4
    own.scratch = top
    return least


def shape(x: int) -> int:
    """All that decides whether adding to a value, or appending to it, is defined."""
    return 4 * sort(x) + 2 * is_sequence(x) + 1


def _is_fixed(x: int) -> int:
    if not x or is_lazy(x):
        return not x
    number = 1
    while number < model().permutations and image(x, number) == x:
        number += 1
    return number >= model().permutations


def constant(index: int) -> int:
    """The value of a constant expression, computed once. It raises no doubt if every permutation fixes it."""
    known = acquired(I64[model().constants + 8 * index])
    if not known:
        known = _computed(index)
    own.doubts += known >> 1 & 1
    return known >> 2


@apart
def _computed(index: int) -> int:
    descend()
    doubts = own.doubts
    word = invoke(I64[model().constant_code + 8 * index])
    known = word << 2 | (own.doubts != doubts and not _is_fixed(word)) << 1 | 1
    compare_and_swap(I64[model().constants + 8 * index], 0, known)
    own.doubts = doubts
    return known
