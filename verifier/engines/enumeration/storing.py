"""Kernel source: the states that a search has met, and the orders in which it expands them.

A state is stored whole, in a row that its number names. Each thread takes rows and room for edges in blocks, so some
rows stay empty. Successors wait in a batch while their places in the table are fetched from memory.

Soundness: a state is marked as expanded only once all its successors are stored. A thread that fails leaves its
state unmarked, and what it has stored by then does no harm.
"""

from verifier.engines.enumeration.expansion import (
    Rules,
    Source,
    expand,
    is_visible,
    judge,
    judge_initial,
    key_offset,
    key_width,
    state_of,
)
from verifier.kernel.language import (
    I64,
    U8,
    U32,
    Struct,
    acquired,
    address_of,
    compare_and_swap,
    copy,
    fetch_add,
    folded_product,
    prefetch,
    unsigned_shift,
)
from verifier.kernel.successors import Entry, Step, copy_state, forget_successors
from verifier.kernel.tables import HASH_BITS, NAME_BITS, ODD_A, ODD_B, are_equal, hash_of, home, settle
from verifier.kernel.threads import EXHAUSTED, STORE_FULL, attempt, fail, own, reserve

NO_STATE = -1
NO_PARENT = NAME_BITS
STORED, EXPANDED = 1, 2  # the marks of a row
BLOCK = 128  # rows
EDGE_BLOCK = 1 << 16  # bytes
BATCH = 32  # the most states whose successors wait together...
BATCH_BYTES = 1 << 13  # ...and what those may take of the processor's cache
FORWARD, BACKWARD = 0, 1  # the seeds of the dives that choose no successor at random
# The edges of a state are: their count, the label of a run that ends there, and a target and a label for each.
REST, EDGES, EDGE_BYTES = 4, 8, 8


class Store(Struct):
    rules: Rules
    rows: int
    row_bytes: int
    parents: int
    marks: int
    edges_of: int  # for each state the address of its edges, or 0
    edges_end: int
    table: int
    bits: int
    limit: int  # on `count`, until the table grows
    chunk: int  # how many states a thread takes from the queue at a time
    until: int
    stops: int
    level_end: int
    depth: int
    padding: int  # the fields below are written all the time, so they have a cache line of their own
    count: int  # of rows
    cursor: int  # the first row that no thread has taken
    edges_top: int


class Share(Struct):
    """One thread's part in a search."""

    store: Store
    block: int
    block_end: int
    edge_block: int
    edge_block_end: int
    current: int  # the state in hand, which is the one to blame for a failure
    resume: int  # every state before this one that the thread has taken is expanded
    stored: int
    visible: int
    expanded: int
    doubted: int
    counts: int  # the address of a count for each part


class Dive(Struct):
    bottom: int
    top: int
    end: int
    seed: int
    random: int


def row(store: Store, number: int) -> int:
    return store.rows + number * store.row_bytes


def find(store: Store, entry: Entry) -> int:
    offset, width, index = key_offset(store.rules), key_width(store.rules), home(entry.hash, store.bits)
    while True:
        slot = acquired(I64[store.table + 8 * index])
        if not slot:
            return NO_STATE
        number = (slot & NAME_BITS) - 1
        if not (slot ^ entry.hash) & HASH_BITS and are_equal(
            row(store, number) + offset, state_of(entry) + offset, width
        ):
            return number
        index = (index + 1) & ((1 << store.bits) - 1)


def insert(share: Share, entry: Entry, parent: int) -> int:
    """The number of the state, which another thread may have stored meanwhile."""
    store = share.store
    if share.block == share.block_end:
        _take_block(share)
    number, offset, width = share.block, key_offset(store.rules), key_width(store.rules)
    copy_state(row(store, number), state_of(entry), store.row_bytes)
    index = home(entry.hash, store.bits)
    while True:
        at = store.table + 8 * index
        if not I64[at] and not compare_and_swap(I64[at], 0, entry.hash & HASH_BITS | number + 1):
            break
        slot = acquired(I64[at])
        other = (slot & NAME_BITS) - 1
        if not (slot ^ entry.hash) & HASH_BITS and are_equal(
            row(store, other) + offset, row(store, number) + offset, width
        ):
            return other
        index = (index + 1) & ((1 << store.bits) - 1)
    U32[store.parents + 4 * number], U8[store.marks + number] = parent, STORED
    share.block += 1
    share.stored += 1
    share.visible += is_visible(store.rules, state_of(entry))
    return number


