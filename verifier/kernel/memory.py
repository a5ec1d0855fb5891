"""Memory for machine code. Address space is reserved at once, and the system supplies pages as they are touched."""

from __future__ import annotations

import ctypes
import mmap
import sys
from array import array
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from verifier.kernel.address_space import space_left
from verifier.kernel.language import Struct

_Struct = TypeVar("_Struct", bound=Struct)

_CACHE_LINE = 64
_HUGE_PAGE = 1 << 21
# Without MAP_NORESERVE, which Python 3.13 first names, Linux forks no process that has reserved more than there is.
_NO_RESERVE = 0x4000 if sys.platform == "linux" else 0
_SHARES = 64  # of what is left of a limited address space at each reservation, so that none takes the last of it


class Region:
    """Zeroed bytes. Raises MemoryError unless at least `least` of them can be had, which by default is all."""

    def __init__(self, size: int, least: int | None = None, is_dense: bool = False) -> None:
        """A dense region fills from its start or all over, so huge pages pay."""
        while True:
            try:
                self._map = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _NO_RESERVE)
                break
            except OSError:
                if least is None or size // 2 < least:
                    raise MemoryError from None
                size //= 2
        self.size, self.address = size, ctypes.addressof(ctypes.c_char.from_buffer(self._map))
        self.end = self.address + size
        if is_dense and size >= _HUGE_PAGE:
            with suppress(AttributeError, OSError):  # only Linux has them
                self._map.madvise(mmap.MADV_HUGEPAGE)

    def close(self) -> None:
        self._map.close()


class Memory:
    """Owns regions and small blocks, until it is closed."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._regions: set[Region] = set()
        self._free = self._free_end = 0

    def region(self, size: int, is_dense: bool = False) -> Region:
        return self._kept(Region(size, is_dense=is_dense))

    def reserved(self, most: int | None = None, is_dense: bool = False, shares: float = 1) -> Region:
        """As much as could be of use. Whoever fills it must look out for its end.

        If address space is limited, the region gets no more than its `shares` of it.
        """
        size = min(most or self.most_bytes, self.most_bytes)
        if (space := space_left()) is not None:
            size = min(size, int(space * shares) // _SHARES // _HUGE_PAGE * _HUGE_PAGE)
        return self._kept(Region(max(size, _HUGE_PAGE), _HUGE_PAGE, is_dense))

    def _kept(self, region: Region) -> Region:
        self._regions.add(region)
        return region

    def release(self, *regions: Region) -> None:
        for region in regions:
            self._regions.remove(region)
            region.close()

    def block(self, size: int) -> int:
        """The address of zeroed bytes, which share a cache line with no others."""
        size += _CACHE_LINE - size % _CACHE_LINE
        if self._free + size > self._free_end:
            region = self.region(max(size, 1 << 18))
            self._free, self._free_end = region.address, region.end
        self._free += size
        return self._free - size

    def new(self, kind: type[_Struct], **values: int | Struct) -> _Struct:
        return kind(self.block(kind.SIZE)).set(**values)

    def holding(self, content: bytes) -> int:
        address = self.block(len(content))
        ctypes.memmove(address, content, len(content))
        return address

    def table(self, numbers: Iterable[int]) -> int:
        """The address of these numbers, in 64 bits each."""
        return self.holding(array("q", numbers).tobytes())

    def close(self) -> None:
        self.release(*self._regions)
