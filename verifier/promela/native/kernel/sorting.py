"""The key of a state: the state with its like processes in order. `symmetry/plan.py` writes the tables.

Each member of a group gets a signature from the cells that it owns and those that name it, and the members are sorted
by those. Soundness does not rest on the signatures: any permutation will do, and a tie only costs some states.

The key has each point as the index of its node, a finished process for each that is gone, and zeros for the constants
of processes. The count of processes stays, so a removal still leads to a new state.
"""

from verifier.kernel.language import I16, I64, U8, U16, Struct, clear, folded_product
from verifier.kernel.successors import copy_state
from verifier.kernel.tables import ODD_A, ODD_B
from verifier.kernel.threads import own, reserve
from verifier.promela.native.kernel.program import HOLDER, LAST, PROCESSES, program

NAMES = 256  # the values below this can be renamed


class Slot(Struct):
    """A pid."""

    frame: int  # its offset
    first_point: int
    points: int  # how many its proctype has
    is_fixed: int  # the address of a byte for each of those
    end: int  # the index of the node at which it has finished, or -1


class Cell(Struct):
    """Up to seven bytes of a state. A member is its position in its group, and the group's size stands for none."""

    offset: int
    mask: int
    first: int  # the member that it belongs to
    second: int  # and another, in an array of arrays or a member's own array
    places: int  # the address of the offsets of its kind, for each first and second
    salt: int  # it is the same for all of a kind
    members: int  # 0, or the address of a byte for each value: the member that it names
    columns: int  # and that of a quadword for each: the address of its column, which has a byte for each member
    guard: int  # the offset of a point or of a queue's length...
    is_used: int  # ...which indexes these bytes. An unused cell is zero, whatever that names


class Constant(Struct):
    offset: int
    mask: int
    value: int
    guard: int
    is_used: int


class Group(Struct):
    size: int
    rounds: int  # of signatures; each takes in those of the round before
    cells: int
    cells_end: int


class Plan(Struct):
    slots: int
    slot_count: int
    constants: int
    constants_end: int
    groups: int
    groups_end: int


def write_key(state: int, key: int) -> None:
    """It may touch the seven bytes after a row, and leaves them as they are."""
    plan = Plan(program().plan)
    copy_state(key, state, own.width)
    if I16[state + HOLDER] or not _has_cast(plan, key):
        copy_state(key, state, own.width)
        return
    U8[key + LAST] = 1  # no program with a plan reads `_last`, so this tells the two kinds of key apart
    for at in range(plan.groups, plan.groups_end, Group.SIZE):
        _sort(Group(at), key)


def _has_cast(plan: Plan, key: int) -> int:
    """Whether the processes are those of the plan, and all are at fixed nodes."""
    count = U8[key + PROCESSES]
    for pid in range(plan.slot_count):
        slot = Slot(plan.slots + Slot.SIZE * pid)
        index = U16[key + slot.frame] - slot.first_point if pid < count else slot.end
        if not (0 <= index < slot.points and U8[slot.is_fixed + index]):
            return 0
        U16[key + slot.frame] = index
    for at in range(plan.constants, plan.constants_end, Constant.SIZE):
        constant = Constant(at)
        if U8[constant.is_used + U16[key + constant.guard]]:
            if I64[key + constant.offset] & constant.mask != constant.value:
                return 0
            I64[key + constant.offset] &= ~constant.mask
    return count <= plan.slot_count


def _named(cell: Cell, state: int, value: int, none: int) -> int:
    if not cell.members or value >= NAMES or (cell.is_used and not U8[cell.is_used + U16[state + cell.guard]]):
        return none
    return U8[cell.members + value]


def _mixed(value: int) -> int:
    return folded_product(value ^ ODD_A, ODD_B)


def _sign(group: Group, state: int, old: int, new: int) -> None:
    for at in range(group.cells, group.cells_end, Cell.SIZE):
        cell = Cell(at)
        value = I64[state + cell.offset] & cell.mask
        member, first, second = _named(cell, state, value, group.size), 8 * cell.first, 8 * cell.second
        if member < group.size:
            value = (
                NAMES * (1 + (member == cell.first) + 2 * (member == cell.second)) + U8[I64[cell.columns + 8 * value]]
            )
        sign = _mixed(value + cell.salt + I64[old + first] + 3 * I64[old + second] + 5 * I64[old + 8 * member])
        I64[new + first] += sign
        if group.rounds > 1 or cell.members:
            I64[new + second] += 7 * sign
            I64[new + 8 * member] += 11 * sign


def _sort(group: Group, key: int) -> None:
    size, room = group.size, 8 * group.size + 8
    old = reserve(2 * room + own.width + 8)
    new, state, is_moved = old + room, old + 2 * room, 0
    clear(old, 2 * room)
    for _ in range(group.rounds):
        copy_state(old, new, room - 8)
        _sign(group, key, old, new)
    for member in range(size):  # `old` becomes the permutation
        sign, rank = I64[new + 8 * member], 0
        for other in range(size):
            rank += (I64[new + 8 * other] < sign) | (I64[new + 8 * other] == sign) & (other < member)
        I64[old + 8 * member] = rank
        is_moved |= rank != member
    if is_moved:
        I64[old + 8 * size] = 0
        copy_state(state, key, own.width)
        _permute(group, state, key, old)
    own.scratch = old


def _permute(group: Group, state: int, key: int, ranks: int) -> None:
    for at in range(group.cells, group.cells_end, Cell.SIZE):
        cell = Cell(at)
        value = I64[state + cell.offset] & cell.mask
        member = _named(cell, state, value, group.size)
        if member < group.size:
            value = U8[I64[cell.columns + 8 * value] + I64[ranks + 8 * member]]
        place = I64[ranks + 8 * cell.first] + group.size * I64[ranks + 8 * cell.second]
        to = key + I64[cell.places + 8 * place]
        I64[to] = I64[to] & ~cell.mask | value
