"""From reply markup (`prompts.markup`) to what a chat client can show."""

from bot.channels.markup.spans import Span, Style, parse, plain, plain_text, text_of
from bot.channels.markup.splitting import split, split_text, utf8_length, utf16_length

__all__ = [
    "Span",
    "Style",
    "parse",
    "plain",
    "plain_text",
    "split",
    "split_text",
    "text_of",
    "utf8_length",
    "utf16_length",
]
