"""EduChat's recipe for open questions (arXiv 2308.02773), the baseline for speed and accuracy."""

import asyncio
from contextlib import aclosing

from langchain_core.messages import HumanMessage

from agents.outcome import Outcome
from agents.skills.qa.cited import MOST_TOKENS
from agents.text import stream_sentences
from agents.tools.self_check import SNIPPETS, ask_model
from agents.turn import Turn
from prompts import render


async def answer_as_educhat(turn: Turn) -> Outcome:
    """The model judges five snippets; the helpful ones go whole before the question.

    It shares Meno's search, system prompt and reply length, and its checks run side by side.
    """
    model = turn.toolkit.model
    found = await turn.library.search(turn.text, SNIPPETS) if turn.library else []
    verdicts = await asyncio.gather(*(ask_model(turn.text, source, model) for source in found))
    helpful = tuple(verdict.source for verdict in verdicts if verdict.helpful)
    prompt = render("qa/educhat", turn.language, evidence=helpful, question=turn.text)
    tokens = model.stream([turn.system_message, HumanMessage(prompt)], max_tokens=MOST_TOKENS)
    reply = ""
    async with aclosing(tokens):
        async for sentence in stream_sentences(tokens):
            await turn.show(reply := reply + sentence)
    return Outcome(reply, sources=helpful)
