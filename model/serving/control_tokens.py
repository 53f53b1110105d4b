"""A tokenizer reads a typed <|im_start|> as the real token, and so as a change of speaker."""

import re

_CONTROL_TOKEN = re.compile(r"<([|｜]\w{1,40}[|｜])>")


def as_plain_text(text: str) -> str:
    return _CONTROL_TOKEN.sub(r"< \1 >", text)
