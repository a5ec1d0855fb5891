"""Sets and functions that are not listed until they must be, wherever those of `interpreter/lazy.py` are not.

Which sets are lazy decides what a test of membership compares, and so where it is undefined. A lazy value is an
interned vector of its operands, and is never part of another value. A closure is the number of its code, and every
word that the code reads.
"""

from verifier.kernel.language import I32, I64, apart, invoke
from verifier.kernel.memos import MISSING, recall2, remember
from verifier.kernel.tables import SPARE, finish, item, place, size, tag
from verifier.kernel.threads import UNSURE, descend, fail, own, push, reserve
from verifier.tla.native.kernel.functions import apply, domain, finish_function, tag_for
from verifier.tla.native.kernel.sets import combine, is_listed, sortable, united
from verifier.tla.native.kernel.words import (
    APPLIED,
    CAP,
    CUP,
    FORCED,
    HAS,
    INTEGER,
    LESS,
    MINUS,
    MOST_MEMBERS,
    OUTSIDER,
    SEQUENCE_TAG,
    SET_TAG,
    STRING,
    SUBSET,
    begin,
    consult,
    equal,
    gather,
    interval,
    is_function,
    is_lazy,
    is_sequence,
    is_set,
    is_untyped,
    keys_of,
    model,
    order_matters,
    sort,
)

# The tags, with the items of each.
RANGE = 3  # the two ends
POWERSET, SEQUENCES = 5, 7  # the base; as the base of a filter, a powerset may also have the set of its one size
PRODUCT = 9  # the tag of the members, and the factors
FUNCTIONS = 11  # the domain and the codomain
UNION = 13  # the parts
FILTER = 15  # the base and a closure
MEET, WITHOUT = 17, 19  # the base and the other set
INFINITE = 21  # a sort, and whether only the natural numbers are meant
LAZY_FUNCTION = 23  # the domain and a closure
CLOSURE = 25

SMALL = 4096  # the interpreter lists a range up to this size
UNLISTED = 1 << 16  # a loop takes the members of a larger product one at a time
MOST_SCANNED = 20_000_000
HUGE, ENDLESS = 1 << 30, 1 << 31  # a finite bound stops at the first


def lazy(its_tag: int, count: int, a: int, b: int) -> int:
    return finish(gather(count, a, b, 0, 0, 0, 0), its_tag)


def collection(x: int) -> int:
    if not is_set(x) and (not is_lazy(x) or tag(x) >= LAZY_FUNCTION):
        fail(UNSURE)
    return x


def range_of(low: int, high: int) -> int:
    return interval(low, high) if high - low < 2 * SMALL else lazy(RANGE, 2, low, high)


def powerset(base: int) -> int:
    return lazy(POWERSET, 1, collection(base), 0)


def of_size(subsets: int, count: int) -> int:
    """For a filter that first asks for this size. Only listing heeds it, and membership leaves it to the filter."""
    if not is_lazy(subsets) or tag(subsets) != POWERSET or not count & 1 or not is_set(item(subsets, 0)):
        return subsets
    return lazy(POWERSET, 2, item(subsets, 0), interval(count, count))


def _size_in(subsets: int) -> int:
    return item(item(subsets, 1), 0) >> 1


def _binomial(count: int, taken: int) -> int:
    if not 0 <= taken <= count:
        return 0
    result = 1
    for index in range(min(taken, count - taken)):
        result = result * (count - index) // (index + 1)
        if result >= HUGE:
            return HUGE
    return result


def sequences(base: int) -> int:
    return lazy(SEQUENCES, 1, collection(base), 0)


def finish_product(start: int) -> int:
    for at in range(start + 4, own.scratch, 4):
        collection(I32[at])
    return finish(start, PRODUCT)


def functions(keys: int, values: int) -> int:
    return lazy(FUNCTIONS, 2, force(keys) if _bound(collection(keys)) <= SMALL else keys, collection(values))


