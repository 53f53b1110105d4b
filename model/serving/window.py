"""Making a prompt fit a server's context window after the server has refused it."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

# Below this, a cut message no longer says what its writer meant.
_SHORTEST_CUT = 200
_GAP = " […] "


def shortened(messages: Sequence[BaseMessage], share: float) -> list[BaseMessage] | None:
    """About `share` of the prompt, or None when there is nothing left to give up.

    The oldest exchanges go first. Only when none is left does the longest message lose its middle;
    the instructions are never cut.
    """
    kept = list(messages)
    excess = (1 - share) * sum(len(message.text) for message in kept)
    while excess > 0 and (exchange := _oldest_exchange(kept)):
        excess -= sum(len(message.text) for message in kept[exchange])
        del kept[exchange]
    if len(kept) < len(messages):
        return kept

    cuttable = [at for at, message in enumerate(kept) if not isinstance(message, SystemMessage)]
    if not cuttable:
        return None
    longest = max(cuttable, key=lambda at: len(kept[at].text))
    text = kept[longest].text
    half = int(max(len(text) - excess, _SHORTEST_CUT)) // 2
    cut = text[:half] + _GAP + text[-half:]
    if len(cut) >= len(text):
        return None
    kept[longest] = kept[longest].model_copy(update={"content": cut})
    return kept


def _oldest_exchange(messages: Sequence[BaseMessage]) -> slice | None:
    """A question with its replies and tool results, which templates refuse to see apart."""
    spoken = (at for at, message in enumerate(messages) if not isinstance(message, SystemMessage))
    start = next(spoken, len(messages))
    for end in range(start + 1, len(messages)):
        if isinstance(messages[end], HumanMessage):
            return slice(start, end)
    return None
