"""Python's side of machine code: the threads that run it, the heap that they share, and the calls both ways."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from verifier.kernel import memos, successors, tables, threads
from verifier.kernel.language import I32, Kernel, Struct
from verifier.kernel.machine_code import code_of, load_library
from verifier.kernel.memory import Memory, Region
from verifier.kernel.threads import EXHAUSTED, HEAP_FULL, RAISED, UNSURE, Heap, Thread

T = TypeVar("T")

MOST_SITES = 1 << 20
_BUFFER_BYTES = 1 << 33  # of each thread's successors, steps and scratch
_SLACK = 64  # bytes after the last vector, which `first_lane` may read
_FIRST_BITS = 12
_QUICK_GROWTH_BITS = 22  # a smaller table grows fourfold
_SHARED_GROWTH_BITS = 17  # a larger table is moved by all the threads
_MOST_BITS = 32  # a slot keeps no more of its hash

_Function = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 7)


class Trouble(Exception):
    """Machine code failed, for one of the reasons in `threads`."""

    def __init__(self, why: int) -> None:
        super().__init__(why)
        self.why = why


class Table:
    """The memory of a hash table."""

    def __init__(self, runtime: Runtime, bits: int = _FIRST_BITS) -> None:
        self._runtime, self.bits = runtime, bits
        self.region = runtime.memory.region(8 << bits, is_dense=True)

    @property
    def capacity(self) -> int:
        return 3 << self.bits - 2

    def grow(self) -> None:
        runtime, old = self._runtime, self.region
        bits = self.bits + (2 if self.bits < _QUICK_GROWTH_BITS else 1)
        if bits > _MOST_BITS:
            raise MemoryError
        runtime.require_room(8 << bits)
        new = runtime.memory.region(8 << bits, is_dense=True)
        parts = runtime.cores if bits > _SHARED_GROWTH_BITS else 1
        ends = [old.address + 8 * (old.size // 8 * part // parts) for part in range(parts + 1)]
        move = partial(runtime.call, tables.move_slots)
        runtime.together([partial(move, *ends[part : part + 2], new.address, bits) for part in range(parts)])
        self.region, self.bits = new, bits  # only now, since a checkpoint follows if a thread could not be started
        runtime.memory.release(old)


class Runtime:
    """Close it when its code is done with. Only the thread that made it may grow a table."""

    def __init__(self, most_bytes: int, cores: int = 1) -> None:
        load_library(threads, tables, memos, successors)
        self.memory, self.cores = Memory(most_bytes), cores
        self.bytes_in_use: list[Callable[[], int]] = [self._heap_bytes]
        self._attempt = _Function(code_of(threads.attempt))
        self._arena, self._table = self.memory.reserved(tables.ARENA_BYTES, is_dense=True, shares=6), Table(self)
        self._heap = self.memory.new(
            Heap, top=self._arena.address + 8, end=self._arena.end - _SLACK, room=self._table.capacity
        )
        self._heap.set(table=self._table.region.address, bits=self._table.bits)
        self._services: list[Callable[[int, int, int, int], int]] = []
        self._host, self._serving = _Function(self._serve), threading.RLock()
        self._raised: BaseException | None = None
        self._shared = {"arena": self._arena.address, "host": ctypes.cast(self._host, ctypes.c_void_p).value or 0}
        self._threads: list[Thread] = []
        self._buffers: list[Region] = []  # of the first thread's successors and steps
        self._first = self._new_thread()
        self._local = threading.local()
        self._helpers: list[SimpleQueue[Callable[[], None] | None]] = []
        self._is_busy = False  # several threads are running

    @property
    def own(self) -> Thread:
        """The structure of the thread that asks."""
        return getattr(self._local, "thread", self._first)

    def configure(self, **values: int) -> None:
        """Sets fields of every thread's structure."""
        self._shared |= values
        for thread in self._threads:
            thread.set(**values)

    def _new_thread(self) -> Thread:
        memory = self.memory
        scratch = self._buffer()
        thread = memory.new(Thread, heap=self._heap, scratch=scratch.address, scratch_end=scratch.end, **self._shared)
        thread.memos = memory.region(memos.MEMO_BYTES, is_dense=True).address
        thread.credits = memory.region(8 * MOST_SITES).address
        buffers = self._give_buffers(thread)
        self._buffers = self._buffers or buffers
        self._threads.append(thread)
        return thread

    def _buffer(self) -> Region:
        return self.memory.reserved(_BUFFER_BYTES, shares=2 / self.cores)

    def _give_buffers(self, thread: Thread) -> list[Region]:
        out, log = self._buffer(), self._buffer()
        thread.set(out=out.address, out_start=out.address, out_end=out.end)
        thread.set(log=log.address, log_start=log.address, log_end=log.end)
        return [out, log]

    @contextmanager
    def buffers_set_aside(self) -> Iterator[None]:
        """Keeps the first thread's entries as they are for a while, and then frees their memory."""
        old, self._buffers = self._buffers, self._give_buffers(self._first)
        yield
        self.memory.release(*old)

    def renew_credits(self, sites: int) -> None:
        """Lets each memo that was given up try again."""
        for thread in self._threads:
            ctypes.memset(thread.credits, 0, 8 * sites)

    # Calls

    def attempt(self, function: Kernel | int, *arguments: int | Struct) -> int:
        """Calls a function of up to four arguments, or the code at an address. Returns 0, or why it failed."""
        numbers = [each.address if isinstance(each, Struct) else each for each in arguments]
        code = function if isinstance(function, int) else code_of(function)
        why: int = self._attempt(self.own.address, code, *numbers, *[0] * (4 - len(numbers)))
        if why == RAISED:
            assert self._raised
            raise self._raised
        if why == EXHAUSTED:
            raise MemoryError
        return why

    def call(self, function: Kernel | int, *arguments: int | Struct) -> int:
        """The result of a function, which is called again if the heap has to grow. Raises Trouble."""
        while why := self.attempt(function, *arguments):
            if why != HEAP_FULL or self._is_busy or self.own.jump:
                raise Trouble(why)
            self.make_room()
        return self.own.result

    def service(self, answer: Callable[[int, int, int, int], int]) -> int:
        """The number by which machine code can `ask` this function. It may raise Trouble. One runs at a time."""
        self._services.append(answer)
        return len(self._services) - 1

    def _serve(self, address: int, service: int, a: int, b: int, c: int, d: int) -> int:
        answer, why = 0, 0
        try:
            with self._serving:
                answer = self._services[service](a, b, c, d)
        except Trouble as trouble:
            why = trouble.why
        except RecursionError:
            why = UNSURE
        except BaseException as problem:  # it cannot pass through machine code, so `attempt` raises it afterwards
            self._raised, why = problem, RAISED
        Thread(address).trouble = why
        return answer

    def together(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        """Runs each task on a thread of its own, the first on this one. There are at most `cores` tasks."""
        if len(tasks) == 1:
            return [tasks[0]()]
        while len(self._helpers) < len(tasks) - 1:
            self._helpers.append(SimpleQueue())
            threading.Thread(target=self._help, args=(self._new_thread(), self._helpers[-1]), daemon=True).start()
        results: dict[int, T] = {}
        ends: SimpleQueue[BaseException | None] = SimpleQueue()

        def run(number: int) -> None:
            try:
                results[number] = tasks[number]()
                ends.put(None)
            except BaseException as problem:
                ends.put(problem)

        self._is_busy = True
        for number in range(1, len(tasks)):
            self._helpers[number - 1].put(partial(run, number))
        run(0)
        problems = [ends.get() for _ in tasks]
        self._is_busy = False
        for problem in filter(None, problems):
            raise problem
        return [results[number] for number in range(len(tasks))]

    def _help(self, thread: Thread, tasks: SimpleQueue[Callable[[], None] | None]) -> None:
        self._local.thread = thread
        while task := tasks.get():
            task()

    # The heap

    def make_room(self) -> None:
        """Grows the table of vectors, if it is full."""
        table, before = self._table, self._table.capacity
        if self._heap.room >= tables.QUOTA * len(self._threads):
            return
        table.grow()
        self._heap.set(table=table.region.address, bits=table.bits, room=self._heap.room + table.capacity - before)

    def _heap_bytes(self) -> int:
        return self._heap.top - self._arena.address + self._table.region.size + len(self._threads) * memos.MEMO_BYTES

    @property
    def bytes_used(self) -> int:
        return sum(measure() for measure in self.bytes_in_use)

    def require_room(self, more: int = 0) -> None:
        if self.bytes_used + more > self.memory.most_bytes:
            raise MemoryError

    def interned(self, content: bytes, tag: int = 0) -> int:
        """The vector whose items are these bytes, four to a word."""
        return self.call(tables.intern, address_in(content), len(content) // 4, tag)

    def vector(self, word: int) -> tuple[int, list[int]]:
        """The tag and the items."""
        at = self._arena.address + 2 * word
        return I32[at + tables.TAG], I32.read(at + tables.ITEMS, I32[at])

    def bytes_of(self, word: int) -> bytes:
        at = self._arena.address + 2 * word
        return ctypes.string_at(at + tables.ITEMS, 4 * I32[at])

    def heap_facts(self) -> tuple[int, int, int]:
        """What `replace_heap` takes."""
        return self._heap.top - self._arena.address, self._table.bits, self._heap.room

    def heap_sections(self) -> tuple[memoryview, memoryview]:
        """The vectors and their table. Neither holds an address."""
        table = self._table.region
        return view(self._arena.address, self._heap.top - self._arena.address), view(table.address, table.size)

    def replace_heap(self, size: int, bits: int, room: int) -> tuple[memoryview, memoryview]:
        """The sections, for the caller to fill with a heap that has every present vector in its present place."""
        self.require_room(size + (8 << bits))
        if self._arena.address + size > self._heap.end:
            raise MemoryError
        self.memory.release(self._table.region)
        self._table = Table(self, bits)
        self._heap.set(top=self._arena.address + size, table=self._table.region.address, bits=bits, room=room)
        for thread in self._threads:
            thread.set(chunk=0, chunk_end=0, quota=0)
        return self.heap_sections()

    def forget_spare_words(self) -> None:
        """They cache what depends on how a process has numbered its closures and permutations."""
        self.call(tables.clear_spare_words, self._table.region.address, self._table.region.end)

    def close(self) -> None:
        for helper in self._helpers:
            helper.put(None)
        if not self._is_busy:  # after Ctrl-C a helper may still be using the memory
            self.memory.close()


def view(address: int, size: int) -> memoryview:
    """These bytes, for as long as their region is open."""
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


def address_in(content: bytes) -> int:
    """The address of the bytes, for machine code to read while the caller holds them."""
    return ctypes.cast(ctypes.c_char_p(content), ctypes.c_void_p).value or 0
