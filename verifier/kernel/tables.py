"""Kernel source: hash tables that threads share without locks, and the one copy of each vector of words.

A slot is 0, or 32 bits of a hash above 32 bits that name what has it. A thread writes the thing first, and then
claims a slot by compare-and-swap. Tables grow only while no thread is using them. A hash never decides that two
things are equal.

A vector has a count, a tag, a spare word for its owner's use, and its items. It is named by a word, which is half of
its place in the arena: a positive multiple of 4.
"""

from verifier.kernel.language import (
    I32,
    I64,
    U32,
    acquired,
    compare_and_swap,
    copy,
    fetch_add,
    folded_product,
    unsigned_shift,
)
from verifier.kernel.threads import EXHAUSTED, HEAP_FULL, fail, own

ODD_A, ODD_B, ODD_C = 0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9
HASH_BITS, NAME_BITS = -1 << 32, (1 << 32) - 1
TAG, SPARE, ITEMS = 4, 8, 12
ARENA_BYTES = 1 << 32
CHUNK_BYTES = 1 << 15  # a thread takes this much of the arena at a time
QUOTA = 64  # and this much of the table's room


def hash_of(address: int, size: int, seed: int) -> int:
    """`size` is a multiple of 4."""
    mixed, end = seed ^ ODD_C, address + size
    while address + 16 <= end:
        mixed = folded_product(I64[address] ^ ODD_A, I64[address + 8] ^ mixed)
        address += 16
    if address + 8 <= end:
        mixed = folded_product(I64[address] ^ mixed, ODD_A)
        address += 8
    if address < end:
        mixed ^= U32[address]
    return folded_product(mixed, ODD_B) * ODD_A


def are_equal(one: int, other: int, size: int) -> int:
    """`size` is a multiple of 4."""
    difference = 0
    for offset in range(0, size - 4, 8):
        difference |= I64[one + offset] ^ I64[other + offset]
    if size & 4:
        difference |= I32[one + size - 4] ^ I32[other + size - 4]
    return not difference


def home(slot: int, bits: int) -> int:
    """Where the search for a hash, or for a slot's content, starts."""
    return unsigned_shift(slot, 64 - bits)


def settle(table: int, bits: int, slot: int) -> None:
    """Adds what is known not to be there."""
    index = home(slot, bits)
    while I64[table + 8 * index] or compare_and_swap(I64[table + 8 * index], 0, slot):
        index = (index + 1) & ((1 << bits) - 1)


def move_slots(start: int, end: int, table: int, bits: int) -> None:
    for at in range(start, end, 8):
        if I64[at]:
            settle(table, bits, I64[at])


def clear_spare_words(start: int, end: int) -> None:
    """Of the vectors in these slots."""
    for at in range(start, end, 8):
        if I64[at]:
            I32[place(I64[at] & NAME_BITS) + SPARE] = 0


def place(vector: int) -> int:
    return own.arena + 2 * vector


def size(vector: int) -> int:
    return I32[place(vector)]


def tag(vector: int) -> int:
    return I32[place(vector) + TAG]


def items(vector: int) -> int:
    return place(vector) + ITEMS


def item(vector: int, index: int) -> int:
    return I32[items(vector) + 4 * index]


def _make_room(length: int) -> None:
    if own.chunk + length > own.chunk_end:
        taken = max(length, CHUNK_BYTES)
        start = fetch_add(own.heap.top, taken)
        if start + taken > own.heap.end:
            fail(EXHAUSTED)
        own.chunk, own.chunk_end = start, start + taken


def allocate(length: int) -> int:
    """A word for bytes of the arena, which are not cleared."""
    length = (length + 7) & -8
    _make_room(length)
    own.chunk += length
    return (own.chunk - length - own.arena) >> 1


def intern(address: int, count: int, its_tag: int) -> int:
    """The vector with this tag, and with the `count` items that are at the address."""
    hashed, table, bits = hash_of(address, 4 * count, its_tag * ODD_B + count), own.heap.table, own.heap.bits
    index = home(hashed, bits)
    while True:
        slot = acquired(I64[table + 8 * index])
        if not slot:
            length = (ITEMS + 4 * count + 7) & -8
            vector = _draft(address, count, its_tag, length)
            slot = compare_and_swap(I64[table + 8 * index], 0, hashed & HASH_BITS | vector)
            if not slot:
                own.chunk += length
                own.quota -= 1
                return vector
        vector = slot & NAME_BITS
        is_alike = not (slot ^ hashed) & HASH_BITS and size(vector) == count and tag(vector) == its_tag
        if is_alike and are_equal(items(vector), address, 4 * count):
            return vector
        index = (index + 1) & ((1 << bits) - 1)


def _draft(address: int, count: int, its_tag: int, length: int) -> int:
    """Writes the vector where the thread's next one goes."""
    if not own.quota:
        if fetch_add(own.heap.room, -QUOTA) < QUOTA:
            fetch_add(own.heap.room, QUOTA)
            fail(HEAP_FULL)
        own.quota = QUOTA
    _make_room(length)
    at = own.chunk
    I32[at], I32[at + TAG], I32[at + SPARE] = count, its_tag, 0
    copy(at + ITEMS, address, 4 * count)
    return (at - own.arena) >> 1


def finish(start: int, its_tag: int) -> int:
    """The vector of the words that were pushed since the scratch stack stood at `start`. They are popped."""
    vector = intern(start, (own.scratch - start) >> 2, its_tag)
    own.scratch = start
    return vector
