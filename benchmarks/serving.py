"""The embedded model's speed, and what the client adds to a call.

python -m benchmarks.serving [MODEL]
"""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable

from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from model.serving.connect import ModelConfig, connect

_CALLS = 50
_PASSAGE = "The Earth's axis is tilted, so each half of it leans towards the Sun in turn. " * 10


async def client_cpu() -> None:
    command = [sys.executable, "-m", "tests.fakes.model_server", "0"]
    server = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    assert server.stdout
    try:
        url = (await server.stdout.readline()).decode().strip()
        question = [HumanMessage(_PASSAGE)]
        plain = ChatOpenAI(base_url=url, api_key=SecretStr("none"), model="scripted")
        async with connect(ModelConfig(url=url)) as model:

            async def ours() -> object:
                return [piece async for piece in model.stream(question, max_tokens=50)]

            async def langchains() -> object:
                return [chunk async for chunk in plain.astream(question)]

            print(f"CPU for a streamed call: {await _cpu_ms(ours):.1f} ms")
            print(f"The same through ChatOpenAI.astream: {await _cpu_ms(langchains):.1f} ms")
    finally:
        server.terminate()
        await server.wait()


async def _cpu_ms(call: Callable[[], Awaitable[object]]) -> float:
    await call()
    start = time.process_time()
    for _ in range(_CALLS):
        await call()
    return 1000 * (time.process_time() - start) / _CALLS


async def embedded_speed(name: str | None) -> None:
    start = time.perf_counter()
    async with connect(ModelConfig(name=name)) as model:
        await model.check()
        print(f"Start to first token: {time.perf_counter() - start:.1f} s")

        async def timed(questions: list[str], max_tokens: int) -> tuple[float, float]:
            before, start = model.usage, time.perf_counter()
            calls = (model.complete([HumanMessage(q)], max_tokens=max_tokens) for q in questions)
            await asyncio.gather(*calls)
            used, seconds = model.usage - before, time.perf_counter() - start
            return used.new_prompt_tokens / seconds, used.completion_tokens / seconds

        reading, _ = await timed([f"{_PASSAGE}Why do we have seasons?"], 1)
        print(f"Reads {reading:.1f} tokens a second")
        stories = [f"Tell a long story about a {hero}." for hero in ("fox", "king", "ship", "bee")]
        for questions in (stories[:1], stories):
            await timed(questions, 1)  # so that the prompts are cached, and only writing is timed
            _, writing = await timed(questions, 40)
            print(f"Writes {writing:.1f} tokens a second in all, {len(questions)} at once")


if __name__ == "__main__":
    asyncio.run(client_cpu())
    asyncio.run(embedded_speed(sys.argv[1] if sys.argv[1:] else None))
    print(f"Load average: {os.getloadavg()[0]:.1f}")
