"""The successors of a state. A successor runs on through atomic sequences and private steps before it is stored.

Running on through private steps is the partial-order reduction. It is the two-phase algorithm of Nalumasu and
Gopalakrishnan (FMSD 2002): every stored state is expanded in full, so no cycle can put a process off for ever.
`promela/native/privacy.py` says which steps are private.

Soundness: a successor may stop anywhere, with one exception. A visible state that it has passed is like the next
visible one, and so may not be the last that it meets. If something fails on the way, the successors are listed again
and stop short of it, so that the interpreter later has to take only one step.
"""

from verifier.kernel.language import I16, I64, U8, U16, Struct, address_of, clear
from verifier.kernel.successors import Entry, add_entry, log_step
from verifier.kernel.threads import NARROW, UNSURE, attempt, fail, own
from verifier.promela.interpreter.layout import TIMED_OUT
from verifier.promela.native.kernel.channels import cut_message, locate, put, read_message, remove
from verifier.promela.native.kernel.options import (
    RECEIVES,
    Option,
    add_options,
    channel_number,
    holder_of,
    is_safe,
    is_timed_out,
    keeps_reservations,
    position,
)
from verifier.promela.native.kernel.program import (
    ATOMIC,
    CHANNELS,
    D_STEP,
    HAS_CLAIM,
    HOLDER,
    IF_SAFE,
    LAST,
    PLAIN,
    PROCESSES,
    RECEIVE,
    REMOVAL,
    SEND,
    Point,
    Process,
    Transition,
    frame_of,
    new_process,
    point_of,
    program,
    run,
)
from verifier.promela.program import MAX_PROCESSES

# Tuning. A successor stops at the head of a loop after this many laps, or if it has forked since its last one.
_MOST_LAPS = 2048
_LAP_WITH_CHANNELS = 64  # counts for this many, since processes may pass messages for ever
_MOST_ENTRIES = 512  # and beyond this many successors of one state, wherever two ways meet
_LONGEST_LOOP = 8  # bytes that are cleared one by one


class Chain(Struct):
    """The steps that a successor has taken. It is at the end of its entry."""

    pid: int  # of the last process to move
    frame: int  # its offset
    depth: int
    laps: int
    has_forked: int
    visible_at: int  # the depth of the last visible state that it has passed, or 0
    is_stirred: int  # whether other processes than the last may be at private points


def is_visible(state: int) -> int:
    return not I16[state + HOLDER]


def _chain_of(entry: Entry) -> Chain:
    return Chain(entry.address + own.stride - Chain.SIZE)


def successors() -> None:
    first, log, limit = own.out, own.log, program().most_steps
    while True:
        own.depth = 0
        why = attempt(address_of(_expand), limit, 0, 0, 0)
        if not why:
            return
        limit = min(own.depth, limit - 1)
        if why != UNSURE or not limit:
            fail(why)
        own.out, own.log = first, log


def _expand(limit: int) -> None:
    state, first = own.now, own.out
    process, mover = new_process(state), new_process(state)
    holder, is_stirred, process.timeout = holder_of(state), 0, is_timed_out(state)
    frame, process.listened = state + program().first_frame, 1
    for _ in range(U8[state + PROCESSES]):
        point = point_of(frame)
        is_stirred |= point.is_private > point.is_loop_head
        process.listened |= point.listens
        frame += point.frame_bytes
    while True:
        process.frame = state + program().first_frame
        for pid in range(U8[state + PROCESSES]):
            point = point_of(process.frame)
            if not holder or holder == pid + 1:
                process.pid = pid
                _start_chains(process, mover)
            process.frame += point.frame_bytes
        if own.out > first or holder or process.timeout or not program().reads_timeout:
            break
        process.timeout = 1
    if own.out == first and holder:
        fail(UNSURE)
    at, process.listened = first, -1
    while at < own.out:
        _chain_of(Entry(at)).is_stirred |= is_stirred
        _run_on(Entry(at), process, mover, limit, first)
        at += own.stride


