"""A reply as Telegram messages. Styles travel as entities, so no text is ever parsed as markup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity

from agents.outcome import Button, Poll
from bot.channels.markup import Span, Style, parse, split, text_of, utf8_length, utf16_length
from bot.messages import File, Reply

MAX_TEXT_UNITS = 4096
MAX_ENTITIES = 100
MAX_BUTTON_BYTES = 64
MAX_POLL_QUESTION, MAX_POLL_OPTION = 300, 100
# Longer labels are cut short on a phone when they share a row.
ROW_CHARACTERS = 30

_ENTITY_TYPES = {
    Style.QUOTE: MessageEntity.BLOCKQUOTE,
    Style.BOLD: MessageEntity.BOLD,
    Style.CODE: MessageEntity.CODE,
    Style.BLOCK: MessageEntity.PRE,
}


@dataclass(frozen=True)
class Text:
    text: str
    entities: tuple[MessageEntity, ...] = ()
    keyboard: InlineKeyboardMarkup | None = None
    urgent: bool = False


@dataclass(frozen=True)
class QuizPoll:
    poll: Poll
    # The question with buttons, in case Telegram refuses the poll.
    instead: tuple[Text, ...]


Part = Text | File | QuizPoll


def parts_of(reply: Reply) -> list[Part]:
    poll = reply.poll
    if poll and _fits_a_poll(poll):
        question = _with_buttons(reply.text.removeprefix(poll.lead).strip(), poll.buttons)
        return [*_with_buttons(poll.lead, reply.buttons), QuizPoll(poll, tuple(question))]
    buttons = (*(poll.buttons if poll else ()), *reply.buttons)
    texts = [replace(each, urgent=reply.urgent) for each in _with_buttons(reply.text, buttons)]
    return [*texts, reply.file] if reply.file else [*texts]


def _fits_a_poll(poll: Poll) -> bool:
    """A quiz poll needs its key, and shows it to whoever votes."""
    longest = max(map(utf16_length, poll.options))
    fits = utf16_length(poll.stem) <= MAX_POLL_QUESTION and longest <= MAX_POLL_OPTION
    return fits and poll.answer is not None


def _with_buttons(markup: str, buttons: Sequence[Button]) -> list[Text]:
    spans = parse(markup)
    # A keyboard needs a text to hang from.
    offered = buttons if text_of(spans).strip() else ()
    pressable = [each for each in offered if 0 < utf8_length(each.command) <= MAX_BUTTON_BYTES]
    typed = [f"\n{each.label}: {each.command}" for each in buttons if each not in pressable]
    texts = texts_of([*spans, *map(Span, typed)])
    if pressable:
        texts[-1] = replace(texts[-1], keyboard=_keyboard(pressable))
    return texts


def texts_of(spans: Sequence[Span]) -> list[Text]:
    return [Text(text_of(part), tuple(_entities(part))) for part in split(spans, _fits)]


def _keyboard(buttons: Sequence[Button]) -> InlineKeyboardMarkup:
    keys = [InlineKeyboardButton(each.label, callback_data=each.command) for each in buttons]
    if len(keys) <= 6 and sum(len(each.label) for each in buttons) <= ROW_CHARACTERS:
        return InlineKeyboardMarkup.from_row(keys)
    return InlineKeyboardMarkup.from_column(keys)


def _fits(part: Sequence[Span]) -> bool:
    most_entities = sum(len(span.style) for span in part)
    return most_entities <= MAX_ENTITIES and utf16_length(text_of(part)) <= MAX_TEXT_UNITS


def _entities(part: Sequence[Span]) -> Iterator[MessageEntity]:
    for style, kind in _ENTITY_TYPES.items():
        offset = 0
        for shared, run in groupby(part, key=lambda span: span.style & style):
            length = utf16_length(text_of(list(run)))
            if shared:
                yield MessageEntity(kind, offset, length)
            offset += length
