"""Kernel source: fair cycles in the product of a store's edges and an automaton, and ways to and through them.

This is `engines/explicit/cycles.py` for a product that is never stored. A node is a column, which is a state of the
automaton, and a state of the store. Python says how the automaton moves, once for each column and each label.
"""

from verifier.engines.enumeration.expansion import SOURCE_VISIBLE
from verifier.engines.enumeration.storing import EDGE_BYTES, EDGES, REST, Store
from verifier.kernel.language import I32, I64, U8, U32, Struct
from verifier.kernel.memos import MISSING, recall6, remember
from verifier.kernel.tables import intern, items, size
from verifier.kernel.threads import EXHAUSTED, ask, fail, own, reserve

# The place of a node is its height on the stack while its component is open, and otherwise one of these.
UNSEEN, UNFAIR, FIRST_FAIR = 0, -1, -2  # each fair component has the next lower number
_BY_LABEL, _BY_ATOMS = 1, 2  # memo sites
# A choice is a column, whether the edge's own misses count, and a mask of further misses. The choices of a column and
# a label follow one word, which says whether the automaton accepts there whatever follows.
KEEPS, EXTRA = 4, 8


class Product(Struct):
    store: Store
    service: int
    initial_count: int
    shift: int  # of the column in a node
    places: int
    visits: int
    most_nodes: int
    atoms: int  # the address of a mask of the bits of a label that the automaton reads
    mask_bytes: int  # of misses: the conditions of fairness, and then the automaton's
    has_ends: int  # whether a finite run can be accepted
    open: int  # the nodes of the open components, as a stack
    open_end: int
    work: int
    work_end: int
    roots: int  # nodes whose components are to be found again
    roots_top: int
    roots_end: int
    found: int  # the number of the last fair component, or UNFAIR
    is_done: int  # whether a finite run is accepted
    stamp: int  # marks the visits of the latest search for a way


class Arc(Struct):
    target: int
    label: int
    choice: int
    before: int  # in a search for a way: the address of the arc that leads to its source, or 0


class Frame(Struct):
    """A node under Tarjan's search. The nodes that it has yet to follow are above it on the stack."""

    node: int
    low: int
    caller: int
    has_loop: int


def _choices(product: Product, column: int, label: int) -> int:
    known = recall6(_BY_LABEL, product.service, column, label, 0, 0, 0)
    if known != MISSING:
        return known
    rules = product.store.rules
    length = rules.label_bytes - 2 * rules.mask_bytes
    bits = reserve(length)
    for offset in range(0, length, 8):
        I64[bits + offset] = I64[items(label) + 2 * rules.mask_bytes + offset] & I64[product.atoms + offset]
    atoms = intern(bits, length >> 2, 0)
    own.scratch = bits
    known = recall6(_BY_ATOMS, product.service, column, atoms, 0, 0, 0)
    return remember(known if known != MISSING else remember(ask(product.service, column, atoms, 0, 0)))


def _edges(product: Product, node: int) -> int:
    return I64[product.store.edges_of + 8 * (node & ((1 << product.shift) - 1))]


def _push_arcs(product: Product, node: int) -> int:
    """Puts the node's arcs on the scratch stack, and returns where they start."""
    start, edges, column, label, choices = own.scratch, _edges(product, node), node >> product.shift, 0, 0
    for edge in range(edges + EDGES, edges + EDGES + EDGE_BYTES * U32[edges] if edges else 0, EDGE_BYTES):
        if U32[edge + 4] != label:
            label = U32[edge + 4]
            choices = _choices(product, column, label)
        for choice in range(items(choices) + 4, items(choices) + 4 * size(choices), EXTRA + product.mask_bytes):
            arc = Arc(reserve(Arc.SIZE))
            arc.target, arc.label, arc.choice = U32[choice] << product.shift | U32[edge], label, choice
            if arc.target >= product.most_nodes:
                fail(EXHAUSTED)
    return start


def _is_done(product: Product, node: int) -> int:
    edges = _edges(product, node)
    return product.has_ends and edges and I32[items(_choices(product, node >> product.shift, U32[edges + REST]))]


