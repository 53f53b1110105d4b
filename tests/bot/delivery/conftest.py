from contextlib import asynccontextmanager

import pytest

from bot import server
from tests.fakes.notice_board import NoticeBoard
from tests.fakes.server import serving


@pytest.fixture
def settings(either_database):
    return either_database.model_copy(update={"enrollment": "open", "messages_per_minute": 600})


@pytest.fixture
def start(monkeypatch, settings, toolkit, parrot):
    """Starts a server. The board keeps its notices across restarts, as a platform does."""
    board = NoticeBoard()
    monkeypatch.setattr(server, "configured_channels", lambda post: [board])

    @asynccontextmanager
    async def started(**changes):
        async with serving(settings.model_copy(update=changes), toolkit) as served:
            board.post, board.url = served.post, served.url
            yield board

    return started
