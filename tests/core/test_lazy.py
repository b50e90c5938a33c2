from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from somlab.core.lazy import lazy


def test_two_instances_compute_at_the_same_time_and_once_each():
    meeting = Barrier(2, timeout=10)

    class Guest:
        @lazy
        def arrival(self):
            return meeting.wait()

    guests = [Guest(), Guest()]
    with ThreadPoolExecutor(2) as pool:
        arrivals = list(pool.map(lambda guest: guest.arrival, guests))
    assert sorted(arrivals) == [0, 1]
    assert [guest.arrival for guest in guests] == arrivals
