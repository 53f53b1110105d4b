"""Meno as a model: OpenAI's chat API, for Open WebUI, AstrBot or a benchmark."""

from bot.channels.api.channel import Api

__all__ = ["Api"]
