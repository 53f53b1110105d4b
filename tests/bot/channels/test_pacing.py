from types import SimpleNamespace

import pytest

from bot.channels import pacing
from bot.channels.pacing import Pace


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0)

    async def sleep(seconds):
        clock.now += seconds

    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pacing, "asyncio", SimpleNamespace(sleep=sleep))
    return clock


async def test_after_a_burst_sends_are_evenly_spaced(clock):
    pace, times = Pace(2, burst=3), []
    for _ in range(5):
        await pace.wait("7B")
        times.append(clock.now)
    assert times == [100, 100, 100, 102, 104]
    assert pace.delay("8A") == 0


async def test_a_pause_is_kept_whatever_the_burst(clock):
    pace = Pace(2, burst=3)
    pace.pause("7B", 30)
    assert pace.delay("7B") == 30


async def test_idle_chats_are_forgotten(clock):
    pace = Pace(1)
    for chat in range(5000):
        await pace.wait(str(chat))
        clock.now += 0.1
    assert len(pace) < 100
