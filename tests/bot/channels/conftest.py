import pytest

from bot.channels.pacing import Pace
from tests.fakes.platforms import SPEED, settings_for
from tests.fakes.process import free_port
from tests.fakes.server import serving


@pytest.fixture
def speed(monkeypatch):
    """Meno's pacing runs this many times as fast, as do the fakes' rate limits."""
    start = Pace.__init__
    monkeypatch.setattr(
        Pace, "__init__", lambda pace, seconds, burst=1: start(pace, seconds / SPEED, burst)
    )
    return SPEED


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def serve(port, toolkit):
    """`async with serve(driver)` runs Meno for a fake that outlives it, as across a restart."""
    return lambda driver, **changes: serving(settings_for(driver, **changes), toolkit, port)
