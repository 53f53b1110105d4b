"""The graph, prompts, encoders and store are real in tests; only the chat model is scripted."""

import os
import shutil
from contextlib import closing

import pytest
from langchain_core.messages import HumanMessage

from agents.conversation import Conversation
from agents.graph import Taught
from agents.outcome import Outcome
from agents.tools.web import WebSearch
from agents.turn import Toolkit
from bot.channels.terminal import Terminal
from bot.delivery.post import Post
from bot.school import lessons
from bot.services import Services
from bot.settings import Settings
from bot.store.database import Database, sqlite_engine
from model.serving.connect import ModelConfig, connect
from model.serving.encoders import Embedder, Reader, Reranker
from prompts import literal
from tests.fakes import postgres
from tests.fakes.dialogue import Dialogue
from tests.fakes.model_server import ScriptedModel
from tests.fakes.school import School


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test reads the developer's settings or reaches a search engine."""
    for name in os.environ:
        if name.startswith("MENO_") and not name.startswith("MENO_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MENO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MENO_WEB_SEARCH", "off")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def embedder():
    return Embedder()


@pytest.fixture(scope="session")
def reranker():
    return Reranker()


@pytest.fixture(scope="session")
def verifier():
    return Reader()


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
async def chat_model(model):
    async with connect(ModelConfig(url=model.url)) as client:
        yield client


@pytest.fixture
def toolkit(chat_model, embedder, reranker, verifier):
    return Toolkit(
        model=chat_model, embedder=embedder, reranker=reranker, verifier=verifier, web=WebSearch()
    )


@pytest.fixture
def dialogue(toolkit):
    return lambda **turn_fields: Dialogue(toolkit, **turn_fields)


@pytest.fixture
def settings(_isolated):
    """Override this in a test module to change the school's settings."""
    return Settings()


@pytest.fixture(scope="session")
def _empty_database(tmp_path_factory):
    """Copying it costs a test far less than running the migrations."""
    path = tmp_path_factory.mktemp("empty") / "meno.db"
    path.touch(mode=0o600)
    with closing(Database(sqlite_engine(path))) as database:
        database.upgrade()
    return path


@pytest.fixture
def database(settings, _empty_database):
    if not (settings.database_url or settings.home.exists()):
        settings.home.mkdir(mode=0o700, parents=True)
        shutil.copy(_empty_database, settings.home)
    with Database.open(settings) as opened:
        yield opened


@pytest.fixture
def school(settings, database, toolkit):
    services = Services(settings, database, toolkit)
    terminal = services.channels[Terminal.name] = Terminal(Post(services))
    return School(terminal)


@pytest.fixture
def postgres_url():
    if not postgres.SERVER:
        pytest.skip("MENO_TEST_DATABASE_URL is not set")
    with postgres.fresh_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request):
    """Settings for each of the two databases in turn."""
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    return Settings(database_url=url)


@pytest.fixture
def parrot(monkeypatch, model):
    """The model's words, streamed, are the whole reply. Unscripted, they are "Re: " and hers."""

    async def take_turn(turn):
        text = ""
        async for piece in turn.toolkit.model.stream([HumanMessage(turn.text)], max_tokens=50):
            await turn.show(text := text + piece)
        return Taught("qa", Outcome(text), Conversation())

    monkeypatch.setattr(lessons, "take_turn", take_turn)
    model.always_say(lambda request: [f"Re: {literal(request.prompt)}"])
