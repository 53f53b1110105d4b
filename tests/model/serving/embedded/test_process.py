"""The real server: on SmolLM2-135M where the words matter, and on a tiny model elsewhere."""

import asyncio
import subprocess
import sys
from typing import Literal

import httpx2
import psutil
import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel

from model.errors import ModelUnavailable
from model.serving.connect import ModelConfig, connect
from model.serving.embedded.convert import convert_model
from tests.fakes.tiny_models import TOOL_CALL, save_tiny_model, teach

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FRANCE = [HumanMessage("What is the capital of France?")]


class Verdict(BaseModel):
    helpful: Literal["yes", "no"]


@tool
def look_up(country: Literal["France", "Peru"]) -> str:
    """Find a country's capital."""
    return country


def server_of(parent=None):
    children = psutil.Process(parent).children()
    alive = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
    (server,) = [child for child in alive if "model.serving.embedded" in child.cmdline()]
    return server


async def until_dead(process):
    async with asyncio.timeout(20):
        while process.is_running() and (  # noqa: ASYNC110 - there is no event to wait on
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        ):
            await asyncio.sleep(0.02)


async def test_a_real_model_answers_in_every_way_that_the_tutor_asks(capfd):
    async with connect(ModelConfig(name=SMALL), print) as client:
        assert await client.check() == f"{SMALL}, which writes English only"
        pieces = [piece async for piece in client.stream(FRANCE, max_tokens=12)]
        assert "Paris" in "".join(pieces)

        before = client.usage
        assert await client.complete(FRANCE, max_tokens=12) == "".join(pieces).strip()
        assert (client.usage - before).new_prompt_tokens == 1

        assert await client.structured(FRANCE, Verdict, max_tokens=40)
        odds = await client.first_token_odds(FRANCE)
        assert max(odds, key=odds.get) == pieces[0]

        asked = await client.call_tools(FRANCE, [look_up], max_tokens=60)
        assert [call["name"] for call in asked.tool_calls] == ["look_up"]

        before = client.usage
        long_ago = [HumanMessage("Tell me more. " * 3000), AIMessage("No.")]
        assert "Paris" in await client.complete([*long_ago, *FRANCE], max_tokens=12)
        assert (client.usage - before).prompt_tokens < 100
    assert "France" not in "".join(capfd.readouterr())


async def test_a_model_that_reads_tools_calls_them_and_keeps_its_thoughts_unseen(tmp_path, cache):
    model, tokenizer = save_tiny_model(tmp_path / "model", "qwen3", head_dim=32)
    question = [{"role": "user", "content": FRANCE[0].text}]
    lessons = [
        (question, TOOL_CALL, [convert_to_openai_tool(look_up)]),
        (question, "<think>It is Paris.</think>Guess!", None),
    ]
    teach(model, tokenizer, lessons * 50, rate=5e-3)
    model.save_pretrained(tmp_path / "taught")
    tokenizer.save_pretrained(tmp_path / "taught")

    async with connect(ModelConfig(name=str(tmp_path / "taught"))) as client:
        asked = await client.call_tools(FRANCE, [look_up], max_tokens=80)
        pieces = [piece async for piece in client.stream(FRANCE, max_tokens=40)]

        assert (await client._reach()).endpoint.reads_tools
    assert [(call["name"], call["args"]) for call in asked.tool_calls] == [
        ("look_up", {"country": "France"})
    ]
    assert "".join(pieces) == "Guess!"


async def test_it_listens_on_loopback_behind_a_key_and_comes_back_after_a_crash(qwen3, cache):
    async with connect(ModelConfig(name=str(qwen3[0]))) as client:
        await client.ready()
        server = server_of()
        (address,) = [c.laddr for c in server.net_connections() if c.status == "LISTEN"]
        async with httpx2.AsyncClient(trust_env=False) as stranger:
            refused = await stranger.post(f"http://127.0.0.1:{address.port}/v1/chat/completions")
        assert (address.ip, refused.status_code) == ("127.0.0.1", 401)
        assert server.cmdline()[1:] == ["-P", "-m", "model.serving.embedded"]

        server.kill()
        assert await client.first_token_odds(FRANCE)
        restarted = server_of()
    assert not restarted.is_running()


async def test_it_ends_with_a_parent_that_is_killed(qwen3, cache):
    script = (
        "import asyncio, sys\n"
        "from model.serving.connect import EmbeddedServer, ModelConfig\n"
        "async def main():\n"
        "    await (server := EmbeddedServer(ModelConfig(name=sys.argv[1]), len)).endpoint()\n"
        "    print('ready', flush=True)\n"
        "    await asyncio.Event().wait()\n"
        "asyncio.run(main())"
    )
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, qwen3[0], stdout=subprocess.PIPE
    )
    assert await parent.stdout.readline() == b"ready\n"
    server = server_of(parent.pid)

    parent.kill()
    await parent.wait()

    await until_dead(server)


async def test_a_damaged_file_is_named_to_every_caller(qwen3, tmp_path):
    file = tmp_path / "model.gguf"
    convert_model(qwen3[0], file)
    file.write_bytes(file.read_bytes()[:-50_000])

    async with connect(ModelConfig(name=str(file))) as client:
        for _ in range(2):
            with pytest.raises(ModelUnavailable, match=r"Cannot load .*model\.gguf \(.*corrupt"):
                await client.complete(FRANCE, max_tokens=5)
