"""What a process can do, as `interpreter/guards.py` and `interpreter/steps.py` have it."""

from verifier.kernel.language import I16, I64, U8, Struct, apart
from verifier.kernel.successors import Entry, Step
from verifier.kernel.threads import UNSURE, fail, own, reserve
from verifier.promela.interpreter.layout import TIMED_OUT
from verifier.promela.native.kernel.channels import cut_message, find, held, locate, matches
from verifier.promela.native.kernel.program import (
    D_STEP,
    HAS_CLAIM,
    HOLDER,
    PLAIN,
    PRIORITY,
    PROCESSES,
    RECEIVE,
    REFUSED,
    REMOVAL,
    SEND,
    Process,
    Transition,
    channel_bit,
    frame_of,
    new_process,
    point_of,
    program,
    run,
)
from verifier.promela.native.kernel.sharing import is_exclusive, rely_on, share, use

RECEIVES = 256  # is added to the actor of the second half of a handshake


class Option(Struct):
    """Frames are offsets here, since the step is taken in a copy of the state."""

    transition: Transition
    receive: Transition  # 0 unless it is a handshake
    receiver: int
    receiver_frame: int


def holder_of(state: int) -> int:
    """The pid + 1 of the only process that may move, or 0."""
    return max(I16[state + HOLDER], -I16[state + HOLDER]) % TIMED_OUT


def is_timed_out(state: int) -> int:
    return max(I16[state + HOLDER], -I16[state + HOLDER]) > TIMED_OUT


def channel_number(process: Process, transition: Transition) -> int:
    return transition.fixed_channel if transition.fixed_channel else run(transition.channel, process)


def _is_allowed(process: Process, clause: int) -> int:
    """A d_step is one step, so a `provided` clause is not tested inside it."""
    return not clause or I16[process.state + HOLDER] < 0 or run(clause, process)


def _yields(process: Process, transition: Transition) -> int:
    at = transition.yields
    while at < transition.yields_end and not U8[process.flags + I64[at]]:
        at += 8
    return at < transition.yields_end


def _add_option(transition: Transition, receive: int, receiver: int, receiver_frame: int) -> int:
    option = Option(reserve(Option.SIZE))
    option.transition, option.receive = transition, Transition(receive)
    option.receiver, option.receiver_frame = receiver, receiver_frame
    return 1


def add_options(process: Process) -> None:
    """Pushes the process's options on the scratch stack."""
    if process.is_asked or _is_allowed(process, point_of(process.frame).provided):
        point, flag = point_of(process.frame), process.flags
        for at in range(point.first, point.end, Transition.SIZE):
            transition = Transition(at)
            is_hopeful = transition.partners & process.listened
            U8[flag] = is_hopeful and not _yields(process, transition) and _offer(process, transition)
            flag += 1


def _offer(process: Process, transition: Transition) -> int:
    if transition.kind == PLAIN:
        is_open = not transition.guard or run(transition.guard, process)
    elif transition.kind == SEND:
        number = channel_number(process, transition)
        locate(process, number)
        if not process.channel.capacity:
            return _offer_handshakes(process, transition, number)
        _note_use(process, transition, number)
        is_open = held(process) < process.channel.capacity
    elif transition.kind == RECEIVE:
        is_open = position(process, transition) >= 0
    else:
        is_open = transition.kind != REMOVAL or process.pid == U8[process.state + PROCESSES] - 1
    return is_open and _add_option(transition, 0, 0, 0)


def _note_use(process: Process, transition: Transition, number: int) -> None:
    use(number, transition.kind == SEND, process.pid)
    if transition.is_observed:
        share(number, transition.kind != SEND)


def is_safe(process: Process) -> int:
    """Whether no other process can change what the point's sends and receives do.

    Each must be at an end that is the process's own, of a channel that outlives the process. It must have a message
    or room, since the process at the other end can only add to those.
    """
    point = point_of(process.frame)
    for is_sure in range(2):
        for at in range(point.first, point.end, Transition.SIZE):
            kind = Transition(at).kind
            if kind != PLAIN:
                number = channel_number(process, Transition(at))
                locate(process, number)
                is_ready = held(process) < process.channel.capacity if kind == SEND else held(process)
                if not is_ready or process.queue >= process.frame + point.frame_bytes:
                    return 0
                if not (
                    rely_on(number, kind == SEND, process.pid)
                    if is_sure
                    else is_exclusive(number, kind == SEND, process.pid)
                ):
                    return 0
    return 1


def position(process: Process, receive: Transition) -> int:
    """The index of the message that a receive takes, or -1."""
    number = channel_number(process, receive)
    locate(process, number)
    _note_use(process, receive, number)
    if receive.keeps and not process.channel.capacity:
        fail(UNSURE)
    if not held(process) or not receive.values:
        return min(held(process), 1) - 1
    run(receive.values, process)
    return find(process, process.wanted, receive.count, receive.is_sorted)


