from contextlib import asynccontextmanager

import pytest

from bot.channels.pacing import Pace
from bot.settings import Settings
from tests.fakes.process import free_port
from tests.fakes.server import serving


@pytest.fixture
def speed(monkeypatch):
    """Meno's pacing runs this many times as fast, as do the fakes' rate limits."""
    factor, start = 50, Pace.__init__
    monkeypatch.setattr(
        Pace, "__init__", lambda pace, seconds, burst=1: start(pace, seconds / factor, burst)
    )
    return factor


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def serve(port, toolkit, monkeypatch):
    """`async with serve(driver)` runs Meno, open to all, with the driver's settings and these."""

    @asynccontextmanager
    async def run(driver, **more):
        for name, value in {"MENO_ENROLLMENT": "open", **driver.env, **more}.items():
            monkeypatch.setenv(name, value)
        async with serving(Settings(), toolkit, port) as served:
            yield served

    return run
