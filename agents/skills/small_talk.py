"""Greetings and thanks."""

from agents.outcome import Outcome
from agents.turn import Turn


async def small_talk(turn: Turn) -> Outcome:
    from langchain_core.messages import HumanMessage

    messages = [turn.system_message, HumanMessage(turn.text)]
    return Outcome(await turn.toolkit.model.complete(messages, max_tokens=200))
