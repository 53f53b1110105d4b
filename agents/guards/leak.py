from agents.turn import Turn


async def withhold_answers(text: str, turn: Turn) -> str | None:
    return None
