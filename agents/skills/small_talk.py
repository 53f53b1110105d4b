"""Greetings, thanks and chat. The usual ones have fixed answers, and cost no model call."""

import re
from contextlib import aclosing

from langchain_core.messages import HumanMessage, SystemMessage

from agents.outcome import Outcome
from agents.text import stream_sentences
from agents.turn import Turn
from prompts import phrase, render

MOST_SENTENCES = 2
MOST_TOKENS = 48
READ_CHARACTERS = 200

_FIXED = {
    # What Meno is must not be left to a model, which may claim to be a person.
    "small_talk.about": re.compile(
        r"\b(?:who|what) (?:are|r|made) (?:you|u)\b|\byour name\b|\bwhat can you do\b"
        r"|\bare you (?:an? )?(?:real|human|person|robot|bot|ai)\b"
        r"|你是谁|你叫什么|真人|机器人|你[能会]做什么"
    ),
    "small_talk.goodbye": re.compile(
        r"\b(?:(?:good)?bye|see you|good ?night)\b|再见|拜拜|晚安|明天见"
    ),
    "small_talk.welcome": re.compile(r"\b(?:thanks?|thx|cheers)\b|谢"),
    "small_talk.ready": re.compile(r"^\W*(?:ok(?:ay)?|好的?|嗯+|收到)?\W*$"),
    "tutor.hello": re.compile(
        r"^\W*(?:hi+|hello|hey+|hiya|good (?:morning|afternoon|evening)"
        r"|[你您]好|老师好|嗨|哈喽|在吗|[早晚]上好|下午好)\W*(?:there|meno|[呀啊])?\W*$"
    ),
}


async def small_talk(turn: Turn) -> Outcome:
    said = turn.text[:READ_CHARACTERS]
    for key, wording in _FIXED.items():
        if wording.search(said.lower()):
            return Outcome(phrase(key, turn.language))
    reply = await _chat(turn, said) if await turn.toolkit.model.writes(turn.language) else ""
    return Outcome(reply or phrase("small_talk.ready", turn.language))


async def _chat(turn: Turn, said: str) -> str:
    # Not the turn's own prompt, which tells a model to answer from sources.
    messages = [SystemMessage(render("small_talk", turn.language)), HumanMessage(said)]
    written: list[str] = []
    async with aclosing(turn.toolkit.model.stream(messages, max_tokens=MOST_TOKENS)) as tokens:
        async for sentence in stream_sentences(tokens):
            written.append(sentence)
            await turn.show("".join(written).strip())
            if len(written) == MOST_SENTENCES:
                break
    return "".join(written).strip()
