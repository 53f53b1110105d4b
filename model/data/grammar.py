"""Grammar corrected by the served model, and kept only where little else has changed."""

import re
from difflib import SequenceMatcher

from langchain_core.messages import HumanMessage

from model.errors import ModelError
from model.serving.client import ChatModel
from prompts import detect_language, render

_LONGEST_LINE = 600
_LEAST_ALIKE = 0.85
# A correction may not touch a number, a sign, a label such as [name] or a negation.
_FIXED = re.compile(r"\d+(?:[.,]\d+)*|[=+*/×÷<>%$]|\[[^\[\]]{1,12}\]")
_DENIES = re.compile(
    r"(?i)\b(?:not|no|never|cannot|(?:do|does|did|is|are|was|ca|wo)nt)\b|n['’]t\b|[不没]"
)
_IS_PROSE = re.compile(r"[A-Za-z'’,]+ [A-Za-z'’,]+ [A-Za-z]|[\u3400-\u9fff]{4}")


async def corrected(text: str, model: ChatModel) -> str:
    """A line at a time, which keeps the layout. Text that holds a program is left alone."""
    if "```" in text:
        return text
    return "\n".join([await _corrected_line(line, model) for line in text.split("\n")])


async def _corrected_line(line: str, model: ChatModel) -> str:
    words, language = line.strip(), detect_language(line)
    if len(words) > _LONGEST_LINE or not _IS_PROSE.search(words) or "\\" in words:
        return line
    if not await model.writes(language):
        return line
    prompt = HumanMessage(render("data/grammar", language, text=words))
    try:
        reply = await model.complete([prompt], max_tokens=len(words) + 20, stop=["\n"])
    except ModelError:
        return line
    reply = re.sub(r"^(?:Corrected:|改正：)", "", reply.strip()).strip()
    return line.replace(words, reply) if _says_the_same(words, reply) else line


def _says_the_same(before: str, after: str) -> bool:
    return (
        _FIXED.findall(before) == _FIXED.findall(after)
        and len(_DENIES.findall(before)) == len(_DENIES.findall(after))
        and SequenceMatcher(None, before.lower(), after.lower(), autojunk=False).ratio()
        >= _LEAST_ALIKE
    )
