"""Replies and errors in OpenAI's shapes."""

import json
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from fastapi.responses import JSONResponse

from agents.tools.terms import estimate_tokens

MODEL = "meno"
DONE = "data: [DONE]\n\n"

Json = dict[str, Any]


class ApiError(Exception):
    def __init__(
        self, status: int, message: str, *, param: str | None = None, code: str | None = None
    ) -> None:
        kind = "invalid_request_error" if status < 500 else "server_error"
        self.status = status
        self.body = {"error": {"message": message, "type": kind, "param": param, "code": code}}

    def response(self) -> JSONResponse:
        challenge = {"WWW-Authenticate": "Bearer"} if self.status == 401 else None
        return JSONResponse(self.body, self.status, challenge)


@dataclass(frozen=True)
class Completion:
    model: str
    prompt: Sequence[str]
    id: str = field(default_factory=lambda: f"chatcmpl-{uuid.uuid4().hex}")
    created: int = field(default_factory=lambda: int(time.time()))

    def whole(self, text: str) -> Json:
        message = {"role": "assistant", "content": text}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return self._object("chat.completion", choices=[choice], usage=self._usage(text))

    def chunk(self, finish_reason: str | None = None, **delta: str) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return event(self._object("chat.completion.chunk", choices=[choice]))

    def usage_chunk(self, text: str) -> str:
        return event(self._object("chat.completion.chunk", choices=[], usage=self._usage(text)))

    def _object(self, kind: str, **rest: object) -> Json:
        return {"id": self.id, "object": kind, "created": self.created, "model": self.model, **rest}

    def _usage(self, text: str) -> Json:
        """Of the client's words and the reply. A turn may call the model often, or not at all."""
        read, written = sum(map(estimate_tokens, self.prompt)), estimate_tokens(text)
        return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def event(data: Json) -> str:
    return f"data: {json.dumps(data)}\n\n"


def model_list() -> Json:
    model = {"id": MODEL, "object": "model", "created": 0, "owned_by": MODEL}
    return {"object": "list", "data": [model]}
