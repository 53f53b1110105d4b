from agents.turn import Turn


async def decline_unfit(text: str, turn: Turn) -> str | None:
    return None


def is_unfit(text: str) -> bool:
    return False
