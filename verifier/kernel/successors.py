"""Kernel source: how a model hands its successors to a search.

It adds an `Entry` for each successor, with the state right after it. It also logs each step that it takes, since one
successor may be several steps away.
"""

from verifier.kernel.language import I64, Struct, copy
from verifier.kernel.threads import EXHAUSTED, fail, own

_LONGEST_LOOP = 96  # bytes; the C library copies more than this sooner


class Step(Struct):
    part: int  # which of the model's actions or statements this is
    actor: int  # the process that takes it, if the language has processes
    previous: int  # the address of the step before it, or 0


class Entry(Struct):
    step: int  # the address of its last step, or 0 for stuttering
    is_allowed: int
    hash: int
    label: int
    number: int


def copy_state(to: int, source: int, size: int) -> None:
    if size > _LONGEST_LOOP:
        copy(to, source, size)
    else:
        for offset in range(0, size, 8):
            I64[to + offset] = I64[source + offset]


def log_step(part: int, actor: int, previous: int) -> int:
    step = Step(own.log)
    if step.address + Step.SIZE > own.log_end:
        fail(EXHAUSTED)
    own.log = step.address + Step.SIZE
    step.part, step.actor, step.previous = part, actor, previous
    return step.address


def add_entry(state: int, step: int) -> Entry:
    """An entry with a copy of the state."""
    entry = Entry(own.out)
    if entry.address + own.stride > own.out_end:
        fail(EXHAUSTED)
    own.out = entry.address + own.stride
    entry.step, entry.is_allowed = step, 1
    copy_state(entry.address + Entry.SIZE, state, own.width)
    return entry


def add_successor(part: int) -> int:
    """The address of a copy of `own.now`, for an action to change."""
    return add_entry(own.now, log_step(part, 0, 0)).address + Entry.SIZE


def forget_successors() -> None:
    own.out, own.log = own.out_start, own.log_start