def _take_block(share: Share) -> None:
    store = share.store
    while True:
        count = acquired(store.count)
        if count + BLOCK > store.limit:
            fail(STORE_FULL)
        if compare_and_swap(store.count, count, count + BLOCK) == count:
            share.block, share.block_end = count, count + BLOCK
            return


def end_block(share: Share) -> None:
    """Gives the rest of the block back if it is the last, and otherwise leaves it empty."""
    if share.block < share.block_end:
        compare_and_swap(share.store.count, share.block_end, share.block)
        share.block = share.block_end


def _meet(share: Share, entry: Entry, parent: int) -> int:
    number = find(share.store, entry)
    if number != NO_STATE:
        return number if entry.is_allowed else NO_STATE
    return insert(share, entry, parent) if judge(share.store.rules, entry) else NO_STATE


def admit(share: Share, end: int) -> None:
    """Stores initial states, from the entry at `share.current` on."""
    while share.current < end:
        judge_initial(share.store.rules, Entry(share.current))
        _meet(share, Entry(share.current), NO_PARENT)
        share.current += own.stride


def room_for_edges(share: Share, count: int) -> int:
    size = EDGES + EDGE_BYTES * count
    if share.edge_block + size > share.edge_block_end:
        taken = max(size, EDGE_BLOCK)
        start = fetch_add(share.store.edges_top, taken)
        if start + taken > share.store.edges_end:
            fail(EXHAUSTED)
        share.edge_block, share.edge_block_end = start, start + taken
    return share.edge_block


def keep_edges(share: Share, number: int, end: int, rest: int) -> None:
    """Makes what has been written at `room_for_edges` the edges of a state."""
    start = share.edge_block
    U32[start], U32[start + REST] = (end - start - EDGES) // EDGE_BYTES, rest
    I64[share.store.edges_of + 8 * number], share.edge_block = start, end


