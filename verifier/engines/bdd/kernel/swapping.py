"""Kernel source: a diagram with an array for each level, so that two levels can be swapped in one pass.

Such a *layer* has a word for each node, with its two children as places in the layer below. Place 0 is the empty set.
The caller supplies room for twice as many nodes as the upper layer has, and TABLE_BYTES of scratch for each.
"""

from verifier.kernel.language import I64, U32, clear
from verifier.kernel.tables import NAME_BITS, ODD_A, home

TABLE_BYTES = 64
_COUNT, _BITS, _KEYS, _SLOTS = 0, 8, 16, 24


def _begin(table: int, nodes: int, keys: int) -> None:
    bits = 2
    while 1 << bits < 4 * nodes:
        bits += 1
    I64[table + _COUNT], I64[table + _BITS], I64[table + _KEYS] = 0, bits, keys
    clear(table + _SLOTS, 4 << bits)


def _place(table: int, key: int) -> int:
    """The key's place among those so far, to which it is added if it is new."""
    bits, keys = I64[table + _BITS], I64[table + _KEYS]
    index = home(key * ODD_A, bits)
    while True:
        slot = table + _SLOTS + 4 * index
        if not U32[slot]:
            I64[keys + 8 * I64[table + _COUNT]] = key
            I64[table + _COUNT] += 1
            U32[slot] = I64[table + _COUNT]
        if I64[keys + 8 * U32[slot] - 8] == key:
            return U32[slot] - 1
        index = (index + 1) & ((1 << bits) - 1)


def peel(numbers: int, count: int, nodes: int, layer: int, children: int, table: int) -> int:
    """Makes the layer of the nodes with these numbers, and lists their children. Returns how many those are.

    The result is negative if the level is idle: its bit has one value, or plays no part.
    """
    _begin(table, count, children)
    lows, highs, differences = 0, 0, 0
    for at in range(count):
        word = I64[nodes + 8 * I64[numbers + 8 * at]]
        low = _place(table, word & NAME_BITS)
        high = _place(table, word >> 32)
        I64[layer + 8 * at] = low | high << 32
        lows, highs, differences = lows | low, highs | high, differences | low ^ high
    return I64[table + _COUNT] if lows and highs and differences else -I64[table + _COUNT]


def swap(upper: int, count: int, lower: int, new_upper: int, new_lower: int, table: int) -> int:
    """Returns the number of nodes in the new lower layer. The upper one keeps its functions, in their places."""
    _begin(table, count, new_lower)
    for at in range(count):
        word = I64[upper + 8 * at]
        low, high = I64[lower + 8 * (word & NAME_BITS)], I64[lower + 8 * (word >> 32)]
        new_low = _place(table, low & NAME_BITS | high << 32)
        I64[new_upper + 8 * at] = new_low | _place(table, low >> 32 | high >> 32 << 32) << 32
    return I64[table + _COUNT]
