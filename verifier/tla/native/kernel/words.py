"""Values as 32-bit words, and their order. Equal values have equal words.

    ...1   a small integer
    ..10   an atom: its number, whether it is foreign, and its sort
    ..00   an interned vector

A set has its members in the model's order. A function has its domain as its tag, and its values in that order. A
foreign atom is a value that Python keeps and compares, such as a large integer or a string that a run has made.

`compare` fails where TLC cannot compare two values, as `tla/kinds.py` defines that. So a set that is built here has
no members that clash, and a value that clashes with some member clashes with a neighbour. That argument does not hold
of typed model values, or of a set that the interpreter has built unchecked. Once there is one, `is_thorough` is set,
and every pair is compared.
"""

from verifier.kernel.language import I32, I64, U8, Struct, apart, copy, inlined, invoke
from verifier.kernel.memos import MISSING, recall2, recall6, remember
from verifier.kernel.tables import SPARE, finish, item, place, size, tag
from verifier.kernel.threads import UNSURE, ask, descend, fail, own, push, reserve

OUTSIDER, MODEL_VALUE, BOOLEAN, INTEGER, STRING, FUNCTION, SET = range(7)  # the sorts, in their order
FOREIGN, NUMBER_SHIFT = 32, 6
ATOM_BITS = (1 << NUMBER_SHIFT) - 1
MODEL_ATOM, FALSE = MODEL_VALUE << 2 | 2, BOOLEAN << 2 | 2
TRUE = FALSE | 1 << NUMBER_SHIFT
ONE = 3
SET_TAG, SEQUENCE_TAG = 0, 1  # a greater odd tag is that of a lazy value
FIXED, MOVABLE = 1, 2  # in a vector's spare word; anything greater is the row of its images
MOST_MEMBERS = 2_000_000

# What Python is asked.
COMPARE, IS_RECORD, ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER, LESS = range(9)
LENGTH, CONCATENATE, TAIL, SUBSEQUENCE, TO_STRING, OUTSIDER_OF = range(9, 15)
# The memo sites of this package.
CONSULTED, INTERVAL, MEMBER, CUP, CAP, MINUS, FORCED, HAS, SUBSET, APPLIED, MERGED, APPENDED, IMAGE = range(8, 21)
REPLACED, SLICED, JOINED, UNITED, MAPPED = range(21, 26)


class Model(Struct):
    service: int
    is_thorough: int
    letters: int  # a byte for each model value, which is 0 if it has no type
    is_permuted: int  # a byte for each model value
    permutations: int
    atom_images: int  # for each model value, a word for each permutation
    closures: int  # the address of each one's code
    constants: int  # the value of each, once it is known
    constant_code: int
    warned: int  # a quadword for each place at which the interpreter warns


def model() -> Model:
    return Model(own.model)


@apart
def consult(request: int, a: int, b: int, c: int) -> int:
    known = recall6(CONSULTED, request, a, b, c, 0, 0)
    return known if known != MISSING else remember(ask(model().service, request, a, b, c))


def warn(site: int) -> None:
    """Fails the first time, so that the interpreter comes by and gives its warning."""
    if not I64[model().warned + 8 * site]:
        I64[model().warned + 8 * site] = 1
        fail(UNSURE)


def insist(x: int) -> int:
    if not x:
        fail(UNSURE)
    return x


def truth(x: int) -> int:
    if x | 1 << NUMBER_SHIFT != TRUE:
        fail(UNSURE)
    return x >> NUMBER_SHIFT


def sort(x: int) -> int:
    if x & 3:
        return INTEGER if x & 1 else x >> 2 & 7
    return SET if tag(x) == SET_TAG else FUNCTION


def is_set(x: int) -> int:
    return not x & 3 and tag(x) == SET_TAG


def is_sequence(x: int) -> int:
    return not x & 3 and tag(x) == SEQUENCE_TAG


def is_lazy(x: int) -> int:
    return not x & 3 and tag(x) & 1 and tag(x) != SEQUENCE_TAG


def is_function(x: int) -> int:
    return not x & 3 and tag(x) != SET_TAG and not is_lazy(x)


def is_model_value(x: int) -> int:
    return sort(x) <= MODEL_VALUE


def is_untyped(x: int) -> int:
    """Whether it is a model value that can be compared with anything."""
    return x & ATOM_BITS == MODEL_ATOM and not U8[model().letters + (x >> NUMBER_SHIFT)]


