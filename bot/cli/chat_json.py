"""`meno chat --json`: a message a line in, a turn a line out."""

import asyncio
import json
import sys
import threading
from collections.abc import AsyncIterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from bot.channels.markup import plain_text
from bot.channels.terminal import Terminal, open_terminal
from bot.delivery.desk import Caller
from bot.messages import Outgoing, Reply, Text
from bot.settings import Settings
from bot.store.database import StoreError
from model.data.jsonl import first_problem
from prompts import literal


class Line(BaseModel, coerce_numbers_to_str=True):
    user: Annotated[Text, Field(min_length=1, max_length=200)] | None = None
    text: Text | None = None
    file: Text | None = None
    role: Literal["teacher", "pupil"] | None = None


async def chat_in_json(settings: Settings, default_user: str) -> None:
    async with open_terminal(settings) as terminal:
        async for raw in _input_lines():
            if raw.strip():
                turn = await _take_turn(terminal, raw, default_user)
                sys.stdout.buffer.write(json.dumps(turn, ensure_ascii=False).encode() + b"\n")
                sys.stdout.buffer.flush()


async def _take_turn(terminal: Terminal, raw: bytes, user: str) -> dict[str, object]:
    """A bad line gets a line too, so that a script's questions and answers stay in step."""
    try:
        line = Line.model_validate(json.loads(raw))
        user = line.user or user
        file = Path(line.file) if line.file else None
        message = terminal.incoming(user, line.text or "", file, teacher=line.role == "teacher")
        caller = await terminal.ask_for_all(message)
        late = await terminal.waiting_for(user)
        return _describe(terminal, caller, [*late, *caller.messages.values()])
    except ValidationError as error:
        problem = f"That line is not a message: {first_problem(error)}."
    except (ValueError, RecursionError):
        problem = 'That line is not JSON in UTF-8. Send {"user": "mei", "text": "..."}.'
    except StoreError as error:
        problem = str(error)
    notice = Outgoing(terminal.incoming(user).address, Reply(text=literal(problem)))
    return _describe(terminal, Caller(), [notice])


def _describe(terminal: Terminal, caller: Caller, sent: list[Outgoing]) -> dict[str, object]:
    return {
        "skill": caller.skill,
        "safety": caller.safety,
        "messages": [
            {
                "to": message.address.chat,
                "text": plain_text(message.reply),
                "file": str(path) if (path := terminal.save_file(message)) else None,
            }
            for message in sent
        ],
        "sources": [asdict(source) for message in sent for source in message.reply.sources],
    }


async def _input_lines() -> AsyncIterator[bytes]:
    """Read in a daemon thread, so that background work goes on and Ctrl-C need not wait."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue(maxsize=1)

    def read() -> None:
        with open(sys.stdin.fileno(), "rb", closefd=False) as source:
            for line in source:
                asyncio.run_coroutine_threadsafe(lines.put(line), loop).result()
        asyncio.run_coroutine_threadsafe(lines.put(b""), loop)

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        yield line
