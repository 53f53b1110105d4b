import json
import time
from pathlib import Path

import pytest
from aiohttp import ClientSession
from typer.testing import CliRunner

from bot.bench.features import CHATS, COMMAND_LINE, FEATURES, FIRST_SENTENCE
from bot.bench.relay import Call, seconds_at_model
from bot.bench.run import open_bench, plan
from bot.cli.main import app
from model.errors import MenoError


@pytest.fixture(autouse=True)
def _models(monkeypatch, model, embedder, reranker):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    monkeypatch.setenv("MENO_MODEL_URL", model.url)
    monkeypatch.setattr("bot.services.encoders", lambda settings: (embedder, reranker))


def bench(options):
    return CliRunner().invoke(app, ["bench", *options.split()], catch_exceptions=False).stdout


def test_it_goes_through_every_channel_and_touches_nothing_of_the_school_s(model, monkeypatch):
    model.key, model.delay = "the-model's-key", 0.05
    monkeypatch.setenv("MENO_MODEL_KEY", model.key)
    # Meno cannot start on this database, or with this token.
    monkeypatch.setenv("MENO_DATABASE_URL", "postgresql:///school?host=/nowhere")
    Path(".env").write_text("MENO_SLACK_APP_TOKEN=xapp-1\nMENO_WECHAT_AES_KEY=short\n")
    monkeypatch.setenv("MENO_WECHAT_APP_ID", "school")
    channels = ["api", "slack", "telegram", "wechat"]

    printed = bench(f"--feature support --interface {','.join(channels)} --input small --json")

    rows = json.loads(printed)["rows"]
    assert sorted(row["interface"] for row in rows) == channels
    for row in rows:
        assert (row["calls"], row["warning"]) == (1, "")
        assert "I am an AI" in row["reply"]
        assert row["prompt_tokens"] > row["reply_tokens"] > 0
        assert 0 < row["added_ms"] < 1000 * (row["seconds"] - model.delay / 2)
        assert min(row["baseline_seconds"], row["floor_seconds"]) >= model.delay
    assert [path.name for path in Path().iterdir()] == [".env"]


def test_with_no_time_left_the_model_is_spared_and_the_missing_rows_are_counted(model):
    printed = bench("--feature lesson,quiz-make --minutes 0 --json")

    assert json.loads(printed) | {"model": ""} == {"model": "", "rows": [], "rows_left_out": 12}
    assert [request["max_tokens"] for request in model.requests] == [1]


def test_a_wrong_name_is_told_the_right_ones_which_the_help_lists_too():
    with pytest.raises(MenoError, match=r"no 'poetry'.*small-talk"):
        bench("--feature poetry")
    with pytest.raises(MenoError, match="offered"):
        bench("--feature digest --interface api")
    described = "".join(bench("--help").split())
    assert all(name in described for name in (FIRST_SENTENCE, *FEATURES, *CHATS))


def test_every_feature_and_interface_is_met_before_any_is_repeated():
    cells = plan(FEATURES, [*CHATS, COMMAND_LINE])

    offered = [(name, way) for name, feature in FEATURES.items() for way in feature.interfaces]
    assert sorted(cells) == sorted(offered)
    names, ways = zip(*cells[: len(FEATURES)], strict=True)
    assert (set(names), set(ways)) == (set(FEATURES), {*CHATS, COMMAND_LINE})


def test_time_at_the_model_counts_overlaps_once_and_stops_with_the_turn():
    calls = [Call({}, 10, 13), Call({}, 11, 12), Call({}, 12, 14), Call({}, 16)]

    assert seconds_at_model(calls, until=17) == 4 + 1


async def test_a_reply_that_is_stopped_early_still_has_its_tokens_counted(model, toolkit, settings):
    model.piece_delay = 60
    asked = {"model": model.name, "messages": [{"role": "user", "content": "Why is it so?"}]}

    async with open_bench(settings, toolkit, time.monotonic()) as timer, ClientSession() as http:
        url = f"{timer.url}{timer.relay.path}/chat/completions"
        async with http.post(url, json=asked | {"stream": True}) as response:
            await response.content.readline()
        cost = await timer.relay.cost(timer.relay.calls)

    assert (cost.calls, cost.prompt_tokens, cost.completion_tokens) == (1, 4, 1)
