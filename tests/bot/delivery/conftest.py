from contextlib import asynccontextmanager

import pytest
from langchain_core.messages import HumanMessage

from agents.conversation import Conversation
from agents.graph import Taught
from agents.outcome import Outcome
from bot import server
from bot.school import lessons
from tests.fakes.notice_board import NoticeBoard
from tests.fakes.server import serving


@pytest.fixture(autouse=True)
def _bare_tutor(monkeypatch, model):
    """The model's words are the whole reply, so that each can be traced to its message."""

    async def take_turn(turn):
        text = ""
        async for piece in turn.toolkit.model.stream([HumanMessage(turn.text)], max_tokens=50):
            await turn.show(text := text + piece)
        return Taught("qa", Outcome(text), Conversation())

    monkeypatch.setattr(lessons, "take_turn", take_turn)
    model.always_say(lambda request: f"Re: {request.prompt}")


@pytest.fixture
def settings(either_database):
    return either_database.model_copy(update={"enrollment": "open", "messages_per_minute": 600})


@pytest.fixture
def start(monkeypatch, settings, toolkit):
    """Starts a server. The board keeps its notices across restarts, as a platform does."""
    board = NoticeBoard()
    monkeypatch.setattr(server, "configured_channels", lambda post: [board])

    @asynccontextmanager
    async def started(**changes):
        async with serving(settings.model_copy(update=changes), toolkit) as served:
            board.post, board.url = served.post, served.url
            yield board

    return started
