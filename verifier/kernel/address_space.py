"""The limit that `ulimit -v` and `ulimit -d` set. It is for each process, and counts pages that are only reserved."""

from __future__ import annotations

import ctypes
import resource
from contextlib import suppress
from typing import NamedTuple

_M_ARENA_MAX = -8  # for glibc's mallopt


class Usage(NamedTuple):
    """In bytes."""

    mapped: int
    resident: int
    data: int  # the part of `mapped` that `ulimit -d` counts


def usage() -> Usage:
    try:
        with open("/proc/self/statm", "rb") as file:
            pages = file.read().split()
    except OSError:
        import psutil  # it is slow to import, so Linux does without

        sizes = psutil.Process().memory_info()
        return Usage(sizes.vms, sizes.rss, sizes.rss)
    return Usage(*(int(pages[field]) * resource.getpagesize() for field in (0, 1, 5)))


def _limits() -> dict[int, int]:
    soft = {kind: resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)}
    return {kind: most for kind, most in soft.items() if most != resource.RLIM_INFINITY}


def space_limit() -> int | None:
    return min(_limits().values(), default=None)


def space_left() -> int | None:
    """The bytes that this process may still reserve, or None if there is no limit."""
    if not (limits := _limits()):
        return None
    used = usage()
    taken = {resource.RLIMIT_AS: used.mapped, resource.RLIMIT_DATA: used.data}
    return max(0, min(most - taken[kind] for kind, most in limits.items()))


def share_one_heap() -> None:
    """Call it before starting a thread under a limit, or glibc reserves 64 MB for that thread's own heap."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
