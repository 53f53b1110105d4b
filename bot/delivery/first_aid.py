"""Help for a pupil in danger whose message cannot be stored, and so cannot raise an alert yet."""

import asyncio
import logging

from cachetools import TTLCache

from agents.safety import screen
from bot.channels.channel import Platform
from bot.messages import Incoming, Reply
from bot.school.safeguarding.notices import helplines
from bot.services import Services
from prompts import detect_language, phrase

log = logging.getLogger(__name__)

# The platform delivers the message again and again until it is stored.
_QUIET_SECONDS = 1800


class FirstAid:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._screened: TTLCache[tuple[str, int], bool] = TTLCache(10_000, _QUIET_SECONDS)

    async def offer(self, message: Incoming) -> None:
        """Straight to the platform. The alert follows once a redelivery has been stored."""
        services = self._services
        platform = services.channels.get(message.address.channel)
        name = message.sender, hash(message.text)
        if not isinstance(platform, Platform) or name in self._screened:
            return
        self._screened[name] = True
        if not await asyncio.to_thread(screen, message.text, services.toolkit.embedder):
            return
        log.error("A message with a sign of danger could not be stored, so no adult was alerted")
        language = detect_language(message.text, message.language_hint)
        text = phrase(
            "safety.first_aid", language, helplines=helplines(services.settings, language)
        )
        try:
            for part in platform.split(Reply(text=text, urgent=True)):
                await platform.send(message.address, part, None)
        except Exception:
            log.warning("First aid on %s was not sent", platform.name, exc_info=True)
            self._screened.pop(name, None)
