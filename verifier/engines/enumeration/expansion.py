"""Kernel source: one state's successors, with their tests, keys and labels.

Whatever is false or undefined fails, and Python then hands the state to the interpreter.

A symmetry is proved as the search goes. The front end has checked that the permutations fix the model's constants, so
a state and its image behave alike unless something depends on the order of the permuted values, as CHOOSE may. The
model raises a doubt wherever that could be. Every image of a state with a doubt is then evaluated too.
"""

from verifier.kernel.language import I64, U8, Struct, address_of, clear, invoke
from verifier.kernel.successors import Entry, Step, add_entry, copy_state
from verifier.kernel.tables import are_equal, hash_of, intern
from verifier.kernel.threads import ASYMMETRIC, UNSURE, attempt, fail, own, reserve

# The bits of an edge's label. The atoms follow them, and the masks of fairness precede them, in words of their own.
SOURCE_VISIBLE, TARGET_VISIBLE, FIRST_FREE_BIT = 0, 1, 2


class Call(Struct):
    code: int
    argument: int
    bit: int  # that it sets in a label


class Calls(Struct):
    start: int
    end: int


class Rules(Struct):
    """What every search of one run does in a state."""

    successors: int
    is_visible: int
    initials: Calls
    invariants: Calls
    steps: Calls
    deadlocks: Calls
    constraints: Calls
    action_constraints: Calls
    key: int  # 0 if a state is its own key
    key_width: int
    permute: int
    permutations: int
    # A label is: the conditions that an edge misses, the strong ones that its source enables, and its own bits.
    label_bytes: int  # 0 if there are no labels
    mask_bytes: int
    strong: int  # the address of a mask
    enabled: Calls
    taken: Calls
    state_atoms: Calls
    step_atoms: Calls
    always_stutters: int


class Source(Struct):
    """A state that has been expanded. Its entries end where those of the next begin."""

    number: int
    end: int
    log_end: int
    stuttering: int  # the label of its step to itself, or 0 if it has none
    rest: int  # the label of a run that ends here
    is_doubted: int


def state_of(entry: Entry) -> int:
    return entry.address + Entry.SIZE


def is_visible(rules: Rules, state: int) -> int:
    return not rules.is_visible or invoke(rules.is_visible, state)


def _answer(call: Call) -> int:
    return invoke(call.code, call.argument)


def all_pass(calls: Calls) -> int:
    at = calls.start
    while at < calls.end and _answer(Call(at)):
        at += Call.SIZE
    return at == calls.end


def _require(calls: Calls) -> None:
    if not all_pass(calls):
        fail(UNSURE)


def list_successors(rules: Rules, state: int) -> None:
    """Adds the entries, and tests the goals about steps and deadlock."""
    first, own.now = own.out, state
    invoke(rules.successors)
    if own.out == first:
        _require(rules.deadlocks)
    elif rules.steps.start < rules.steps.end or rules.action_constraints.start < rules.action_constraints.end:
        for at in range(first, own.out, own.stride):
            own.next = state_of(Entry(at))
            _require(rules.steps)
            Entry(at).is_allowed = all_pass(rules.action_constraints)


def key_offset(rules: Rules) -> int:
    """A key follows its state, in an entry and in the store."""
    return own.width if rules.key else 0


def key_width(rules: Rules) -> int:
    return rules.key_width if rules.key else own.width


def identify(rules: Rules, entry: Entry) -> None:
    key = state_of(entry) + key_offset(rules)
    if rules.key:
        invoke(rules.key, state_of(entry), key)
    entry.hash = hash_of(key, key_width(rules), 0)


def expand(rules: Rules, state: int, source: Source) -> None:
    first, doubts = own.out, own.doubts
    list_successors(rules, state)
    source.is_doubted = own.doubts != doubts and rules.permutations
    if rules.label_bytes:
        _label(rules, state, first, source)
    for at in range(first, own.out, own.stride):
        identify(rules, Entry(at))
    if source.is_doubted:
        _as_proof(address_of(_expand_images), rules, state, first)
    source.end, source.log_end = own.out, own.log


def _judged(rules: Rules, state: int, is_allowed: int) -> int:
    own.now = state
    _require(rules.invariants)
    return is_allowed and all_pass(rules.constraints)