def gather(count: int, a: int, b: int, c: int, d: int, e: int, f: int) -> int:
    """Pushes up to six words, and returns where they start."""
    start = reserve(24)
    I32[start], I32[start + 4], I32[start + 8] = a, b, c
    I32[start + 12], I32[start + 16], I32[start + 20] = d, e, f
    own.scratch = start + 4 * count
    return start


def begin() -> int:
    return own.scratch


def interval(low: int, high: int) -> int:
    """The ends are small integers."""
    known = recall2(INTERVAL, low, high)
    if known != MISSING:
        return known
    if high - low > 2 * MOST_MEMBERS:
        fail(UNSURE)
    start = begin()
    for x in range(low, high + 1, 2):
        push(x)
    return remember(finish(start, SET_TAG))


def keys_of(f: int) -> int:
    return interval(ONE, 2 * size(f) + 1) if tag(f) == SEQUENCE_TAG else tag(f)


# Symmetry


@inlined
def is_movable(x: int) -> int:
    """Whether it has a model value that some permutation moves."""
    if x & 3:
        return x & ATOM_BITS == MODEL_ATOM and U8[model().is_permuted + (x >> NUMBER_SHIFT)]
    return (I32[place(x) + SPARE] or _note_movable(x)) and I32[place(x) + SPARE] != FIXED


@apart
def _note_movable(x: int) -> int:
    descend()
    found = tag(x) > SEQUENCE_TAG and is_movable(tag(x))
    for index in range(size(x)):
        found = found or is_movable(item(x, index))
    I32[place(x) + SPARE] = MOVABLE if found else FIXED
    return 1


def order_matters(x: int) -> int:
    """Whether symmetry is being proved, and a permutation could change the order of the parts of this value."""
    return own.is_proving and (is_lazy(x) or is_movable(x))


def doubt_order(x: int) -> None:
    own.doubts += order_matters(x)


# Comparison


def compare(a: int, b: int, is_equation: int) -> int:
    """Negative, 0 or positive."""
    while a != b:
        if (a | b) & 3:
            return a - b if a & b & 1 else _compare_atoms(a, b)
        if tag(a) != tag(b):
            if tag(a) == SET_TAG or tag(b) == SET_TAG or (is_equation and _is_record_against_other(a, b)):
                fail(UNSURE)
            if size(a) != size(b):
                return size(a) - size(b)
            a, b = keys_of(a), keys_of(b)
        elif size(a) != size(b):
            return size(a) - size(b)
        if own.is_proving:
            _mind_other_orders(a, b, is_equation)
        index = 0
        while item(a, index) == item(b, index):
            index += 1
        a, b = item(a, index), item(b, index)
    return 0


def _compare_atoms(a: int, b: int) -> int:
    one, other = sort(a), sort(b)
    if one != other:
        if min(one, other) != OUTSIDER and not is_untyped(a if one < other else b):
            fail(UNSURE)
        return one - other
    is_plain = one != INTEGER and not (a | b) & FOREIGN and (one != MODEL_VALUE or is_untyped(a) or is_untyped(b))
    return a - b if is_plain else consult(COMPARE, a, b, 0)


@apart
def _is_record_against_other(a: int, b: int) -> int:
    if tag(a) == SEQUENCE_TAG or sort(item(tag(a), 0)) != STRING or not size(b):
        return 0
    has_fields = tag(b) != SEQUENCE_TAG and sort(item(tag(b), 0)) == STRING == sort(item(tag(b), size(b) - 1))
    return not has_fields and consult(IS_RECORD, tag(a), 0, 0)


@apart
def _mind_other_orders(a: int, b: int, is_equation: int) -> None:
    """Under a permutation, the comparison of these two could come to other parts first, and those could clash."""
    if tag(a) == SET_TAG:
        are_atoms = item(a, size(a) - 1) & ATOM_BITS == MODEL_ATOM == item(b, size(b) - 1) & ATOM_BITS
        own.doubts += (model().is_thorough or not are_atoms) and (is_movable(a) or is_movable(b))
    elif tag(a) != SEQUENCE_TAG and is_movable(tag(a)):
        descend()
        own.doubts += not is_equation
        for index in range(size(a) if is_equation else 0):
            compare(item(a, index), item(b, index), 1)


def equal(a: int, b: int) -> int:
    if a == b or a & b & 1 or a & ATOM_BITS == b & ATOM_BITS == STRING << 2 | 2:
        return a == b
    return not compare(a, b, 1)


def finish_copy(code: int, address: int, length: int, argument: int) -> int:
    """Pushes words from Python, and calls the function that finishes them."""
    start = reserve(length)
    copy(start, address, length)
    return invoke(code, start, argument)
