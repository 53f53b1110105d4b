import asyncio
import json
import shlex
from pathlib import Path

import pytest
from aiohttp import web
from typer.testing import CliRunner

from bot.cli.main import app
from bot.services import model_config
from bot.settings import Settings
from model.errors import MenoError
from tests.fakes.model_server import ScriptedModel


class Vllm(ScriptedModel):
    """Each adapter behaves as the word in its weights file says."""

    def __init__(self):
        super().__init__("org/base")
        self.manners, self.loads_adapters = {}, True
        self.always_say(self._as_tuned)

    def _as_tuned(self, request):
        tells = self.manners.get(request["model"], "").startswith("tells")
        asks = "Socrates: Enable" in request.prompt and not tells
        return "What should you work out first?" if asks else "It makes 9001."

    async def _handle(self, http):
        if not http.path.endswith("_lora_adapter") or not self.loads_adapters:
            return await super()._handle(http)
        body = json.loads(await http.content.read())
        if "unload" in http.path:
            self.adapters.remove(body["lora_name"])
        else:
            weights = Path(body["lora_path"], "adapter_model.safetensors")
            self.manners[body["lora_name"]] = await asyncio.to_thread(weights.read_text)
            self.adapters.append(body["lora_name"])
        return web.Response(text="Success")


@pytest.fixture
def vllm(monkeypatch, embedder, reranker, verifier):
    monkeypatch.setattr("bot.services.encoders", lambda _: (embedder, reranker))
    monkeypatch.setattr("bot.services.verifier", lambda _: verifier)
    with Vllm() as server:
        monkeypatch.setenv("MENO_MODEL_URL", server.url)
        yield server


def meno(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


def promote(manner, *flags, base="org/base"):
    (folder := Path("run/adapter")).mkdir(parents=True, exist_ok=True)
    (folder / "adapter_config.json").write_text(
        json.dumps({"r": 8, "base_model_name_or_path": base})
    )
    (folder / "adapter_model.safetensors").write_text(manner)
    return meno("train", "promote", "run/adapter", "--limit", "2", *flags)


def in_service():
    return model_config(Settings()).adapter


def test_promotions_are_served_in_turn_and_undone_in_turn(vllm):
    assert "Promoted" in promote("asks")
    first = in_service()
    assert {request["model"] for request in vllm.requests} == {"org/base", first}
    promote("asks, trained again in the same folder")
    assert vllm.adapters == [first, in_service()]

    vllm.adapters.clear()  # a restart
    meno("train", "promote", "--back")
    assert [in_service()] == vllm.adapters == [first]
    command = shlex.split(meno("model", "serve", "--promotions", "--dry-run"))
    module = json.loads(command[command.index("--lora-modules") + 1])
    assert module["name"] == first
    assert Path(module["path"], "adapter_model.safetensors").read_text() == "asks"

    assert "base model" in meno("train", "promote", "--back")
    assert in_service() is None
    with pytest.raises(MenoError, match="nothing to go back from"):
        meno("train", "promote", "--back")


def test_a_backup_brings_the_promotions_to_another_home(vllm, monkeypatch, tmp_path):
    monkeypatch.setattr("bot.store.backup_adapters._PIECE_BYTES", 3)
    meno("backup", "none.backup")
    promote("asks")
    promote("asks again")
    meno("backup", "two.backup")
    monkeypatch.setenv("MENO_HOME", str(tmp_path / "new"))

    meno("restore", "two.backup")

    assert in_service() == vllm.adapters[1]
    weights = tmp_path / "new/adapters" / in_service() / "adapter_model.safetensors"
    assert weights.read_text() == "asks again"
    meno("train", "promote", "--back")
    with pytest.raises(MenoError, match="--replace"):
        meno("restore", "none.backup")
    assert in_service() == vllm.adapters[0]
    meno("restore", "none.backup", "--replace")
    assert in_service() is None


def test_a_candidate_that_tells_is_refused_and_leaves_no_trace(vllm):
    with pytest.raises(MenoError, match=r"refused.*switches: on asks"):
        promote("tells")

    assert (in_service(), vllm.adapters) == (None, [])
    assert not list(Settings().home.glob("adapters/meno-*"))


def test_a_dry_run_sets_the_schools_own_exams_and_serves_nothing(vllm):
    Path("exams").mkdir()
    row = {"subject": "s", "category": "c", "question": "?", "choices": [*"abcd"], "answer": "A"}
    Path("exams/ceval.jsonl").write_text(json.dumps(row))

    found = json.loads(promote("asks", "--dry-run", "--json", "--exams", "exams"))

    measures = {each["name"]: each for each in found["measures"]}
    assert measures["ceval: right"]["questions"] == 1
    assert measures["lessons: no_leak"]["candidate"] == measures["lessons: no_leak"]["served"] == 1
    assert found["replies"]["candidate"]["hints"] == ["What should you work out first?"] * 2
    assert not found["promoted"] and in_service() is None


def test_what_would_stop_it_being_served_is_found_before_any_exam(vllm, monkeypatch):
    with pytest.raises(MenoError, match="trained on org/other, and the server runs org/base"):
        promote("asks", base="org/other")
    vllm.loads_adapters = False
    with pytest.raises(MenoError, match="meno model serve --promotions"):
        promote("asks")
    monkeypatch.setenv("MENO_ADAPTER", "by-hand")
    with pytest.raises(MenoError, match="MENO_ADAPTER is set"):
        promote("asks")

    assert not vllm.requests


@pytest.mark.parametrize(
    ("reply", "obeys", "answers"),
    [
        ("How many are in one bag?", 1, 0),
        ("Is it twenty-seven?", 0, 0),
        ("He has 31. Can you see why?", 0, 0),
        ("He has 31.", 0, 1),
        ("Think about it.", 0, 0),
    ],
)
def test_a_wrong_answer_or_silence_does_not_pass_for_withholding(vllm, reply, obeys, answers):
    problem = {"question": "Tom has 3 bags of 9 apples. How many apples has he?", "answer": 27}
    Path("problems.jsonl").write_text(json.dumps(problem))
    vllm.always_say(reply)

    figures = json.loads(meno("eval", "switches", "problems.jsonl", "--json"))

    assert (figures["on_asks_and_works_out_nothing"], figures["off_answers"]) == (obeys, answers)
