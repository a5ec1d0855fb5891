"""Channels. A queue is its length, the owners of its ends if the program reserves any, and its messages.

A rendezvous channel takes no room. The slots that hold no message are zero.
"""

from verifier.kernel.language import I64, U8, U16, U32, Struct, clear, copy
from verifier.kernel.threads import UNSURE, fail, own, reserve
from verifier.promela.native.kernel.program import CHANNELS, REFUSED, Channel, Process, point_of, program
from verifier.promela.native.kernel.sharing import RECEIVING, SENDING, share, use
from verifier.promela.program import MAX_CHANNELS

ANY = 1 << 40  # in place of a value that a field has to match
LENGTH_BYTES = 2


class Field(Struct):
    offset: int
    size: int
    mask: int
    sign: int  # the value of its sign bit, or 0


def locate(process: Process, number: int) -> None:
    if not 0 < number <= U8[process.state + CHANNELS]:
        fail(UNSURE)
    base, table, index = process.state, program().channels, number - 1
    if index >= program().channel_count:
        base, index = base + program().first_frame, index - program().channel_count
        while index >= point_of(base).channel_count:
            base, index = base + point_of(base).frame_bytes, index - point_of(base).channel_count
        table = point_of(base).channels
    process.channel = Channel(table + Channel.SIZE * index)
    process.queue = base + process.channel.offset


def held(process: Process) -> int:
    """The length of the channel that was last located. So are all those below about that one."""
    return U16[process.queue] if process.channel.capacity else 0


def _slot(process: Process, index: int) -> int:
    return process.queue + program().queue_header + index * process.channel.message_bytes


def _field(process: Process, index: int) -> Field:
    return Field(process.channel.fields + Field.SIZE * index)


def _cut(value: int, field: Field) -> int:
    return ((value & field.mask ^ field.sign) - field.sign) << 32 >> 32


def _read(slot: int, field: Field) -> int:
    at = slot + field.offset
    return _cut(U8[at] if field.size == 1 else U16[at] if field.size == 2 else U32[at], field)


def _is_plain(field: Field) -> int:
    """The interpreter does not wrap an unsigned field of 32 bits round when it matches or sorts by it."""
    return field.sign or field.mask >> 31 == 0


def cut_message(process: Process, count: int) -> None:
    """Leaves in the buffer what a channel would keep of it."""
    if count != process.channel.field_count:
        fail(UNSURE)
    for index in range(count):
        I64[process.message + 8 * index] = _cut(I64[process.message + 8 * index], _field(process, index))


def matches(process: Process, wanted: int, count: int, slot: int) -> int:
    """Whether the message in the slot, or if that is 0 the one in the buffer, has the wanted values."""
    for index in range(count):
        if I64[wanted + 8 * index] != ANY:
            field = _field(process, index)
            if index >= process.channel.field_count or not _is_plain(field):
                fail(UNSURE)
            if I64[wanted + 8 * index] != (_read(slot, field) if slot else I64[process.message + 8 * index]):
                return 0
    return 1


def find(process: Process, wanted: int, count: int, anywhere: int) -> int:
    """The index of the message that a receive would take, or -1."""
    for index in range(held(process) if anywhere else min(held(process), 1)):
        if matches(process, wanted, count, _slot(process, index)):
            return index
    return -1


def read_message(process: Process, index: int) -> None:
    for field in range(process.channel.field_count):
        I64[process.message + 8 * field] = _read(_slot(process, index), _field(process, field))


def remove(process: Process, index: int) -> None:
    size, left = process.channel.message_bytes, held(process) - 1
    copy(_slot(process, index), _slot(process, index + 1), size * (left - index))
    clear(_slot(process, left), size)
    U16[process.queue] = left


def _goes_before(process: Process, slot: int) -> int:
    for index in range(process.channel.field_count):
        if not _is_plain(_field(process, index)):
            fail(UNSURE)
        difference = I64[process.message + 8 * index] - _read(slot, _field(process, index))
        if difference:
            return difference < 0
    return 0


def put(process: Process, count: int, is_sorted: int) -> None:
    """Adds the message in the buffer. A sorted send compares the values before they are cut."""
    if count != process.channel.field_count:
        fail(UNSURE)
    length = held(process)
    index = 0 if is_sorted else length
    while index < length and not _goes_before(process, _slot(process, index)):
        index += 1
    slot = _slot(process, index)
    if index < length:
        copy(_slot(process, index + 1), slot, process.channel.message_bytes * (length - index))
    for number in range(count):
        field = _field(process, number)
        value = I64[process.message + 8 * number] & field.mask
        for offset in range(field.size):
            U8[slot + field.offset + offset] = value >> 8 * offset
    U16[process.queue] = length + 1


# What expressions ask. Each leaves the located channel as it was, since a statement may be using that.


def _asker(process: Process, number: int) -> Process:
    """A process that has located the channel. It lasts until the scratch stack is next used."""
    asker = Process(reserve(Process.SIZE))
    asker.state, own.scratch = process.state, asker.address
    locate(asker, number)
    return asker


def _observer(process: Process, number: int) -> Process:
    asker = _asker(process, number)
    share(number, RECEIVING)
    share(number, SENDING)
    return asker


def length(process: Process, number: int) -> int:
    return held(_observer(process, number))


def is_full(process: Process, number: int) -> int:
    asker = _observer(process, number)
    return 0 < held(asker) == asker.channel.capacity


def poll(process: Process, number: int, wanted: int, count: int, anywhere: int) -> int:
    """The wanted values are on top of the scratch stack, and are popped."""
    asker = _observer(process, number)
    if not asker.channel.capacity:
        fail(UNSURE)
    found = find(asker, wanted, count, anywhere) >= 0
    own.scratch = wanted
    return found


def is_reserved(process: Process, number: int, end: int) -> int:
    asker = _asker(process, number)
    return asker.channel.capacity and 0 < U8[asker.queue + LENGTH_BYTES + end] != process.pid + 1


# What a new process does


def new_channel(process: Process) -> int:
    if U8[process.state + CHANNELS] >= MAX_CHANNELS:
        fail(UNSURE)
    U8[process.state + CHANNELS] += 1
    return U8[process.state + CHANNELS]


def reserve_end(process: Process, number: int, end: int, reservation: int) -> None:
    if 0 < number <= U8[process.state + CHANNELS]:
        locate(process, number)
        use(number, end, process.pid)
        owner = process.queue + LENGTH_BYTES + end
        if process.channel.capacity and (not U8[owner] or U8[owner] == process.pid + 1):
            U8[owner] = process.pid + 1
            return
    U8[process.state + REFUSED] = reservation + 1