def _start_chains(process: Process, mover: Process) -> None:
    options = own.scratch
    add_options(process)
    for at in range(options, own.scratch, Option.SIZE):
        entry = add_entry(process.state, 0)
        chain = _chain_of(entry)
        chain.depth, chain.laps, chain.has_forked, chain.visible_at, chain.is_stirred = 0, 0, 0, 0, 0
        _take(entry, Option(at), process, mover)
    own.scratch = options


def _run_on(entry: Entry, process: Process, mover: Process, limit: int, first: int) -> None:
    chain, state, options = _chain_of(entry), entry.address + Entry.SIZE, own.scratch
    process.state = state
    while True:
        own.depth, holder = chain.depth, I16[state + HOLDER]
        process.frame, process.pid, process.timeout = state + chain.frame, chain.pid, is_timed_out(state)
        if holder > 0:
            add_options(process)
            if own.scratch == options:  # a process that blocks in an atomic sequence lets go of it
                I16[state + HOLDER], holder, process.timeout = 0, 0, 0
        if not holder and (chain.depth >= limit or not _add_private_options(process, chain)):
            return
        if chain.depth >= limit or _stops(state, chain, point_of(process.frame), first):
            if holder and chain.visible_at:
                own.depth = chain.visible_at
                fail(UNSURE)
            own.scratch = options
            return
        if holder < 0:
            add_options(process)
            if own.scratch == options:
                fail(UNSURE)
        elif not holder:
            chain.visible_at = chain.depth
        last = own.scratch - Option.SIZE
        for at in range(options, last, Option.SIZE):
            chain.has_forked = 1
            _take(_fork(entry), Option(at), process, mover)
        _take(entry, Option(last), process, mover)
        own.scratch = options


def _add_private_options(process: Process, chain: Chain) -> int:
    """Finds a process that has private options, and adds them."""
    state, options = process.state, own.scratch
    if not program().merges_private:
        return 0
    if chain.frame and _is_private(process):
        add_options(process)
    if own.scratch > options or not chain.is_stirred:
        return own.scratch > options
    process.frame = state + program().first_frame
    for pid in range(U8[state + PROCESSES]):
        point = point_of(process.frame)
        process.pid = pid
        if point.is_private > point.is_loop_head and _is_private(process):
            add_options(process)
            if own.scratch > options:
                return 1
        process.frame += point.frame_bytes
    return 0


def _is_private(process: Process) -> int:
    kind = point_of(process.frame).is_private
    return is_safe(process) if kind == IF_SAFE else kind


def _stops(state: int, chain: Chain, point: Point, first: int) -> int:
    if point.is_loop_head:
        chain.laps += _LAP_WITH_CHANNELS if point.is_private == IF_SAFE and not I16[state + HOLDER] else 1
        if chain.has_forked or chain.laps > _MOST_LAPS:
            return 1
    if point.is_join and own.out - first > _MOST_ENTRIES * own.stride:
        return 1
    if program().minds_accepting and I16[state + HOLDER]:
        frame = state + program().first_frame
        for _ in range(U8[state + PROCESSES]):
            if point_of(frame).is_accepting:
                return 1
            frame += point_of(frame).frame_bytes
    return program().minds_reservations and not keeps_reservations(state)


def _fork(entry: Entry) -> Entry:
    fork, chain = add_entry(entry.address + Entry.SIZE, entry.step), _chain_of(entry)
    other = _chain_of(fork)
    other.depth, other.laps, other.has_forked = chain.depth, chain.laps, chain.has_forked
    other.visible_at, other.is_stirred = chain.visible_at, chain.is_stirred
    return fork


# Effects, as `interpreter/effects.py` has them


