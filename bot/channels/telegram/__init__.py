"""Telegram, on python-telegram-bot's client. Its polling loop confirms too early to be used."""

from bot.channels.telegram.platform import Telegram

__all__ = ["Telegram"]