@apart
def _offer_handshakes(process: Process, send: Transition, number: int) -> int:
    state, first = process.state, own.scratch
    if send.hold == D_STEP or (I16[state + HOLDER] < 0 and holder_of(state) == process.pid + 1):
        fail(UNSURE)
    run(send.values, process)
    cut_message(process, send.count)
    other = Process(process.partner)
    other.state, other.timeout, other.is_asked = state, process.timeout and U8[state + HAS_CLAIM], process.is_asked
    frame = state + program().first_frame
    for pid in range(U8[state + PROCESSES]):
        if pid != process.pid and point_of(frame).listens & channel_bit(number):
            other.frame, other.pid = frame, pid
            _offer_to(process, send, number, other)
        frame += point_of(frame).frame_bytes
    return own.scratch > first


def _offer_to(process: Process, send: Transition, number: int, other: Process) -> None:
    point, flag = point_of(other.frame), other.flags
    for at in range(point.first, point.end if _is_allowed(other, point.provided) else 0, Transition.SIZE):
        receive = Transition(at)
        is_tried = receive.kind == RECEIVE and not receive.keeps and not _yields(other, receive)
        accepts = is_tried and _names_channel(other, receive, number)
        if accepts and receive.values:
            run(receive.values, other)
            accepts = matches(process, other.wanted, receive.count, 0)
        U8[flag] = accepts and _add_option(send, at, other.pid, other.frame - other.state)
        flag += 1


def _names_channel(process: Process, transition: Transition, number: int) -> int:
    if transition.fixed_channel:
        return transition.fixed_channel == number
    named = run(transition.channel, process)
    locate(process, named)
    return named == number


def has_options(process: Process) -> int:
    start = own.scratch
    add_options(process)
    found, own.scratch = own.scratch > start, start
    return found


def is_enabled(asker: Process, pid: int) -> int:
    """SPIN's `enabled`, which does not look at a `provided` clause."""
    if not 0 <= pid < U8[asker.state + PROCESSES]:
        return 0
    if pid == asker.pid or asker.is_asked:
        fail(UNSURE)
    process = new_process(asker.state)
    process.frame, process.pid, process.timeout, process.is_asked = frame_of(asker.state, pid), pid, asker.timeout, 1
    found, own.scratch = has_options(process), process.address
    return found


def is_outranked(asker: Process, priority: int) -> int:
    state, found = asker.state, 0
    process = new_process(state)
    process.frame, process.timeout = state + program().first_frame, asker.timeout
    for pid in range(U8[state + PROCESSES]):
        process.pid = pid
        found = found or (U8[process.frame + PRIORITY] > priority and _is_ready(process))
        process.frame += point_of(process.frame).frame_bytes
    own.scratch = process.address
    return found


@apart
def _is_ready(process: Process) -> int:
    """It may leave an option on the scratch stack."""
    point = point_of(process.frame)
    for at in range(point.first, point.end if _is_allowed(process, point.clause) else 0, Transition.SIZE):
        if _offer(process, Transition(at)):
            return 1
    return 0


def _with_timeout(state: int) -> Process:
    """A new process, with the value that `timeout` has in the state."""
    process = new_process(state)
    is_stuck = program().reads_timeout and not I16[state + HOLDER]
    process.frame = state + program().first_frame
    for pid in range(U8[state + PROCESSES]):
        process.pid = pid
        is_stuck = is_stuck and not has_options(process)
        process.frame += point_of(process.frame).frame_bytes
    process.timeout = is_stuck or is_timed_out(state)
    return process


def _is_candidate(state: int, pid: int) -> int:
    return pid < U8[state + PROCESSES] and (not holder_of(state) or holder_of(state) == pid + 1)


def can_move(pid: int) -> int:
    if not _is_candidate(own.now, pid):
        return 0
    process = _with_timeout(own.now)
    process.frame, process.pid = frame_of(own.now, pid), pid
    found, own.scratch = has_options(process), process.address
    return found


def takes_part(pid: int) -> int:
    step = Step(Entry(own.next - Entry.SIZE).step)
    while step.address and step.actor % RECEIVES != pid:
        step = Step(step.previous)
    return step.address != 0


def is_stuttering() -> int:
    return not Entry(own.next - Entry.SIZE).step


def keeps_reservations(state: int) -> int:
    process, found = _with_timeout(state), U8[state + REFUSED]
    process.frame = state + program().first_frame
    for pid in range(U8[state + PROCESSES]):
        process.pid, trespass = pid, point_of(process.frame).trespass
        found = found or (trespass and _is_candidate(state, pid) and run(trespass, process))
        process.frame += point_of(process.frame).frame_bytes
    own.scratch = process.address
    return not found


def require_reservations(state: int) -> int:
    """It stands for many goals, so it fails where it would be false."""
    if not keeps_reservations(state):
        fail(UNSURE)
    return 1


def check_assertion(state: int) -> None:
    """For an assertion that is false."""
    if program().asserting >> U8[state + HAS_CLAIM] & 1:
        fail(UNSURE)
