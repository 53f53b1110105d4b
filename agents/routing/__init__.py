from agents.turn import Turn


async def choose_skill(turn: Turn) -> str:
    return turn.requested or "qa"


def prepare(embedder: object) -> None:
    pass
