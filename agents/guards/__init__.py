"""The one gate that every skill's words pass: drafts, replies and cited sources alike."""

from agents.guards.leak import withhold_answers
from agents.guards.quiz_keys import withhold_keys
from agents.guards.unfit import decline_unfit
from agents.turn import Turn
from prompts.markup import unescape

GUARDS = (decline_unfit, withhold_answers, withhold_keys)


async def objection(text: str, turn: Turn) -> str | None:
    """What to say in place of `text`, or None if it may be shown."""
    for guard in GUARDS:
        if replacement := await guard(unescape(text), turn):
            return replacement
    return None
