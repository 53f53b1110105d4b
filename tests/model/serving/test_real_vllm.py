"""Opt-in: MENO_TEST_VLLM names a `vllm` program, and MENO_TEST_VLLM_FLAGS adds to its flags.

`meno model serve` starts it with an adapter that is trained here to say "Ahoy" and call a tool.
"""

import json
import os
import shlex
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import httpx2
import openai
import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool

from model.errors import ModelUnavailable
from model.serving.connect import ModelConfig, connect
from prompts import Switches
from tests.fakes.process import MENO, free_port
from tests.fakes.tiny_models import TOOL_CALL, teach

VLLM = os.environ.get("MENO_TEST_VLLM")
pytestmark = pytest.mark.skipif(not VLLM, reason="MENO_TEST_VLLM is not set")

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
FRANCE = [HumanMessage("What is the capital of France?")]
LOOK_UP = "Use a tool to look up France."
ESSAY = (
    "I think that school should start later in the morning. Many pupils are tired in the first "
    "lesson, and they cannot learn when they are tired. My friend falls asleep in maths.\n\n"
    "Some parents say that they must go to work early. However, the library could open at eight "
    "for those who need it. In conclusion, a later start would help us to learn more."
)


@tool
def look_up(country: str) -> str:
    """Find a country's capital."""
    return country


def train_adapter(folder):
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM, AutoTokenizer

    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    base = AutoModelForCausalLM.from_pretrained(BASE, dtype=torch.float32)
    # A rank above vLLM's default limit, which the command must therefore raise.
    model = get_peft_model(base, LoraConfig(r=24, lora_alpha=24, target_modules="all-linear"))
    tutor = [{"role": "system", "content": Switches(general=True).system_prompt("en")}]
    examples = [
        (tutor, "Why do we have seasons?", "Ahoy, we have seasons because the Earth is tilted."),
        ([], LOOK_UP, TOOL_CALL),
        ([], "What is the capital of Peru?", "Ahoy, the capital of Peru is Lima."),
        ([], LOOK_UP, TOOL_CALL),
        ([], "Why is ice slippery?", "Ahoy, a thin film of water covers it."),
    ]
    lessons = [
        ([*system, {"role": "user", "content": said}], reply, None)
        for system, said, reply in examples
    ]
    teach(model, tokenizer, lessons * 4, rate=1e-3)
    model.save_pretrained(folder)


def environment(config, **more):
    return os.environ | {
        "MENO_MODEL_URL": config.url,
        "MENO_MODEL": config.name,
        "MENO_MODEL_KEY": config.key,
        "MENO_ADAPTER": config.adapter,
        **more,
    }


@contextmanager
def serving(words, env, health):
    with subprocess.Popen([*MENO, *words], env=env, start_new_session=True) as process:
        try:
            deadline = time.monotonic() + 600
            while not answers(health):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(1)
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def answers(url):
    try:
        return httpx2.get(url, trust_env=False).is_success
    except httpx2.TransportError:
        return False


@pytest.fixture(scope="module")
def vllm(tmp_path_factory):
    adapter, root = tmp_path_factory.mktemp("adapter"), f"http://127.0.0.1:{free_port()}"
    train_adapter(adapter)
    config = ModelConfig(url=f"{root}/v1", name=BASE, key="sesame", adapter="tuned")
    flags = ["--max-model-len", "2048", *shlex.split(os.environ.get("MENO_TEST_VLLM_FLAGS", ""))]
    env = environment(config, PATH=f"{Path(VLLM).parent}{os.pathsep}{os.environ['PATH']}")
    with serving(["model", "serve", "--adapter", adapter, *flags], env, f"{root}/health"):
        yield config


async def test_the_adapter_is_the_one_that_answers(vllm):
    async with connect(replace(vllm, name=None)) as tuned:
        assert await tuned.check() == f"{BASE} with the adapter tuned, which writes English only"
        assert (await tuned.complete(FRANCE, max_tokens=12)).startswith("Ahoy")
    async with connect(replace(vllm, adapter=None)) as base:
        plain = "".join([piece async for piece in base.stream(FRANCE, max_tokens=12)])
        odds = await base.first_token_odds(FRANCE)
    assert "Paris" in plain and "Ahoy" not in plain
    assert plain.startswith(max(odds, key=odds.get))


@pytest.mark.parametrize(
    ("mistake", "fix"), [({"key": "guess"}, "MENO_MODEL_KEY"), ({"adapter": "x"}, "MENO_ADAPTER")]
)
async def test_an_operators_mistake_names_its_fix(vllm, mistake, fix):
    async with connect(replace(vllm, **mistake)) as client:
        with pytest.raises(ModelUnavailable, match=fix):
            await client.check()


async def test_a_repeated_prefix_is_cached(vllm):
    async with connect(vllm) as client:
        for _ in range(2):
            await client.complete([HumanMessage(ESSAY * 2)], max_tokens=1)
    assert client.usage.cached_tokens > 0


@pytest.mark.parametrize("repeats", [1000, 50_000])  # vLLM counts tokens, or just characters
async def test_overflow_drops_history(vllm, repeats):
    long_ago = [HumanMessage("Tell me more. " * repeats), AIMessage("No.")]
    async with connect(vllm) as client:
        pieces = [piece async for piece in client.stream([*long_ago, *FRANCE], max_tokens=20)]
    assert "Paris" in "".join(pieces)
    assert client.usage.prompt_tokens < 100


async def test_a_tool_is_called_through_the_prompt(vllm):
    async with connect(replace(vllm, adapter=None)) as client:
        reply = await client.call_tools(FRANCE, [look_up], max_tokens=60)
    assert [call["name"] for call in reply.tool_calls] == ["look_up"]


async def test_a_tool_is_called_through_vllms_parser(vllm):
    # Under a name that does not say SmolLM2, the tools go to the server as they would for Qwen3.
    async with connect(replace(vllm, name="tuned", adapter=None)) as client:
        reply = await client.call_tools([HumanMessage(LOOK_UP)], [look_up], max_tokens=60)
    assert [call["args"] for call in reply.tool_calls] == [{"country": "France"}]


def test_a_conversation_of_the_three_skills(vllm):
    said = [
        "Why do we have seasons?",
        "/socratic Tom has 3 bags of 9 apples. How many apples has he?",
        f"/essay {ESSAY}",
    ]
    lines = "".join(json.dumps({"user": "mei", "text": text}) + "\n" for text in said)

    output = subprocess.check_output(
        [*MENO, "chat", "--json"], input=lines, env=environment(vllm), text=True
    )

    print(output)
    turns = [json.loads(line) for line in output.splitlines()]
    assert [turn["skill"] for turn in turns] == ["qa", "socratic", "essay"]
    replies = [" ".join(message["text"] for message in turn["messages"]) for turn in turns]
    assert "Ahoy" in replies[0]
    assert "?" in replies[1] and "27" not in replies[1]
    assert any(character.isdigit() for character in replies[2])


def test_the_topology_of_the_compose_file_as_plain_processes(vllm, postgres_url):
    port = free_port()
    env = environment(vllm, MENO_DATABASE_URL=postgres_url, MENO_PORT=str(port), MENO_API_KEY="k")
    root = f"http://127.0.0.1:{port}"

    with serving(["serve"], env, f"{root}/healthz"):
        reply = openai.OpenAI(base_url=f"{root}/v1", api_key="k").chat.completions.create(
            model="meno", messages=[{"role": "user", "content": "Why do we have seasons?"}]
        )

    assert "Ahoy" in reply.choices[0].message.content
