"""The embedded server as it is set up, beside other settings and other quantisations.

python -m benchmarks.tuning pupils MODEL [SETTING...]
python -m benchmarks.tuning weights MODEL

`pupils` replays the calls that Meno makes for eight pupils: one at a time, then all at once.
`weights` takes a safetensors checkpoint. Each server is a new process, with an empty cache.
"""

import asyncio
import math
import multiprocessing
import os
import sys
import tempfile
import threading
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

import aiohttp
import psutil
from gguf import GGMLQuantizationType as Encoding
from pydantic import create_model

from agents.evals.questions import BUILT_IN, read_questions
from agents.tools.web import WebSearch
from agents.turn import Toolkit
from model.data.jsonl import read_rows
from model.serving.connect import ModelConfig, connect
from model.serving.embedded import convert, engine
from model.serving.embedded.process import SLOTS
from model.serving.embedded.weights import ModelCache
from model.serving.encoders import Embedder, Reranker
from model.serving.hub import fetch
from tests.fakes.dialogue import Dialogue
from tests.fakes.model_server import ScriptedModel

SETTINGS = {
    "default": {},
    "1-slot": {"n_parallel": 1},
    "8-slots": {"n_parallel": 8},
    "no-cache": {"cache_prompt": False},
    "no-saved-prompts": {"cache_ram_mib": 0},
    "save-idle-slots": {"cache_idle_slots": True},
    "half-alike": {"slot_prompt_similarity": 0.5},
    "mostly-alike": {"slot_prompt_similarity": 0.75},
    "oldest-slot": {"slot_prompt_similarity": 0.0},
    "warmed": {},
}
PUPILS = 8
REPLY_TOKENS = 16
COMPARED_TOKENS = 100
KEY = "benchmark"
QUESTIONS = read_questions(BUILT_IN, None, skip=0, size=PUPILS, limit=None)


@dataclass
class Server:
    http: aiohttp.ClientSession
    process: psutil.Process
    slots: asyncio.Semaphore

    @property
    def cpu(self):
        return sum(self.process.cpu_times()[:2])

    async def post(self, path, **body):
        async with self.slots, self.http.post(path, json=body, raise_for_status=True) as response:
            return await response.json()

    async def chat(self, messages, tokens):
        asked = {"messages": messages, "max_tokens": tokens, "ignore_eos": True, "temperature": 0}
        return await self.post("/v1/chat/completions", **asked)


def serve(model, changes, parent):
    for output in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    params = engine.parameters("tuned", model, None, KEY, SLOTS)
    for name, value in changes.items():
        setattr(params, name, value)
    server = engine.start(params)
    parent.send(server.listening_address)
    threading.Event().wait()


@asynccontextmanager
async def serving(model, changes):
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(target=serve, args=(model, changes, theirs))
    child.start()
    theirs.close()
    try:
        headers = {"Authorization": f"Bearer {KEY}"}
        patient = aiohttp.ClientTimeout(total=None)
        async with aiohttp.ClientSession(ours.recv(), headers=headers, timeout=patient) as http:
            slots = asyncio.Semaphore(changes.get("n_parallel", SLOTS))
            yield Server(http, psutil.Process(child.pid), slots)
    finally:
        child.kill()
        child.join()


async def recorded_calls():
    """For each pupil: a cited answer, a lesson of four turns and a worry, in her own order."""
    row = create_model("Problem", problem=str, student_solution=str)
    problems = list(read_rows(BUILT_IN.with_name("problems.jsonl"), row))
    calls = []
    with ScriptedModel() as model:
        async with connect(ModelConfig(url=model.url)) as client:
            toolkit = Toolkit(
                model=client, embedder=Embedder(), reranker=Reranker(), web=WebSearch()
            )
            shelf = QUESTIONS.shelve(toolkit.embedder, toolkit.reranker)
            for place, (asked, set_) in enumerate(zip(QUESTIONS.rows, problems, strict=False)):
                lesson = [set_.problem, set_.student_solution, "I am stuck", "I don't get it"]
                visits = [
                    ("qa", [asked.question]),
                    ("socratic", lesson),
                    ("support", [f"I have {place + 2} tests this week and I can't sleep."]),
                ]
                model.requests.clear()
                for skill, (opening, *rest) in visits[place % 3 :] + visits[: place % 3]:
                    pupil = Dialogue(toolkit, library=shelf)
                    await pupil.says(opening, requested=skill)
                    for text in rest:
                        await pupil.says(text)
                calls.append([request["messages"] for request in model.requests])
    return calls


