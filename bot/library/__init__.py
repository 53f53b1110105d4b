from collections.abc import Sequence

from agents.turn import Library
from bot.services import Services


def library_for(services: Services, class_ids: Sequence[int]) -> Library | None:
    return None