def _record_edges(share: Share, source: Source, first: int) -> None:
    edge = room_for_edges(share, (source.end - first) // own.stride + 1) + EDGES
    if source.stuttering:
        U32[edge], U32[edge + 4] = source.number, source.stuttering
        edge += EDGE_BYTES
    for at in range(first, source.end, own.stride):
        if Entry(at).number != NO_STATE:
            U32[edge], U32[edge + 4] = Entry(at).number, Entry(at).label
            edge += EDGE_BYTES
    keep_edges(share, source.number, edge, source.rest)


def _commit(share: Share, sources: int, end: int) -> None:
    """Stores the successors of a batch."""
    store, first, log = share.store, own.out_start, own.log_start
    for at in range(first, Source(end - Source.SIZE).end, own.stride):
        slot = I64[store.table + 8 * home(Entry(at).hash, store.bits)]
        if slot and not (slot ^ Entry(at).hash) & HASH_BITS:
            prefetch(row(store, (slot & NAME_BITS) - 1) + key_offset(store.rules))
    for address in range(sources, end, Source.SIZE):
        source = Source(address)
        share.current = source.number
        for at in range(first, source.end, own.stride):
            Entry(at).number = _meet(share, Entry(at), source.number)
        if store.rules.label_bytes:
            _record_edges(share, source, first)
        for at in range(log, source.log_end, Step.SIZE):
            I64[share.counts + 8 * Step(at).part] += 1
        U8[store.marks + source.number] = EXPANDED
        share.expanded += 1
        share.doubted += source.is_doubted != 0
        first, log = source.end, source.log_end


def _expand_batch(share: Share, first: int, end: int, sources: int) -> None:
    """Expands some states from `first` on. `share.current` ends as the first that is left."""
    store = share.store
    for number in range(first, end):
        share.current = number
        if U8[store.marks + number] == STORED:
            source, start = Source(I64[sources]), own.out
            if source.address == sources + 8 + BATCH * Source.SIZE or start > own.out_start + BATCH_BYTES:
                return
            source.number = number
            expand(store.rules, row(store, number), source)
            I64[sources] += Source.SIZE
            for at in range(start, own.out, own.stride):
                prefetch(store.table + 8 * home(Entry(at).hash, store.bits))
    share.current = end


def expand_rows(share: Share, first: int, end: int) -> None:
    sources = reserve(8 + BATCH * Source.SIZE)  # the address of the next one, and then the batch
    while first < end:
        forget_successors()
        share.resume, I64[sources] = first, sources + 8
        why = attempt(address_of(_expand_batch), share.address, first, end, sources)
        first = share.current
        if I64[sources] > sources + 8:
            _commit(share, sources + 8, I64[sources])
        if why:
            share.current = first
            fail(why)
    share.resume, own.scratch = end, sources


def _take_chunks(share: Share) -> None:
    store = share.store
    while not acquired(store.stops):
        first = fetch_add(store.cursor, store.chunk)
        if first >= store.until:
            return
        expand_rows(share, first, min(first + store.chunk, store.until))


def sweep(share: Share) -> None:
    """Expands rows up to `until`, together with other threads. One that fails stops the others."""
    why = attempt(address_of(_take_chunks), share.address, 0, 0, 0)
    end_block(share)
    if why:
        fetch_add(share.store.stops, 1)
        fail(why)


def sweep_levels(share: Share, budget: int, widest: int) -> None:
    """Expands level after level on one thread, until `budget` rows are done or a level is worth sharing."""
    store = share.store
    while budget > 0:
        start = store.cursor
        store.until = min(store.level_end, start + budget)
        sweep(share)
        store.cursor = store.until
        budget -= store.until - start
        if store.cursor < store.level_end or not 0 < store.count - store.cursor <= widest:
            return
        store.depth, store.level_end = store.depth + 1, store.count


def copy_rows(store: Store, old: int, old_bytes: int) -> None:
    """Fills a store whose states have become wider, and whose table is empty."""
    for number in range(store.count):
        if U8[store.marks + number]:
            copy(row(store, number), old + number * old_bytes, old_bytes)
    enter_rows(store)


def enter_rows(store: Store) -> None:
    """Fills an empty table."""
    offset, width = key_offset(store.rules), key_width(store.rules)
    for number in range(store.count):
        if U8[store.marks + number]:
            settle(store.table, store.bits, hash_of(row(store, number) + offset, width, 0) & HASH_BITS | number + 1)


def follow_edges(store: Store, distance: int) -> None:
    """Corrects the addresses of edges that have moved this far."""
    for at in range(store.edges_of, store.edges_of + 8 * store.count, 8):
        if I64[at]:
            I64[at] += distance


def first_queued(store: Store) -> int:
    """The first state of the level that is not expanded, or else the level's end."""
    number = 0
    while number < store.level_end and U8[store.marks + number] != STORED:
        number += 1
    return number


# Depth first


def draw(dive: Dive) -> int:
    dive.random += ODD_A
    return unsigned_shift(folded_product(dive.random, dive.random ^ ODD_B), 33)


def first_step(entry: Entry) -> Step:
    step = Step(entry.step)
    while step.previous:
        step = Step(step.previous)
    return step


def liking(dive: Dive, step: Step) -> int:
    """A random number that the seed fixes for the step's statement or action."""
    return unsigned_shift(folded_product(dive.seed * ODD_A ^ step.part + 1, ODD_B) * ODD_A, 32)


def urgency(dive: Dive, entry: Entry) -> int:
    """A random number, on a scale that the seed fixes for each process or action.

    So in one run some lag behind and others rush ahead (Groce and others, Swarm Testing, ISSTA 2012).
    """
    step = first_step(entry)
    pace = unsigned_shift(folded_product(dive.seed * ODD_B ^ step.actor + 1, ODD_A) * ODD_B, 32)
    if dive.seed & 1:  # strict priorities, so that a process may wait until nothing else can move
        return pace << 28 | draw(dive) >> 3
    return (1 << 50) // (draw(dive) + 1) << pace % (1 + dive.seed % 7) + liking(dive, step) % (1 + dive.seed % 5)


def postpone(dive: Dive, number: int) -> None:
    if dive.top + 4 > dive.end:
        fail(EXHAUSTED)
    U32[dive.top] = number
    dive.top += 4


def _postpone_successors(share: Share, dive: Dive) -> None:
    """The last to be pushed is the next to be expanded."""
    first, best, most = dive.top, dive.top, -1
    for at in range(own.out_start, own.out, own.stride):
        entry = Entry(own.out - own.stride - (at - own.out_start) if dive.seed == BACKWARD else at)
        if entry.number != NO_STATE and U8[share.store.marks + entry.number] == STORED:
            wish = urgency(dive, entry) if dive.seed > BACKWARD else dive.top
            if wish > most:
                best, most = dive.top, wish
            postpone(dive, entry.number)
    if dive.top > first:
        U32[best], U32[dive.top - 4] = U32[dive.top - 4], U32[best]


def descend_by(share: Share, dive: Dive, budget: int) -> None:
    """Expands up to `budget` states, depth first."""
    while budget and dive.top > dive.bottom:
        number = U32[dive.top - 4]
        if U8[share.store.marks + number] == STORED:
            expand_rows(share, number, number + 1)
            dive.top -= 4
            _postpone_successors(share, dive)
            budget -= 1
        else:
            dive.top -= 4