def _times(a: int, b: int) -> int:
    return ENDLESS if a and b and max(a, b) == ENDLESS else min(a * b, HUGE)


def _raised(base: int, exponent: int) -> int:
    result = 1
    for _ in range(min(exponent, 32)):
        result = _times(result, base)
    return ENDLESS if exponent == ENDLESS and base > 1 else result


def _bound(s: int) -> int:
    """At least the number of members."""
    descend()
    kind, total = tag(s), 0
    if kind == SET_TAG:
        return size(s)
    if kind == RANGE:
        return min((item(s, 1) - item(s, 0)) // 2 + 1, HUGE)
    if kind == PRODUCT:
        total = 1
        for index in range(1, size(s)):
            total = _times(total, _bound(item(s, index)))
        return total
    if kind == UNION:
        for index in range(size(s)):
            part = _bound(item(s, index))
            total = ENDLESS if max(total, part) == ENDLESS else min(total + part, HUGE)
        return total
    if kind == INFINITE:
        return ENDLESS
    first = _bound(item(s, 0))
    if kind == POWERSET and size(s) == 2:
        return _binomial(first, _size_in(s))
    if kind == FUNCTIONS:
        return max(_raised(_bound(item(s, 1)), first), not _is_exact(item(s, 0)))
    return _raised(2, first) if kind == POWERSET else (ENDLESS if first else 1) if kind == SEQUENCES else first


def _is_exact(s: int) -> int:
    descend()
    kind = tag(s)
    for index in range(kind == PRODUCT, size(s) if POWERSET <= kind <= FUNCTIONS else 0):
        if not _is_exact(item(s, index)):
            return 0
    return not UNION <= kind <= WITHOUT


# Membership


def _misfit(x: int) -> int:
    if not is_untyped(x) and sort(x) != OUTSIDER:
        fail(UNSURE)
    return 0


def in_range(x: int, low: int, high: int) -> int:
    if x & 1:
        return low <= x <= high
    return low <= high and sort(x) != INTEGER and _misfit(x)


def has(x: int, s: int) -> int:
    if is_set(s):
        return is_listed(x, s)
    collection(s)
    if x & 3 and tag(s) != FILTER:
        return _has(x, s)
    known = recall2(HAS, x, s)
    return known if known != MISSING else remember(_has(x, s))


@apart
def _has(x: int, s: int) -> int:
    descend()
    kind, first = tag(s), item(s, 0)
    if kind == INFINITE:
        if sort(x) != first:
            return _misfit(x)
        return not item(s, 1) or (x > 0 if x & 1 else consult(LESS, 1, x, 0))
    if kind == RANGE:
        return in_range(x, first, item(s, 1))
    if kind == POWERSET:
        return _all_in(x, first) if is_set(x) else _misfit(x)
    if kind == SEQUENCES:
        return _all_in(x, first) if is_sequence(x) else _misfit(x)
    if kind == PRODUCT:
        return _in_product(x, s)
    if kind == FUNCTIONS:
        if not is_function(x):
            return _misfit(x)
        return (not _is_exact(first) or size(x) == _bound(first)) and _maps_into(x, force(first), item(s, 1))
    if kind == UNION:
        index = 0
        while index < size(s) and not has(x, item(s, index)):
            index += 1
        return index < size(s)
    return has(x, first) and _keeps(s, x)


def _maps_into(f: int, keys: int, values: int) -> int:
    return equal(keys_of(f), keys) and _all_in(f, values)


def _keeps(s: int, x: int) -> int:
    return _run(s, x) if tag(s) == FILTER else has(x, item(s, 1)) == (tag(s) == MEET)


def _all_in(vector: int, s: int) -> int:
    result = 1
    for index in range(size(vector)):
        if not has(item(vector, index), s):
            result = 0
            if not order_matters(vector):
                break
    return result


def _in_product(x: int, s: int) -> int:
    if not is_function(x):
        return _misfit(x)
    if tag(x) != item(s, 0):
        wanted, keys = INTEGER if item(s, 0) == SEQUENCE_TAG else STRING, keys_of(x)
        return size(x) and not sort(item(keys, 0)) == wanted == sort(item(keys, size(x) - 1)) and _misfit(x)
    index = 0
    while index < size(x) == size(s) - 1 and has(item(x, index), item(s, index + 1)):
        index += 1
    return index == size(x) == size(s) - 1


def is_subset(a: int, b: int) -> int:
    known = recall2(SUBSET, collection(a), collection(b))
    return known if known != MISSING else remember(_all_in(force(a), b))


# Listing


def force(x: int) -> int:
    """The value, listed."""
    if not is_lazy(x):
        return x
    if I32[place(x) + SPARE]:
        return I32[place(x) + SPARE]
    doubts, known = own.doubts, recall2(FORCED, x, 0)
    listed = known if known != MISSING else remember(_listed(x))
    if own.doubts == doubts:
        I32[place(x) + SPARE] = listed
    return listed


@apart
def _listed(s: int) -> int:
    descend()
    kind, first = tag(s), item(s, 0)
    if kind == LAZY_FUNCTION:
        keys = force(first)
        start = begin()
        for index in range(size(keys)):
            push(_value_at(s, item(keys, index)))
        return finish_function(start, keys)
    if _bound(s) > (MOST_MEMBERS if _is_exact(s) else MOST_SCANNED):
        fail(UNSURE)
    if kind == POWERSET:
        base = force(first)
        start = begin()
        for taken in range(size(base) + 1):
            if size(s) == 1 or taken == _size_in(s):
                _push_subsets(base, taken)
        return finish(start, SET_TAG)
    start = begin()
    if kind == SEQUENCES:
        push(finish(start, SEQUENCE_TAG))
    elif kind == UNION:
        for index in range(size(s)):
            push(force(item(s, index)))
        members = united(start, own.scratch)
        own.scratch = start
        return members
    else:
        members = listing(first, MOST_SCANNED) if kind >= FILTER else s
        for index in range(count_of(members)):
            x = nth(members, index)
            if kind < FILTER or _keeps(s, x):
                push(x)
    return finish(start, SET_TAG)


def _push_subsets(base: int, taken: int) -> None:
    """Those of one size, in order. The indices of the members in hand are kept above the subsets so far."""
    indices = reserve(4 * taken)
    for at in range(taken):
        I32[indices + 4 * at] = at
    while True:
        subset = begin()
        for at in range(taken):
            push(item(base, I32[indices + 4 * at]))
        word = finish(subset, SET_TAG)
        reserve(4)
        for at in range(-taken, 0):
            I32[indices - 4 * at] = I32[indices - 4 * at - 4]
        I32[indices] = word
        indices += 4
        last = taken - 1
        while last >= 0 and I32[indices + 4 * last] == size(base) - taken + last:
            last -= 1
        if last < 0:
            own.scratch = indices
            return
        lowest = I32[indices + 4 * last] + 1
        for at in range(last, taken):
            I32[indices + 4 * at] = lowest + at - last


def listing(s: int, most: int) -> int:
    """A set that `count_of` and `nth` take."""
    if is_set(s):
        return s
    kind, bound = tag(collection(s)), _bound(s)
    if bound > most or bound >= HUGE:
        fail(UNSURE)
    return s if bound > UNLISTED and (kind == RANGE or PRODUCT <= kind <= FUNCTIONS) else force(s)


def sorted_listing(s: int) -> int:
    """For CHOOSE and the folds, where TLC sorts the set first."""
    members = listing(s, MOST_SCANNED)
    return sortable(members) if is_set(members) else members


def _arity(s: int) -> int:
    return size(s) - 1 if tag(s) == PRODUCT else size(force(item(s, 0)))


def _factor(s: int, index: int) -> int:
    return force(item(s, index + 1 if tag(s) == PRODUCT else 1))


def count_of(s: int) -> int:
    if tag(s) == SET_TAG:
        return size(s)
    if tag(s) == RANGE or not _bound(s):
        return _bound(s)
    total = 1
    for index in range(_arity(s)):
        total *= size(_factor(s, index))
    return total


def nth(s: int, index: int) -> int:
    return item(s, index) if tag(s) == SET_TAG else item(s, 0) + 2 * index if tag(s) == RANGE else _nth_row(s, index)


@apart
def _nth_row(s: int, index: int) -> int:
    arity = _arity(s)
    start = reserve(4 * arity)
    for back in range(arity):
        factor = _factor(s, arity - 1 - back)
        I32[start + 4 * (arity - 1 - back)] = item(factor, index % size(factor))
        index //= size(factor)
    return finish(start, item(s, 0) if tag(s) == PRODUCT else tag_for(force(item(s, 0))))


def cardinality(s: int) -> int:
    if is_lazy(collection(s)) and _is_exact(s) and _bound(s) < HUGE:
        return 2 * _bound(s) + 1
    return 2 * size(sortable(force(s))) + 1


def is_finite(s: int) -> int:
    if _bound(collection(s)) == ENDLESS and not _is_exact(s):
        fail(UNSURE)
    return _bound(s) < ENDLESS


# The algebra of sets. A result is lazy only if an operand is.


def union(a: int, b: int) -> int:
    if is_set(a) and is_set(b):
        return combine(a, b, CUP)
    return lazy(UNION, 2, b, collection(a)) if is_set(b) else lazy(UNION, 2, collection(a), collection(b))


def finish_union(start: int) -> int:
    """The union of the sets that were pushed. Those that are listed come first."""
    end, count = own.scratch, 0
    for at in range(start, end, 4):
        count += is_lazy(collection(I32[at]))
    if count:
        for wanted in range(2):
            for at in range(start, end, 4):
                if is_lazy(I32[at]) == wanted:
                    push(I32[at])
    result = finish(end, UNION) if count else united(start, end)
    own.scratch = start
    return result


def intersection(a: int, b: int) -> int:
    if is_set(a) and is_set(b):
        return combine(a, b, CAP)
    is_first = is_set(collection(a)) or (not is_set(collection(b)) and _bound(a) <= _bound(b))
    return _narrowed(MEET, a, collection(b)) if is_first else _narrowed(MEET, b, a)


def difference(a: int, b: int) -> int:
    return combine(a, b, MINUS) if is_set(a) and is_set(b) else _narrowed(WITHOUT, collection(a), collection(b))


def filtered(base: int, closure: int) -> int:
    return _narrowed(FILTER, collection(base), closure)


def _narrowed(its_tag: int, base: int, by: int) -> int:
    s = lazy(its_tag, 2, base, by)
    return force(s) if is_set(base) else s


# Closures


def _run(owner: int, x: int) -> int:
    """Runs the closure of a filter or a function."""
    return invoke(I64[model().closures + 8 * item(item(owner, 1), 0)], owner, x)


def captured(owner: int, index: int) -> int:
    return item(item(owner, 1), index + 1)


def lazy_function(keys: int, closure: int) -> int:
    return lazy(LAZY_FUNCTION, 2, collection(keys), closure)


def _value_at(f: int, key: int) -> int:
    descend()
    known = recall2(APPLIED, f, key)
    return known if known != MISSING else remember(_run(f, key))


def apply_lazily(f: int, key: int) -> int:
    if f & 3 or tag(f) != LAZY_FUNCTION:
        return apply(f, key)
    if not has(key, item(f, 0)):
        fail(UNSURE)
    return _value_at(f, key)


def lazy_domain(f: int) -> int:
    return item(f, 0) if not f & 3 and tag(f) == LAZY_FUNCTION else domain(f)