def _take(entry: Entry, option: Option, chooser: Process, process: Process) -> None:
    state, chain, transition = entry.address + Entry.SIZE, _chain_of(entry), option.transition
    process.state, process.frame = state, state + chooser.frame - chooser.state
    process.pid, process.timeout = chooser.pid, chooser.timeout
    entry.step = log_step(transition.part, process.pid, entry.step)
    chain.depth += 1
    if option.receive.address:
        _offer(process, transition, option)
        transition, chain.is_stirred = option.receive, 1
        entry.step = log_step(transition.part, process.pid + RECEIVES, entry.step)
    elif transition.kind == REMOVAL:
        _remove(process)
        chain.frame = 0
        return
    elif transition.kind != PLAIN:
        _communicate(process, transition)
        chain.is_stirred = 1
    if transition.effect:
        run(transition.effect, process)
    if transition.kind == RECEIVE and not (option.receive.address or transition.keeps):
        remove(process, I64[process.wanted])
    _arrive(process.frame, transition)
    chain.pid, chain.frame = process.pid, process.frame - state
    if transition.hold == D_STEP:
        I16[state + HOLDER] = -process.pid - 1 - TIMED_OUT * process.timeout
    else:
        lasting = TIMED_OUT * process.timeout * U8[state + HAS_CLAIM]
        I16[state + HOLDER] = process.pid + 1 + lasting if transition.hold == ATOMIC else 0
        U8[state + LAST] = process.pid * program().keeps_last


def _arrive(frame: int, transition: Transition) -> None:
    U16[frame] = transition.target
    for at in range(transition.dead, transition.dead_end, 16):
        if I64[at + 8] > _LONGEST_LOOP:
            clear(frame + I64[at], I64[at + 8])
        else:
            for offset in range(I64[at], I64[at] + I64[at + 8]):
                U8[frame + offset] = 0


def _offer(process: Process, send: Transition, option: Option) -> None:
    """The sender's half of a handshake, after which the process is the receiver, with the message."""
    locate(process, channel_number(process, send))
    run(send.values, process)
    cut_message(process, send.count)
    if option.receive.count != send.count:
        fail(UNSURE)
    if send.effect:
        run(send.effect, process)
    _arrive(process.frame, send)
    process.frame, process.pid = process.state + option.receiver_frame, option.receiver
    process.timeout = process.timeout and U8[process.state + HAS_CLAIM]


def _communicate(process: Process, transition: Transition) -> None:
    """All but the stores of a send, a receive or a `run`."""
    if transition.kind == RECEIVE:
        index, fields = position(process, transition), process.channel.field_count
        if fields < transition.count or (fields > transition.count and not transition.keeps):
            fail(UNSURE)
        read_message(process, index)
        I64[process.wanted] = index
        return
    run(transition.values, process)
    if transition.kind == SEND:
        locate(process, channel_number(process, transition))
        put(process, transition.count, transition.is_sorted)
        if transition.effect:  # a trace assertion reads the message
            cut_message(process, transition.count)
    else:
        _start(process, Transition(transition.started))


def _start(parent: Process, setup: Transition) -> None:
    state, pid, process = parent.state, U8[parent.state + PROCESSES], Process(parent.partner)
    if pid >= MAX_PROCESSES:
        fail(UNSURE)
    frame = frame_of(state, pid)
    own.wanted = frame + Point(program().points + Point.SIZE * setup.target).frame_bytes - state
    if own.wanted > own.width:
        fail(NARROW)
    U16[frame], U8[state + PROCESSES] = setup.target, pid + 1
    process.state, process.frame, process.pid, process.timeout = state, frame, pid, 0
    process.message = parent.message
    run(setup.effect, process)
    _arrive(frame, setup)


def _remove(process: Process) -> None:
    state, point = process.state, point_of(process.frame)
    U8[state + PROCESSES] -= 1
    U8[state + CHANNELS] -= point.channel_count
    I16[state + HOLDER], U8[state + LAST] = 0, process.pid * program().keeps_last
    clear(process.frame, point.frame_bytes)
