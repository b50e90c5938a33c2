"""Where computing happens: two pools of threads, so that heavy work never queues before small.

A job borrows a thread for one short turn at a time. Between turns it holds none, so a client that
stalls blocks nobody, and one that leaves is simply not given another turn. The job that has had
least goes next, so a new run starts at once however many long ones are under way.
"""

import asyncio
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import PriorityQueue
from typing import Any, TypeVar

from joblib import cpu_count
from starlette.requests import Request

from somlab.app.limits import MB, USE_THE_LIBRARY, Limits
from somlab.app.serving.errors import busy
from somlab.app.work import Cost
from somlab.core.errors import LimitError

T = TypeVar("T")

# Small work takes no longer than this in all, and never keeps a thread for longer than that.
SMALL_SECONDS, SMALL_TURN_SECONDS = 1.0, 0.1
# A drawing holds less than this, and is never turned away for the memory that tables hold.
SMALL_BYTES = 500_000
# Estimates are rough, so a job that was admitted is stopped only well past the limit.
OVERRUN = 1.5
# Python threads share one interpreter lock, so a heavy turn first waits for small work to finish,
# though not so long that a busy lecture hall would starve it.
GIVE_WAY_SECONDS = 0.05


class Lane:
    def __init__(self, name: str, n_threads: int, capacity: int) -> None:
        self.name = name
        self.capacity = capacity
        self.n_jobs = 0
        self.threads = ThreadPoolExecutor(n_threads, thread_name_prefix=f"somlab-{name}")
        self.idle = threading.Event()
        self.idle.set()
        self._n_turns = 0
        self._arrivals = itertools.count()
        self._waiting: PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]]
        self._waiting = PriorityQueue()

    @contextmanager
    def seat(self) -> Iterator[None]:
        if self.n_jobs >= self.capacity:
            raise busy(f"{self.capacity:,} {self.name} requests")
        self.n_jobs += 1
        try:
            yield
        finally:
            self.n_jobs -= 1

    async def run(self, work: Callable[[], T], rank: float = 0) -> T:
        """The result of `work`, which waits only for work of a lower rank, or an earlier one."""
        result: Future[T] = Future()
        self._waiting.put((rank, next(self._arrivals), work, result))
        self._n_turns += 1
        self.idle.clear()
        try:
            self.threads.submit(self._run_next)
            return await asyncio.wrap_future(result)
        finally:
            self._n_turns -= 1
            if not self._n_turns:
                self.idle.set()

    def _run_next(self) -> None:
        _, _, work, result = self._waiting.get()
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)


class Lanes:
    def __init__(self, limits: Limits) -> None:
        n_cores = cpu_count()  # Unlike os.cpu_count, this respects a container's quota.
        self.limits = limits
        self.small = Lane("small", 2, limits.max_small_requests)
        self.heavy = Lane("heavy", max(1, n_cores - 1), limits.max_heavy_requests)
        self.working_bytes = 0

    @contextmanager
    def admit(self, cost: Cost) -> Iterator["Job"]:
        """A place for work of this cost, or a refusal."""
        self.limits.check_work(cost.seconds)
        is_small = cost.seconds <= SMALL_SECONDS and cost.longest_turn <= SMALL_TURN_SECONDS
        with (self.small if is_small else self.heavy).seat(), self._room(int(cost.n_bytes)):
            yield Job(self, is_small, cost.longest_turn)

    @contextmanager
    def _room(self, n_bytes: int) -> Iterator[None]:
        """Work that is within the other limits may always run alone."""
        taken, most = n_bytes if n_bytes > SMALL_BYTES else 0, self.limits.max_working_mb
        if taken and self.working_bytes and self.working_bytes + taken > most * MB:
            raise busy(f"{most:g} MB of large tables and maps")
        self.working_bytes += taken
        try:
            yield
        finally:
            self.working_bytes -= taken

    async def compute(self, work: Callable[[], T], cost: Cost) -> T:
        """For the work that a route must do before it can tell what the rest will cost."""
        with self.admit(cost) as job:
            return await job.turn(work)

    def close(self) -> None:
        for lane in (self.small, self.heavy):
            lane.threads.shutdown(wait=False, cancel_futures=True)


class Job:
    """One request's work, with an account of the CPU time that it has really used."""

    def __init__(self, lanes: Lanes, is_small: bool, longest_turn: float) -> None:
        self.lanes = lanes
        self.is_small = is_small
        self.longest_turn = longest_turn
        self.seconds_used = 0.0

    async def turn(self, work: Callable[[], T]) -> T:
        allowed = self.lanes.limits.max_cpu_seconds
        if self.seconds_used > allowed * OVERRUN:
            raise LimitError(
                f"This has used up the {allowed:g} seconds of computing that this server allows. "
                f"Use fewer points, nodes, steps or restarts; {USE_THE_LIBRARY}."
            )
        is_small = self.is_small and self.seconds_used <= SMALL_SECONDS

        def timed_work() -> T:
            if not is_small:
                self.lanes.small.idle.wait(GIVE_WAY_SECONDS)
            start = time.thread_time()
            result = work()
            self.seconds_used += time.thread_time() - start
            return result

        lane = self.lanes.small if is_small else self.lanes.heavy
        return await lane.run(timed_work, rank=max(self.seconds_used, self.longest_turn))


def lanes_of(request: Request) -> Lanes:
    lanes: Lanes = request.app.state.lanes
    return lanes
