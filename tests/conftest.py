"""The graph, prompts, encoders and store are real in tests; only the chat model is scripted."""

import os

import pytest

from model.serving.encoders import Embedder, Reranker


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


@pytest.fixture
def model():
    from tests.fakes.model_server import ScriptedModel

    with ScriptedModel() as server:
        yield server


@pytest.fixture
async def chat_model(model):
    from model.serving.connect import ModelConfig, connect

    async with connect(ModelConfig(url=model.url)) as client:
        yield client


@pytest.fixture
def toolkit(chat_model, embedder, reranker):
    from agents.tools.web import WebSearch
    from agents.turn import Toolkit

    return Toolkit(model=chat_model, embedder=embedder, reranker=reranker, web=WebSearch())


@pytest.fixture
def dialogue(toolkit):
    from tests.fakes.dialogue import Dialogue

    return lambda **turn_fields: Dialogue(toolkit, **turn_fields)
