"""What a server's error means. Its text may quote the prompt, so it is read but never repeated."""

import re

from model.errors import MenoError, ModelError, ModelUnavailable

_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|maximum model length|max_model_len|prompt is too long"
    r"|max_(?:completion_)?tokens\W* is too large",
    re.IGNORECASE,
)
_OPTIONAL = re.compile("chat_template_kwargs|response_format")
_WINDOW = re.compile(
    r"(?:context length is(?: only)?|model length of|context size \(|n_ctx\W+) ?(\d+)"
)
_PROMPT = re.compile(
    r"(\d+) (?:input tokens|in the messages|tokens in the messages)"
    r"|(?:n_prompt_tokens\W+|request \(|prompt \(length )(\d+)"
)


class Hiccup(ModelUnavailable):
    """Worth another try at once."""


class ServerFault(Hiccup):
    """The server broke while answering: it may be sick, or this one request may break it."""


class Unwelcome(ModelError):
    """A strict server refused an option that the request can do without."""

    def __init__(self, server: str, option: str) -> None:
        super().__init__(f"{server} refused the request's {option}. Its log says why.")
        self.option = option


class Overflow(ModelError):
    """The prompt and the room for its reply exceed the context window."""

    def __init__(self, window: int | None, prompt_tokens: int | None) -> None:
        super().__init__(
            "The message does not fit the model's context window. "
            "Send a shorter one, or serve the model with a longer window."
        )
        self.window = window
        self.prompt_tokens = prompt_tokens

    def share_that_fits(self, max_tokens: int) -> float:
        if not (self.window and self.prompt_tokens):
            return 0.5
        fitting = (self.window - max_tokens) / self.prompt_tokens
        # vLLM stops counting one token past the limit, and then the true excess is unknown.
        return 0.5 if fitting > 0.99 else 0.9 * fitting


def explain(status: int, said: str, *, server: str, model: str) -> MenoError:
    """The failure behind an HTTP status, or behind an error in the body of a 200."""
    if "Context size has been exceeded" in said:  # llama.cpp's slots share one window
        return Hiccup(f"{server} is full of other long prompts. Try again shortly.")
    if _OVERFLOW.search(said):
        return Overflow(_number(_WINDOW, said), _number(_PROMPT, said))
    if status in {401, 403}:
        return ModelUnavailable(f"{server} refused the key. Set MENO_MODEL_KEY to its key.")
    if status == 404 and model:
        return ModelUnavailable(
            f"{server} does not serve {model}. "
            "Set MENO_MODEL and MENO_ADAPTER to names that its /v1/models lists."
        )
    if status in {404, 405} or 300 <= status < 400:
        return not_a_model_server(server)
    if status in {408, 409, 429} or status > 500:
        return Hiccup(f"{server} is busy or starting (HTTP {status}). Try again shortly.")
    if status in {200, 500}:
        return ServerFault(f"{server} failed while answering. Its log says why.")
    if "tool-call-parser" in said:
        return ModelError(
            f"{server} has tool calls switched off. "
            "Start vLLM with --enable-auto-tool-choice and --tool-call-parser."
        )
    if option := _OPTIONAL.search(said):
        return Unwelcome(server, option[0])
    return ModelError(f"{server} refused the request (HTTP {status}). Its log says why.")


def not_a_model_server(server: str) -> ModelUnavailable:
    return ModelUnavailable(f"{server} does not answer in OpenAI's protocol. Check MENO_MODEL_URL.")


def _number(pattern: re.Pattern[str], said: str) -> int | None:
    found = pattern.search(said)
    return int(next(filter(None, found.groups()))) if found else None
