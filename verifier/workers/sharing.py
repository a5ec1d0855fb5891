"""Decides which workers get the cores in each turn.

Each worker is owed a share of the cores in proportion to its weight, but no more than it can use. The cores go to
those with the most credit, which is what they were owed less what they had, so none starves. This is stride scheduling
(Waldspurger and Weihl, 1995) with credit in place of passes, so that a change of weight takes effect at once.
A worker that is still within its head start gets one core first, and pays nothing for it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from verifier.workers.worker import Worker


class Sharing:
    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._credit: dict[Worker, float] = defaultdict(float)  # in seconds of one core
        self._gains: dict[Worker, float] = {}  # of credit, for each second of this turn

    def deal(self, workers: Sequence[Worker], seconds: float) -> Counter[Worker]:
        """The number of cores for each worker, in a turn of about that length. The earlier worker wins a tie."""
        wanted = {worker: worker.wanted_cores for worker in workers}
        early = Counter([each for each in workers if wanted[each] and each.seconds < each.head_start][: self._cores])
        room = {worker: more for worker in workers if (more := wanted[worker] - early[worker])}
        cores = min(self._cores - early.total(), sum(room.values()))
        shares, dealt = _shares(room, cores), Counter[Worker]()
        for _ in range(cores):
            able = (worker for worker in room if dealt[worker] < room[worker])
            dealt[max(able, key=lambda each: self._credit[each] + (shares[each] - dealt[each]) * seconds)] += 1
        self._gains = {worker: share - dealt[worker] for worker, share in shares.items()}
        return early + dealt

    def settle(self, seconds: float) -> None:
        """Ends the turn, given how long it lasted."""
        for worker, gain in self._gains.items():
            self._credit[worker] += gain * seconds


def _shares(room: Mapping[Worker, int], cores: float) -> dict[Worker, float]:
    """Divides the cores by weight. What a worker has no room for goes to the others."""
    shares, weight = {}, sum(worker.weight for worker in room)
    for worker in sorted(room, key=lambda each: room[each] / each.weight):
        shares[worker] = min(room[worker], cores * worker.weight / max(weight, worker.weight))
        cores, weight = cores - shares[worker], weight - worker.weight
    return shares
