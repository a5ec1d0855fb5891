"""Which ends of channels only one process uses. The search assumes that of every end, until it sees otherwise.

An end is shared once a second pid tries or reserves it, or once anything can observe what is done there. If a step
has been taken as private on the strength of that end, the search is mistaken, and starts again. The first use that
breaks an assumption lies on a run along which all of them hold, so the reduced search meets it too.
"""

from verifier.kernel.language import I64, acquired, compare_and_swap
from verifier.promela.native.kernel.program import program

RECEIVING, SENDING = 0, 1
RELIED_ON, SHARED = 1 << 9, 1 << 10  # an end that is in use and not shared has its user's pid + 1


def _end(number: int, end: int) -> int:
    return program().ends + 16 * number + 8 * end


def share(number: int, end: int) -> None:
    while acquired(I64[_end(number, end)]) != SHARED:
        before = I64[_end(number, end)]
        if compare_and_swap(I64[_end(number, end)], before, SHARED) == before and before & RELIED_ON:
            program().is_mistaken = 1


def use(number: int, end: int, pid: int) -> None:
    user = I64[_end(number, end)]
    if not user:
        user = compare_and_swap(I64[_end(number, end)], 0, pid + 1)
    if user and user != SHARED and user & ~RELIED_ON != pid + 1:
        share(number, end)


def is_exclusive(number: int, end: int, pid: int) -> int:
    use(number, end, pid)
    return I64[_end(number, end)] != SHARED


def rely_on(number: int, end: int, pid: int) -> int:
    """Whether the end is still the process's own."""
    at = _end(number, end)
    return I64[at] & RELIED_ON or compare_and_swap(I64[at], pid + 1, pid + 1 | RELIED_ON) != SHARED
