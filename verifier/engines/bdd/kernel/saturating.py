"""Kernel source: saturation (Ciardo, Lüttgen and Siminiceanu, TACAS 2001), on diagrams in which no edge skips a level.

A node is a word with its two children. Node 0 is the empty set, and node 1 lies below the last level. A node is
*saturated* if no relation that starts at its level or below adds to it. Nothing is ever freed.

Soundness: a node only ever gains successors of its own states, so even a search that stops at its limit gives only
reachable states. One that ends gives all of them, which its caller checks with the BDD library.
"""

from verifier.kernel.language import I64, U8, U32, Struct, clear
from verifier.kernel.tables import NAME_BITS, ODD_A, home

FALSE = -1  # among the nodes of a BDD, which are as `Manager.nodes_of` gives them
NODE_BITS, REFERENCE_BITS, RELATION_BITS = 28, 22, 12  # together they make a key of the cache
FIRST_BITS = 14
_IMAGE, _OTHER = -1 << 63, 1 << 62
_CLOSED, _SATURATED, _LOADED = _OTHER, _OTHER | 1 << 61, _OTHER | 1 << 60


class Relation(Struct):
    root: int
    written: int  # the address of a byte for each level
    bottom: int  # the last level that it reads or writes
    number: int


class Store(Struct):
    nodes: int
    count: int
    slots: int
    cache: int  # it has half as many entries as there are slots
    bits: int
    most_bits: int
    work: int  # how many more results may be computed, before the search winds up
    bdd: int  # its levels are twice ours, and one more for a next value
    height: int
    relations: int  # for each level and one more, the address of the first relation that starts there or below


def _slot(store: Store, word: int) -> int:
    index = home(word * ODD_A, store.bits)
    while U32[store.slots + 4 * index] and I64[store.nodes + 8 * U32[store.slots + 4 * index]] != word:
        index = (index + 1) & ((1 << store.bits) - 1)
    return store.slots + 4 * index


def _node(store: Store, low: int, high: int) -> int:
    """With no room left it gives the empty set and sets `work` far below zero, so that the result is thrown away."""
    word = low | high << 32
    if not word:
        return 0
    slot = _slot(store, word)
    if U32[slot]:
        return U32[slot]
    if store.count >= 1 << store.most_bits - 1:
        store.work = -_OTHER
        return 0
    I64[store.nodes + 8 * store.count], U32[slot] = word, store.count
    store.count += 1
    if store.count > 1 << store.bits - 1:
        clear(store.slots, 4 << store.bits)
        store.bits += 1
        for number in range(2, store.count):
            U32[_slot(store, I64[store.nodes + 8 * number])] = number
    return store.count - 1


def _entry(store: Store, key: int) -> int:
    return store.cache + 16 * home(key * ODD_A, store.bits - 1)


def _kept(store: Store, key: int, result: int) -> int:
    entry = _entry(store, key)
    I64[entry], I64[entry + 8] = key, result
    store.work -= 1
    return result


def _cofactor(store: Store, reference: int, level: int, value: int) -> int:
    node = store.bdd + 32 * (max(reference, -reference) - 1)
    if I64[node + 8] != level:
        return reference
    return I64[node + 24 - 8 * value] if reference > 0 else -I64[node + 24 - 8 * value]


def loaded(store: Store, reference: int, level: int) -> int:
    """A function of the BDD, as a node of this level."""
    if reference == FALSE or level == store.height:
        return reference != FALSE
    key = _LOADED | level << 32 | reference & NAME_BITS
    if I64[_entry(store, key)] == key:
        return I64[_entry(store, key) + 8]
    low = loaded(store, _cofactor(store, reference, 2 * level, 0), level + 1)
    return _kept(store, key, _node(store, low, loaded(store, _cofactor(store, reference, 2 * level, 1), level + 1)))


def _union(store: Store, a: int, b: int) -> int:
    if a == b or not a or not b:
        return max(a, b)
    key = min(a, b) | max(a, b) << NODE_BITS
    if I64[_entry(store, key)] == key:
        return I64[_entry(store, key) + 8]
    one, other = I64[store.nodes + 8 * a], I64[store.nodes + 8 * b]
    low = _union(store, one & NAME_BITS, other & NAME_BITS)
    return _kept(store, key, _node(store, low, _union(store, one >> 32, other >> 32)))


def _moved(store: Store, child: int, level: int, reference: int, relation: Relation, old: int, new: int) -> int:
    """The image of a child, under the steps that take this level's bit from `old` to `new`."""
    if not child or (old != new and not U8[relation.written + level]):
        return 0
    reference = _cofactor(store, _cofactor(store, reference, 2 * level, old), 2 * level + 1, new)
    if reference == FALSE:
        return 0
    return child if level == relation.bottom else _image(store, child, level + 1, reference, relation)


def _image(store: Store, node: int, level: int, reference: int, relation: Relation) -> int:
    """The image of a saturated node, saturated."""
    key = _IMAGE | (relation.number << REFERENCE_BITS | reference & (1 << REFERENCE_BITS) - 1) << NODE_BITS | node
    if I64[_entry(store, key)] == key:
        return I64[_entry(store, key) + 8]
    low, high = I64[store.nodes + 8 * node] & NAME_BITS, I64[store.nodes + 8 * node] >> 32
    stay_low = _moved(store, low, level, reference, relation, 0, 0)
    new_low = _union(store, stay_low, _moved(store, high, level, reference, relation, 1, 0))
    stay_high = _moved(store, high, level, reference, relation, 1, 1)
    new_high = _union(store, stay_high, _moved(store, low, level, reference, relation, 0, 1))
    return _kept(store, key, _closed(store, new_low, new_high, level))


def _closed(store: Store, low: int, high: int, level: int) -> int:
    """The saturated node that grows from two saturated children."""
    first, end = I64[store.relations + 8 * level], I64[store.relations + 8 * level + 8]
    if first == end or not low | high:
        return _node(store, low, high)
    key = _CLOSED | low | high << NODE_BITS
    if I64[_entry(store, key)] == key:
        return I64[_entry(store, key) + 8]
    at, calm = first, 0
    while calm < end - first and store.work > 0:
        relation, before = Relation(at), low | high << 32
        low = _union(store, low, _moved(store, low, level, relation.root, relation, 0, 0))
        high = _union(store, high, _moved(store, low, level, relation.root, relation, 0, 1))
        high = _union(store, high, _moved(store, high, level, relation.root, relation, 1, 1))
        low = _union(store, low, _moved(store, high, level, relation.root, relation, 1, 0))
        store.work -= 1
        if before == low | high << 32:
            at, calm = first if at + Relation.SIZE == end else at + Relation.SIZE, calm + Relation.SIZE
        else:
            calm = 0
    return _kept(store, key, _node(store, low, high))


def saturated(store: Store, node: int, level: int) -> int:
    if not node or level == store.height:
        return node
    key = _SATURATED | node
    if I64[_entry(store, key)] == key:
        return I64[_entry(store, key) + 8]
    low = saturated(store, I64[store.nodes + 8 * node] & NAME_BITS, level + 1)
    return _kept(store, key, _closed(store, low, saturated(store, I64[store.nodes + 8 * node] >> 32, level + 1), level))
