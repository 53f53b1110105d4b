from pathlib import Path

import pytest

from bot.settings import load_settings, unknown_settings
from model.errors import MenoError


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("MENO_PORT", "eighty", "integer"),
        ("MENO_WEB_SEARCH", "maybe", "on or off"),
        ("MENO_ENROLLMENT", "closed", "'code' or 'open'"),
        ("MENO_MODEL_URL", "http://localhost:8000", "end in /v1"),
        ("MENO_MODEL_URL", "localhost:8000/v1", "http://"),
        ("MENO_DATABASE_URL", "mysql://meno:hunter2@db/meno", "postgresql://"),
        ("MENO_TIMEZONE", "Mars/Olympus", "timezone"),
        ("MENO_REGION", "Britain", "two-letter"),
        ("MENO_HOME", "~no-such-user/meno", "does not exist"),
        ("MENO_MODEL_LANGUAGES", "en,fr", "'en' or 'zh'"),
        ("MENO_SLACK_BOT_TOKEN", "hunter2", "MENO_SLACK_SIGNING_SECRET"),
    ],
)
def test_a_bad_setting_is_named_with_its_fix(monkeypatch, name, value, fix):
    monkeypatch.setenv(name, value)

    with pytest.raises(MenoError, match=name) as raised:
        load_settings()
    assert fix in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_a_file_saved_by_notepad_is_read_and_the_environment_wins(monkeypatch):
    Path(".env").write_bytes(
        b'\xef\xbb\xbfMENO_PORT=81\r\nMENO_REGION="uk"\r\nMENO_HOST=a\r\nMENO_MODEL=\r\n'
    )
    monkeypatch.setenv("MENO_HOST", "b")

    settings = load_settings()
    assert (settings.port, settings.region, settings.host, settings.model) == (81, "GB", "b", None)


def test_a_misspelt_setting_is_noticed(monkeypatch):
    monkeypatch.setenv("MENO_TELEGRAM_TOKN", "x")

    assert list(unknown_settings()) == [("MENO_TELEGRAM_TOKN", "MENO_TELEGRAM_TOKEN")]
