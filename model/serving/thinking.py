"""A reasoning model's working, which may hold the very answer that a lesson withholds."""

import re

_TAGS = ("<think>", "</think>", "<thinking>", "</thinking>")
_TAG = re.compile("|".join(_TAGS), re.IGNORECASE)
_TAG_STARTS = frozenset(tag[:end] for tag in _TAGS for end in range(1, len(tag)))


class ThinkingFilter:
    """Passes on what lies outside <think> blocks, however the stream happens to be cut."""

    def __init__(self) -> None:
        self._held = ""
        self._thinking = False
        self._spoken = False

    def feed(self, piece: str) -> str:
        text, self._held = self._held + piece, ""
        last = text.rfind("<")
        if last >= 0 and text[last:].lower() in _TAG_STARTS:
            text, self._held = text[:last], text[last:]
        shown, position = [], 0
        for tag in _TAG.finditer(text):
            shown.append(self._show(text[position : tag.start()]))
            self._thinking = not tag[0].startswith("</")
            position = tag.end()
        return "".join(shown) + self._show(text[position:])

    def finish(self) -> str:
        return self._show(self._held)

    def _show(self, text: str) -> str:
        if self._thinking:
            return ""
        if not self._spoken:
            text = text.lstrip()
            self._spoken = bool(text)
        return text


def without_thinking(reply: str) -> str:
    first = _TAG.search(reply)
    if first and first[0].startswith("</"):  # some templates open the block in the prompt
        reply = reply[first.end() :]
    spoken = ThinkingFilter()
    return (spoken.feed(reply) + spoken.finish()).rstrip()
