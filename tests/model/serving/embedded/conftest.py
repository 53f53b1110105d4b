import pytest

from tests.fakes.tiny_models import save_tiny_model


@pytest.fixture
def cache(monkeypatch, tmp_path):
    """An empty cache of downloads and conversions, for the child process."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "downloads"))
    return tmp_path / "cache" / "meno"


@pytest.fixture(scope="session")
def qwen3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    return folder, *save_tiny_model(folder, "qwen3", head_dim=32, tie_word_embeddings=True)