def _missed(product: Product, arc: Arc, offset: int) -> int:
    is_own = offset < product.store.rules.mask_bytes and I32[arc.choice + KEEPS]
    return I64[arc.choice + EXTRA + offset] | (I64[items(arc.label) + offset] if is_own else 0)


def _owed(product: Product, node: int, offset: int) -> int:
    return I64[items(U32[_edges(product, node) + REST]) + product.store.rules.mask_bytes + offset]


def _place(product: Product, node: int) -> int:
    return product.places + 4 * node


def _open(product: Product, node: int, frame: Frame, height: int) -> int:
    """Starts on a node, and returns the new top of the stack of work."""
    arcs, top = _push_arcs(product, node), frame.address + Frame.SIZE
    if top + own.scratch - arcs + Frame.SIZE > product.work_end or product.open + 8 * height >= product.open_end:
        fail(EXHAUSTED)
    I32[_place(product, node)], I64[product.open + 8 * height] = height, node
    frame.node, frame.low, frame.has_loop = node, height, 0
    for at in range(arcs, own.scratch, Arc.SIZE):
        target = Arc(at).target
        place = I32[_place(product, target)]
        if place == UNSEEN:
            I64[top] = target
            top += 8
        elif place > 0:
            frame.low, frame.has_loop = min(frame.low, place), 1
    own.scratch = arcs
    product.is_done |= _is_done(product, node)
    return top


def _search_from(product: Product, root: int) -> None:
    """Tarjan's algorithm (SIAM J. Comput. 1972)."""
    frame, height = Frame(product.work), 1
    frame.caller = 0
    top = _open(product, root, frame, height)
    while frame.address:
        if top > frame.address + Frame.SIZE:
            top -= 8
            target = I64[top]
            place = I32[_place(product, target)]
            if place == UNSEEN:
                Frame(top).caller = frame.address
                frame, height = Frame(top), height + 1
                top = _open(product, target, frame, height)
            elif place > 0:
                frame.low = min(frame.low, place)
            continue
        if frame.low < I32[_place(product, frame.node)]:
            Frame(frame.caller).low = min(Frame(frame.caller).low, frame.low)
        else:
            _close(product, frame.low, height + 1, frame.has_loop)
            height = frame.low - 1
        frame, top = Frame(frame.caller), frame.address


def _close(product: Product, first: int, end: int, has_loop: int) -> None:
    """Judges the component at these heights. If only strong conditions fail, it is searched without their states."""
    if end - first == 1 and not has_loop:
        I32[_place(product, I64[product.open + 8 * first])] = UNFAIR
        return
    rules, unmet = product.store.rules, _unmet(product, first, end)
    strong, others = 0, 0
    for offset in range(0, product.mask_bytes, 8):
        mask = I64[rules.strong + offset] if offset < rules.mask_bytes else 0
        strong |= I64[unmet + offset] & mask
        others |= I64[unmet + offset] & ~mask
    product.found -= not (strong or others)
    for height in range(first, end):
        node = I64[product.open + 8 * height]
        I32[_place(product, node)] = UNFAIR if strong or others else product.found
        if strong and not others and not _owes(product, node, unmet):
            if product.roots_top == product.roots_end:
                fail(EXHAUSTED)
            I32[_place(product, node)], I64[product.roots_top] = UNSEEN, node
            product.roots_top += 8
    own.scratch = unmet


def _owes(product: Product, node: int, unmet: int) -> int:
    owed = 0
    for offset in range(0, product.store.rules.mask_bytes, 8):
        owed |= _owed(product, node, offset) & I64[unmet + offset]
    return owed


