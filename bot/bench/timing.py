"""One turn or one job, timed; and the same input put straight to the model."""

import asyncio
import csv
import io
import json
import resource
import time
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import psutil
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from sqlalchemy import Connection, select

from agents.turn import Toolkit
from bot.bench.features import Feature, Job
from bot.bench.interfaces import Interface
from bot.bench.relay import Relay, seconds_at_model
from bot.bench.school import School, as_markdown, enrol
from bot.store.tables.school import transcript
from model.errors import ModelError
from model.serving.usage import Usage
from prompts import Switches, detect_language

_ACCOUNTS = count(1000)
_SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Timing:
    seconds: float
    # The part of it in which no call was at the model.
    added_seconds: float
    # Of Meno's own process, as is the memory.
    cpu_seconds: float
    megabytes: float
    usage: Usage
    # Empty for a job and for a teacher's command, which leave no transcript.
    skill: str = ""
    reply: str = ""
    # A job's, as when no question passes its checks.
    failure: str = ""


async def time_turn(
    feature: Feature, says: Sequence[str], name: str, way: Interface, school: School, relay: Relay
) -> Timing:
    """Each is a new person's, so that no history or limit of another turn bears on it."""
    account = way.account.format(next(_ACCOUNTS))
    person = await school.database.write(enrol, name, account, teacher=feature.by_teacher)
    for text in says[:-1]:
        await way.say(account, text)
        await asyncio.sleep(way.pace_seconds)
    process = psutil.Process(way.process.pid)
    relay.calls.clear()
    cpu, began = sum(process.cpu_times()[:2]), time.perf_counter()
    ended = await way.say(account, says[-1])
    return Timing(
        ended - began,
        ended - began - seconds_at_model(relay.calls, ended),
        sum(process.cpu_times()[:2]) - cpu,
        process.memory_info().rss / 1e6,
        await relay.cost(relay.calls),
        *await school.database.read(_last_reply, person),
    )


def _last_reply(tx: Connection, person: int) -> tuple[str, ...]:
    hers = select(transcript.c.skill, transcript.c.replied).filter_by(person_id=person)
    return tuple(tx.execute(hers.order_by(transcript.c.id.desc())).first() or ())


async def time_job(job: Job, texts: Sequence[str], school: School, relay: Relay) -> Timing:
    """From launch to exit, so it includes starting Python and loading the encoders."""
    file = school.folder / f"input{job.suffix}"
    file.write_text(_as_file(texts, job.suffix), "utf-8")
    relay.calls.clear()
    cpu, began, peak = _cpu_of_children(), time.perf_counter(), 0
    async with school.running(*job.command.replace("INPUT", file.name).split()) as child:
        finished = asyncio.create_task(child.communicate())
        while not finished.done():
            with suppress(psutil.Error):
                peak = max(peak, psutil.Process(child.pid).memory_info().rss)
            await asyncio.wait([finished], timeout=_SAMPLE_SECONDS)
    ended = time.perf_counter()
    return Timing(
        ended - began,
        ended - began - seconds_at_model(relay.calls, ended),
        _cpu_of_children() - cpu,
        peak / 1e6,
        await relay.cost(relay.calls),
        failure=school.last_logged if child.returncode else "",
    )


def _cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _as_file(texts: Sequence[str], suffix: str) -> str:
    match suffix:
        case ".md":
            return as_markdown(list(texts))
        case ".jsonl":
            return "".join(json.dumps({"text": text}) + "\n" for text in texts)
        case ".csv":
            table = io.StringIO()
            csv.writer(table).writerows([("id", "text"), *enumerate(texts, 1)])
            return table.getvalue()
    return "\n".join(texts)


async def time_calls(
    texts: Sequence[str], switches: Switches | None, tokens: int, toolkit: Toolkit
) -> float:
    """A call for each text, side by side. With no switches there is no system prompt."""

    async def call(text: str) -> None:
        messages: list[BaseMessage] = [HumanMessage(text)]
        if switches:
            messages.insert(0, SystemMessage(switches.system_prompt(detect_language(text))))
        with suppress(ModelError):  # An empty reply took its time too.
            await toolkit.model.complete(messages, max_tokens=tokens)

    return await seconds_for(asyncio.gather(*map(call, texts)))


async def seconds_for(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began
