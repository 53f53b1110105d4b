import pytest

from bot.channels.pacing import Pace
from tests.fakes.platforms import SPEED


@pytest.fixture
def speed(monkeypatch):
    """Meno's pacing runs this many times as fast, as do the fakes' rate limits."""
    start = Pace.__init__
    monkeypatch.setattr(
        Pace, "__init__", lambda pace, seconds, burst=1: start(pace, seconds / SPEED, burst)
    )
    return SPEED
