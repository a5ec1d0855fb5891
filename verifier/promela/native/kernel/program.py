"""The tables that describe a program, and what its expressions ask about processes.

A state is a header, the global variables and channels, and then a frame for each process in the order of their pids.
A frame is the process's point, its local variables and its own channels. The rest of the row is zero.
"""

from verifier.kernel.language import U8, U16, Struct, invoke
from verifier.kernel.threads import UNSURE, fail, own, reserve
from verifier.promela.program import MAX_PRIORITY

PROCESSES, CHANNELS, HOLDER, LAST, HAS_CLAIM, REFUSED, HEADER = 0, 1, 2, 4, 5, 6, 7  # the header's bytes
POINT_BYTES = 2
PRIORITY = POINT_BYTES  # its byte in a frame, if the program has priorities
NO_PROCESS = -1
PLAIN, SEND, RECEIVE, RUN, REMOVAL = range(5)  # the kinds of transition
ALWAYS, IF_SAFE = 1, 2  # a point that uses channels is private only while `options.is_safe` says so
NOTHING, ATOMIC, D_STEP = range(3)  # what a process holds after one


class Piece(Struct):
    """Generated code. It takes its number, a state, a frame and a `Process`."""

    code: int
    number: int


class Channel(Struct):
    offset: int  # in the state, or in its owner's frame
    capacity: int
    message_bytes: int
    fields: int
    field_count: int


class Point(Struct):
    """A node of a proctype. A transition comes after those that it yields to."""

    first: int
    end: int
    frame_bytes: int
    provided: int
    clause: int  # without the test of priorities
    is_private: int  # 0, ALWAYS or IF_SAFE
    is_join: int
    is_loop_head: int
    listens: int  # a mask, with the `channel_bit` of each channel that it may receive from
    is_accepting: int
    trespass: int
    proctype: int
    number: int
    channels: int  # those of the proctype
    channel_count: int


class Transition(Struct):
    kind: int
    partners: int  # if it can only be one half of a handshake, a mask of what must be listened on, and otherwise -1
    guard: int
    effect: int
    target: int
    hold: int
    part: int
    yields: int  # the indices, among the point's transitions, of those that it yields to
    yields_end: int
    dead: int  # pairs of an offset in the frame and a size, to be cleared
    dead_end: int
    channel: int  # the code that gives the channel's number...
    fixed_channel: int  # ...unless this is it
    values: int  # the code that writes what is sent, matched or passed to a new process
    count: int  # of those
    is_sorted: int  # for a receive, `??`
    keeps: int
    is_observed: int  # whether it can matter that this send or receive is blocked, or which message it passes by
    started: int  # for `run`: a transition whose effect sets the new process up, and whose target is its start


class Program(Struct):
    points: int
    first_frame: int
    channels: int
    channel_count: int
    queue_header: int  # bytes
    buffer_bytes: int
    reads_timeout: int
    keeps_last: int
    most_steps: int  # that one successor may take
    merges_private: int
    asserting: int  # a bit for each search, the one with a claim higher, in which a false assertion fails
    minds_accepting: int
    minds_reservations: int
    ends: int  # what `sharing.py` knows of each end of each channel
    is_mistaken: int
    plan: int  # for `sorting.py`


class Process(Struct):
    """Who is evaluating, and in which state."""

    state: int
    frame: int
    pid: int
    timeout: int
    message: int  # the address of a buffer of quadwords
    wanted: int  # and that of another, for the values that a receive matches
    flags: int  # and that of a byte for each transition
    channel: Channel  # the last that was looked up
    queue: int
    listened: int  # a mask with every channel that some process may receive from
    is_asked: int  # whether it is being asked about by `enabled`
    partner: int


def program() -> Program:
    return Program(own.model)


def channel_bit(number: int) -> int:
    """Python calls this too. Bit 0 is in every mask of what is listened on."""
    return 2 << number % 62


def point_of(frame: int) -> Point:
    return Point(program().points + Point.SIZE * U16[frame])


def run(piece: int, process: Process) -> int:
    return invoke(Piece(piece).code, Piece(piece).number, process.state, process.frame, process)


def _new_process(state: int) -> Process:
    size = program().buffer_bytes
    process = Process(reserve(Process.SIZE + 3 * size))
    process.state, process.frame, process.pid, process.timeout, process.is_asked = state, 0, NO_PROCESS, 0, 0
    process.message, process.listened = process.address + Process.SIZE, -1
    process.wanted, process.flags = process.message + size, process.message + 2 * size
    return process


def new_process(state: int) -> Process:
    """It is on the scratch stack, with another for its partner in a handshake."""
    process = _new_process(state)
    process.partner = _new_process(state).address
    return process


def observe(piece: int) -> int:
    """The value of a piece of a formula."""
    process = _new_process(own.now)
    result = run(piece, process)
    own.scratch = process.address
    return result


def frame_of(state: int, pid: int) -> int:
    """For the pid after the last, where the next frame would go."""
    frame = state + program().first_frame
    for _ in range(pid):
        frame += point_of(frame).frame_bytes
    return frame


def live_frame(state: int, pid: int, proctype: int) -> int:
    """0 unless the process is there and is of this proctype."""
    if not 0 <= pid < U8[state + PROCESSES]:
        return 0
    frame = frame_of(state, pid)
    return frame if point_of(frame).proctype == proctype else 0


def first_at(state: int, points: int) -> int:
    """The first process whose point has a byte that is set in this table."""
    frame = state + program().first_frame
    for pid in range(U8[state + PROCESSES]):
        if U8[points + U16[frame]]:
            return pid
        frame += point_of(frame).frame_bytes
    return NO_PROCESS


def is_at(state: int, pid: int, points: int) -> int:
    return 0 <= pid < U8[state + PROCESSES] and U8[points + U16[frame_of(state, pid)]]


def get_priority(state: int, pid: int) -> int:
    return U8[frame_of(state, pid) + PRIORITY] if 0 <= pid < U8[state + PROCESSES] else 0


def set_priority(state: int, pid: int, priority: int) -> None:
    if 0 <= pid < U8[state + PROCESSES]:
        if not 0 < priority <= MAX_PRIORITY:
            fail(UNSURE)
        U8[frame_of(state, pid) + PRIORITY] = priority


def pc_value(state: int, pid: int) -> int:
    return point_of(frame_of(state, pid)).number if 0 <= pid < U8[state + PROCESSES] else 0