async def replay(server, calls):
    waits, timings = [], []

    async def pupil(hers):
        for messages in hers:
            asked = time.perf_counter()
            timings.append((await server.chat(messages, REPLY_TOKENS))["timings"])
            waits.append(time.perf_counter() - asked)

    cpu, start = server.cpu, time.perf_counter()
    await asyncio.gather(*map(pupil, calls))
    read, cached = (sum(each[name] for each in timings) for name in ("prompt_n", "cache_n"))
    return (
        f"{len(waits)} calls read {read} of {read + cached} prompt tokens; "
        f"{server.cpu - cpu:.1f} s of CPU, {time.perf_counter() - start:.1f} s in all, "
        f"median wait {median(waits):.2f} s, longest {max(waits):.2f} s"
    )


async def lessons(name, *settings):
    model, calls = ModelCache(None, print).model(name), await recorded_calls()
    systems = {
        first["content"] for hers in calls for first, *_ in hers if first["role"] == "system"
    }
    for setting in settings or SETTINGS:
        for pupils in ([[call for hers in calls for call in hers]], calls):
            async with serving(model, SETTINGS[setting]) as server:
                for system in sorted(systems) if setting == "warmed" else ():
                    opening = [("system", system), ("user", "?")]
                    await server.chat([{"role": r, "content": c} for r, c in opening], 1)
                found = await replay(server, pupils)
                print(f"{setting}, {len(pupils)} at once: {found}", flush=True)


async def next_token_odds(server, tokens):
    """Log probabilities of the 20 likeliest next tokens, after each prefix."""
    odds = []
    for end in range(1, len(tokens)):
        asked = {"prompt": tokens[:end], "n_predict": 1, "n_probs": 20, "temperature": 0}
        if steps := (await server.post("/completion", **asked)).get("completion_probabilities"):
            odds.append({each["id"]: each["logprob"] for each in steps[0]["top_logprobs"]})
        else:  # Half a character, for which the server gives no odds.
            odds.append({})
    return odds


def agreement(exact, rough):
    pairs = [(ours, theirs) for ours, theirs in zip(exact, rough, strict=True) if ours and theirs]
    same = sum(max(a, key=a.get) == max(b, key=b.get) for a, b in pairs)
    gap = mean(
        sum(math.exp(a[token]) * abs(a[token] - b.get(token, min(b.values()))) for token in a)
        for a, b in pairs
    )
    return f"likeliest token as F16's at {same} of {len(pairs)}, weighted log gap {gap:.3f}"


async def speeds(server):
    async def ask(texts, tokens):
        calls = (server.chat([{"role": "user", "content": text}], tokens) for text in texts)
        return await asyncio.gather(*calls)

    async def rate(texts, tokens, counted):
        cpu = server.cpu
        replies = await ask(texts, tokens)
        return sum(each["timings"][counted] for each in replies) / (server.cpu - cpu)

    found = [f"reads {await rate([QUESTIONS.passages[1].text], 1, 'prompt_n'):.0f}"]
    for count in (1, 4, PUPILS):
        stories = [f"Tell story {number}." for number in range(count)]
        await ask(stories, 1)  # so that only writing is timed
        found.append(f"{count} at once write {await rate(stories, 24, 'predicted_n'):.0f}")
    return f"{', '.join(found)} tokens a CPU second"


async def weights(name):
    checkpoint, exact = fetch(name, ["*.json", "model*.safetensors"], None), None
    for encoding in (Encoding.F16, Encoding.Q8_0, Encoding.Q4_0):

        def chosen(shape, encoding=encoding):
            return encoding if len(shape) == 2 else Encoding.F32

        with tempfile.TemporaryDirectory() as folder, patch.object(convert, "_encoding", chosen):
            convert.convert_model(checkpoint, model := Path(folder, "model.gguf"))
            async with serving(model, {"n_parallel": PUPILS}) as server:
                text = await server.post("/tokenize", content=QUESTIONS.passages[0].text)
                odds = await next_token_odds(server, text["tokens"][: COMPARED_TOKENS + 1])
                if exact is None:
                    exact = odds
                else:
                    print(f"{encoding.name}: {await speeds(server)}; {agreement(exact, odds)}")


if __name__ == "__main__":
    asyncio.run({"pupils": lessons, "weights": weights}[sys.argv[1]](*sys.argv[2:]))
    print(f"Load average: {os.getloadavg()[0]:.1f}")