def judge(rules: Rules, entry: Entry) -> int:
    """Tests the invariants of a new state, and returns whether it is inside the constraints."""
    doubts = own.doubts
    is_inside = _judged(rules, state_of(entry), entry.is_allowed)
    if own.doubts != doubts and rules.permutations:
        _as_proof(address_of(_judge_images), rules, entry.address, is_inside)
    return is_inside


def judge_initial(rules: Rules, entry: Entry) -> None:
    own.now = state_of(entry)
    _require(rules.initials)
    identify(rules, entry)


# The proof of symmetry


def _as_proof(code: int, rules: Rules, a: int, b: int) -> None:
    """The state itself has passed, so an image that does not is unlike it."""
    why = attempt(code, rules.address, a, b, 0)
    if why:
        fail(ASYMMETRIC if why == UNSURE else why)


def _judge_images(rules: Rules, entry: Entry, is_inside: int) -> None:
    image = reserve(own.width)
    for number in range(1, rules.permutations):
        invoke(rules.permute, state_of(entry), image, number)
        if _judged(rules, image, entry.is_allowed) != is_inside:
            fail(UNSURE)


def _expand_images(rules: Rules, state: int, first: int) -> None:
    """Each successor of an image must have the key of a successor of the state, by the same action."""
    image, end, log = reserve(own.width), own.out, own.log
    for number in range(1, rules.permutations):
        invoke(rules.permute, state, image, number)
        list_successors(rules, image)
        for at in range(end, own.out, own.stride):
            identify(rules, Entry(at))
            if not _is_among(rules, Entry(at), first, end):
                fail(UNSURE)
        own.out, own.log = end, log


def _is_among(rules: Rules, entry: Entry, first: int, end: int) -> int:
    key = state_of(entry) + own.width
    for at in range(first, end, own.stride):
        other = Entry(at)
        is_alike = other.hash == entry.hash and other.is_allowed >= entry.is_allowed
        is_alike = is_alike and Step(other.step).part == Step(entry.step).part
        if is_alike and are_equal(state_of(other) + own.width, key, rules.key_width):
            return 1
    return 0


# Labels


def _has_bit(address: int, bit: int) -> int:
    return U8[address + (bit >> 3)] >> (bit & 7) & 1


def _flip_bit(address: int, bit: int) -> None:
    U8[address + (bit >> 3)] ^= 1 << (bit & 7)


def _mark_true(calls: Calls, address: int) -> None:
    for at in range(calls.start, calls.end, Call.SIZE):
        if _answer(Call(at)):
            _flip_bit(address, Call(at).bit)


def _label(rules: Rules, state: int, first: int, source: Source) -> None:
    """As `engines/explicit/labels.py` does. An action is enabled only in visible states."""
    common, masks, end = reserve(rules.label_bytes), rules.mask_bytes, own.out
    clear(common, rules.label_bytes)
    if is_visible(rules, state):
        _flip_bit(common + 2 * masks, SOURCE_VISIBLE)
        _mark_true(rules.enabled, common)
        for offset in range(0, masks, 8):
            I64[common + masks + offset] = I64[common + offset] & I64[rules.strong + offset]
            I64[common + offset] |= I64[rules.strong + offset]
    else:
        for at in range(rules.enabled.start, rules.enabled.end, Call.SIZE):
            _flip_bit(common, Call(at).bit)
    _mark_true(rules.state_atoms, common + 2 * masks)
    for at in range(first, end, own.stride):
        if Entry(at).is_allowed:
            Entry(at).label = _edge_label(rules, common, Entry(at))
    stutters = rules.always_stutters or first == end
    source.rest = _edge_label(rules, common, add_entry(state, 0))
    source.stuttering = source.rest if stutters else 0
    own.out, own.scratch = end, common


def _edge_label(rules: Rules, common: int, entry: Entry) -> int:
    label, own.next = reserve(rules.label_bytes), state_of(entry)
    copy_state(label, common, rules.label_bytes)
    if is_visible(rules, own.next):
        _flip_bit(label + 2 * rules.mask_bytes, TARGET_VISIBLE)
    _mark_true(rules.step_atoms, label + 2 * rules.mask_bytes)
    for at in range(rules.taken.start, rules.taken.end, Call.SIZE):
        if _has_bit(label, Call(at).bit) and _answer(Call(at)):
            _flip_bit(label, Call(at).bit)
    vector = intern(label, rules.label_bytes >> 2, 0)
    own.scratch = label
    return vector
