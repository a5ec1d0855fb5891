"""Kernel source: what each thread has for itself, and how it gives up.

Machine code never reports an error. Where it cannot go on it calls `fail`, which returns to the nearest `attempt`.
Python then makes room, or lets the interpreter do the work.
"""

from typing import NoReturn

from verifier.kernel.language import I32, Struct, invoke, long_jump, set_jump, stack_pointer

# Why an attempt failed.
UNSURE = 1  # something may be undefined or false, or only the interpreter can compute it
HEAP_FULL = 2  # the table of interned vectors has to grow
STORE_FULL = 3  # the table of states has to grow
NARROW = 4  # a state needs `own.wanted` bytes
EXHAUSTED = 5  # a region is at its end
RAISED = 6  # Python raised an exception while it served a request
ASYMMETRIC = 7  # a state and its image under a permutation behave differently

STACK_BYTES = 1 << 21  # what machine code may use of its thread's stack
JUMP_BYTES = 1024  # more than a `jmp_buf` takes on any system


class Heap(Struct):
    top: int  # the first free byte of the arena
    end: int
    table: int
    bits: int
    room: int  # how many more vectors the table takes


class Thread(Struct):
    trouble: int
    result: int
    jump: int  # where `fail` returns to, or 0 outside machine code
    floor: int  # of the stack
    scratch: int  # the top of a stack of bytes
    scratch_end: int
    host: int  # the function that lets Python serve a request
    # Interned vectors and memos
    heap: Heap
    arena: int
    chunk: int
    chunk_end: int
    quota: int
    memos: int
    credits: int
    is_proving: int  # whether symmetry is being proved
    doubts: int  # how often a result may have depended on the order of values that a symmetry permutes
    # The model
    model: int  # the front end's tables
    now: int  # the address of the state
    next: int  # the address of its successor, in an `Entry`
    width: int  # of a state, in bytes; a multiple of 8
    wanted: int
    depth: int  # how many steps the successor in hand has taken
    out: int  # where the next `Entry` goes
    out_start: int
    out_end: int
    stride: int
    log: int  # where the next `Step` goes
    log_start: int
    log_end: int


own = Thread(0)


def fail(why: int) -> NoReturn:
    own.trouble = why
    long_jump(own.jump)


def attempt(code: int, a: int, b: int, c: int, d: int) -> int:
    """Calls a function, and returns 0 or why it failed. Its result is in `own.result`."""
    outer, scratch = own.jump, own.scratch
    if not outer:
        own.floor = stack_pointer() - STACK_BYTES
    if scratch + 2 * JUMP_BYTES > own.scratch_end:
        return EXHAUSTED
    own.jump = (scratch + 15) & -16
    own.scratch = own.jump + JUMP_BYTES
    if not set_jump(own.jump):
        own.result = invoke(code, a, b, c, d)
        own.trouble = 0
    own.jump, own.scratch = outer, scratch
    return own.trouble


def give_up() -> int:
    fail(UNSURE)


def descend() -> None:
    """Every function that recurses calls this first."""
    if stack_pointer() < own.floor:
        fail(UNSURE)


def ask(service: int, a: int, b: int, c: int, d: int) -> int:
    """The answer of a Python function. See `Runtime.service`."""
    answer = invoke(own.host, service, a, b, c, d)
    if own.trouble:
        fail(own.trouble)
    return answer


def reserve(size: int) -> int:
    """Bytes on the scratch stack. To free them, set `own.scratch` to their address."""
    start = own.scratch
    if size > own.scratch_end - start:
        fail(EXHAUSTED)
    own.scratch = start + size
    return start


def push(word: int) -> None:
    I32[reserve(4)] = word
