from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Barrier

from exactbandits.arithmetic.caching import cached_property


@dataclass(frozen=True)
class Meeting:
    barrier: Barrier

    @cached_property
    def token(self):
        """A new object, once every party is computing one."""
        self.barrier.wait(timeout=10)
        return object()


def test_a_value_is_computed_once_for_each_instance():
    first, second = Meeting(Barrier(1)), Meeting(Barrier(1))
    token = first.token
    first.barrier.abort()
    assert first.token is token is not second.token
    assert Meeting.token.__doc__.startswith("A new object")


def test_threads_compute_at_once_and_get_one_value():
    meeting = Meeting(Barrier(2))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: meeting.token, range(2))
    assert first is second is meeting.token
