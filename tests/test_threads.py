"""Awaiting another thread's result."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from launcher.threads import result_of


def test_a_result_or_an_error_comes_through():
    with ThreadPoolExecutor(1) as pool:
        assert asyncio.run(result_of(pool.submit(int, "7"))) == 7
        with pytest.raises(ValueError, match="seven"):
            asyncio.run(result_of(pool.submit(int, "seven")))


def test_work_continues_after_its_waiter_is_cancelled_and_the_loop_closes(caplog):
    work = Future()
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(result_of(work), 0.001))
    work.set_result(7)
    assert not caplog.records