def _unmet(product: Product, first: int, end: int) -> int:
    """Puts on the scratch stack the conditions that keep a cycle through the whole component from being fair."""
    rules, missed = product.store.rules, reserve(product.mask_bytes)
    for offset in range(0, product.mask_bytes, 8):
        I64[missed + offset] = -1
    for height in range(first, end):
        arcs = _push_arcs(product, I64[product.open + 8 * height])
        for at in range(arcs, own.scratch, Arc.SIZE):
            if I32[_place(product, Arc(at).target)] >= first:
                for offset in range(0, product.mask_bytes, 8):
                    I64[missed + offset] &= _missed(product, Arc(at), offset)
        own.scratch = arcs
    for offset in range(0, rules.mask_bytes, 8):
        owed = ~I64[rules.strong + offset]
        for height in range(first, end if I64[missed + offset] & ~owed else first):
            owed |= _owed(product, I64[product.open + 8 * height], offset)
        I64[missed + offset] &= owed
    return missed


def find_components(product: Product) -> None:
    """Gives each node that can be reached its place."""
    for state in range(product.initial_count):
        if U8[product.store.marks + state] and I32[_place(product, state)] == UNSEEN:
            _search_from(product, state)
    while product.roots_top > product.roots:
        product.roots_top -= 8
        if I32[_place(product, I64[product.roots_top])] == UNSEEN:
            _search_from(product, I64[product.roots_top])


# Ways. Each search is breadth first, and returns the address of the last arc.


def _enqueue(product: Product, top: int, arc: Arc, before: int) -> int:
    if top + Arc.SIZE > product.work_end:
        fail(EXHAUSTED)
    queued, I32[product.visits + 4 * arc.target] = Arc(top), product.stamp
    queued.target, queued.label, queued.choice, queued.before = arc.target, arc.label, arc.choice, before
    return top + Arc.SIZE


def _start(product: Product, top: int, node: int) -> int:
    arc = Arc(reserve(Arc.SIZE))
    arc.target, arc.label, arc.choice = node, 0, 0
    own.scratch = arc.address
    return _enqueue(product, top, arc, 0)


def stem(product: Product) -> int:
    """A shortest way to a node at which the automaton is done or, if there is none, to a fair component."""
    product.stamp += 1
    head, top = product.work, product.work
    for state in range(product.initial_count):
        if U8[product.store.marks + state]:
            top = _start(product, top, state)
    while head < top:
        node = Arc(head).target
        if _is_done(product, node) if product.is_done else I32[_place(product, node)] <= FIRST_FAIR:
            return head
        arcs = _push_arcs(product, node)
        for at in range(arcs, own.scratch, Arc.SIZE):
            if I32[product.visits + 4 * Arc(at).target] != product.stamp:
                top = _enqueue(product, top, Arc(at), head)
        own.scratch = arcs
        head += Arc.SIZE
    return 0


def _meets(product: Product, arc: Arc, unmet: int) -> int:
    met = 0
    for offset in range(0, product.mask_bytes, 8):
        met |= I64[unmet + offset] & ~_missed(product, arc, offset)
    return met


def route(product: Product, start: int, unmet: int, goal: int) -> int:
    """A shortest way inside a component: through an arc that meets some of `unmet`, or if that is 0 to `goal`."""
    product.stamp += 1
    head, top, component = product.work, _start(product, product.work, start), I32[_place(product, start)]
    while head < top:
        arcs = _push_arcs(product, Arc(head).target)
        for at in range(arcs, own.scratch, Arc.SIZE):
            arc = Arc(at)
            if I32[_place(product, arc.target)] == component:
                if _meets(product, arc, unmet) if unmet else arc.target == goal:
                    return _enqueue(product, top, arc, head) - Arc.SIZE
                if I32[product.visits + 4 * arc.target] != product.stamp:
                    top = _enqueue(product, top, arc, head)
        own.scratch = arcs
        head += Arc.SIZE
    return 0


def collect_bits(store: Store, into: int) -> None:
    """Sets each bit that the label of some edge from a visible state has."""
    rules = store.rules
    for state in range(store.count):
        edges = I64[store.edges_of + 8 * state]
        if edges and I64[items(U32[edges + REST]) + 2 * rules.mask_bytes] >> SOURCE_VISIBLE & 1:
            for edge in range(edges + EDGES, edges + EDGES + EDGE_BYTES * U32[edges], EDGE_BYTES):
                for offset in range(0, rules.label_bytes, 8):
                    I64[into + offset] |= I64[items(U32[edge + 4]) + offset]
