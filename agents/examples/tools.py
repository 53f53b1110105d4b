"""Tool calls: the calculator for a word problem, and keywords when a first search found nothing."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from langchain_core.messages import AIMessage, ToolMessage

from agents.examples.problems import SolvedProblem
from agents.examples.qa import PassageQuestion
from agents.examples.scribe import Scribe
from agents.examples.workshop import Supplier, Workshop
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from agents.maths.steps import calculations_in
from agents.outcome import Source
from agents.skills.qa import answer
from agents.skills.qa.question import read_question
from agents.tools.privacy import keywords_without
from agents.tools.terms import content_words, terms
from agents.turn import Turn
from model.data.rows import ChatRow
from model.errors import ModelError
from model.serving.client import Messages
from prompts import Language

_LONGEST_EXPRESSION = 60
_SHARE_THAT_SEARCH = 0.3
_FIGURE = re.compile(r"(?<![\d.])\d*\.?\d+")


class _UnhelpfulLibrary:
    """It has material, so the model is offered it, but no passage for the self-check to pass."""

    async def search(self, query: str, limit: int) -> Sequence[Source]:
        return [Source("material", "", "")]


async def calculator_call(row: SolvedProblem, shop: Workshop) -> AsyncIterator[ChatRow]:
    expression = as_one_expression(row)
    if not row.is_numerical or not (expression or await shop.can_draft(row.language)):
        return
    call = _call("calculator", expression=expression) if expression else None
    scribe = await _tool_scribe(shop, row.language, call, row.answer)
    turn = shop.turn("qa", row.problem, scribe)
    if not read_question(turn).is_calculation or not await _offers_tools(turn, scribe):
        return
    last = scribe.calls[-1]
    results = [message.text for message in last.messages if isinstance(message, ToolMessage)]
    right = bool(results) and mark(results[-1], row.key) is Mark.RIGHT
    if shop.keeps(right, "the calculation does not give the answer"):
        yield last.example("calculator")


async def search_call(row: PassageQuestion, shop: Workshop) -> AsyncIterator[ChatRow]:
    if shop.chance.random() >= _SHARE_THAT_SEARCH:
        return
    library = shop.chance.choice([_UnhelpfulLibrary(), None])
    tool = "search_library" if library else "search_web"
    call = _call(tool, keywords=" ".join(content_words(row.question)))
    scribe = await _tool_scribe(shop, row.language, await shop.unless_drafted(row.language, call))
    turn = replace(shop.turn("qa", row.question, scribe), library=library)
    if not await _offers_tools(turn, scribe):
        return
    first = scribe.calls[0]
    offered = {tool["function"]["name"] for tool in first.tools}
    calls = first.reply.tool_calls
    keywords = str(calls[0]["args"].get("keywords", "")) if len(calls) == 1 else ""
    on_topic = set(terms(keywords)) & set(terms(row.question))
    impersonal = keywords_without(keywords, row.question, names=()) == keywords
    if shop.keeps(on_topic and impersonal and calls[0]["name"] in offered, "unsound keywords"):
        yield first.example("search")


def as_one_expression(row: SolvedProblem) -> str | None:
    """The solution's calculations, each put in the place of its result in the next."""
    givens = read_problem(row.problem).givens
    found: dict[Fraction | None, str] = {}
    whole = ""
    for chain in calculations_in("\n".join(row.steps)):
        operands = map(Fraction, _FIGURE.findall(chain.sides[0].text))
        if any(value in found and value in givens for value in operands):
            return None  # There is no telling which of the two is meant.
        whole = _FIGURE.sub(lambda n: found.get(Fraction(n[0]), n[0]), chain.sides[0].text)
        found[chain.sides[-1].value] = f"({whole})"
    whole = whole.replace(" ", "")
    return whole if 0 < len(whole) <= _LONGEST_EXPRESSION else None


def _call(name: str, **arguments: str) -> AIMessage:
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": "call_1"}])


async def _tool_scribe(
    shop: Workshop, language: Language, call: AIMessage | None, result: str | None = None
) -> Scribe:
    """Makes one call, and then states the result if there is one to state."""

    def script(messages: Messages) -> str | AIMessage | None:
        if not scribe.calls:
            return call
        if result and isinstance(messages[-1], ToolMessage):
            return shop.wording("result", language, result=result)
        raise ModelError("The example is complete.")

    scribe = await shop.scribe(language, script)
    return scribe


async def _offers_tools(turn: Turn, scribe: Scribe) -> bool:
    with suppress(ModelError):
        await answer(turn)
    return bool(scribe.calls and scribe.calls[0].tools)


SUPPLIERS = [
    Supplier("qa", SolvedProblem, calculator_call),
    Supplier("qa", PassageQuestion, search_call),
]
