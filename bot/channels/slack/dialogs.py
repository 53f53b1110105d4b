"""A button's form as a modal. It carries all that it needs, so any worker can take its answer."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel, TypeAdapter

from agents.outcome import Blank, Button
from bot.messages import Address
from prompts import Language, detect_language, phrase

CALLBACK = "form"
MAX_VALUE = 2000
MAX_TITLE = 24
MAX_OPTIONS, MAX_OPTION = 100, 75
# Enough to know a message by, and within the 3,000 characters that a modal can carry.
MAX_QUOTED = 1000

_BUTTON = TypeAdapter(Button)
_FIELD = "field"


class Asked(BaseModel):
    """What an open modal remembers. She could have typed all of it, so it gives no rights."""

    command: str
    prefixes: list[str]
    address: Address
    private: bool
    quoted: str = ""

    def as_typed(self, values: dict[str, dict[str, dict[str, Any]]]) -> str:
        filled = (
            _words_in(values.get(str(place), {}).get(_FIELD, {}))
            for place in range(len(self.prefixes))
        )
        pairs = zip(self.prefixes, filled, strict=True)
        return self.command + "".join(prefix + words for prefix, words in pairs if words)


def packed(button: Button) -> str | None:
    """For the button's value. Opening words that do not fit are left out, and then the form."""
    emptied = replace(button, form=tuple(replace(blank, initial="") for blank in button.form))
    values = (_BUTTON.dump_json(each, exclude_defaults=True).decode() for each in (button, emptied))
    return next((value for value in values if button.form and len(value) <= MAX_VALUE), None)


def unpacked(value: str) -> Button:
    return _BUTTON.validate_json(value)


def for_shortcut(name: str, language: Language) -> Button:
    """The entries that the manifest adds to a message's menu."""
    prefix, optional = {"correct": ("\nAnswer: ", False), "wrong": (" ", True)}[name]
    blank = Blank(phrase(f"slack.{name}_blank", language), prefix, long=True, optional=optional)
    return Button(phrase(f"slack.{name}_title", language), f"/{name}", (blank,))


def modal(button: Button, address: Address, *, private: bool, quoted: str = "") -> dict[str, Any]:
    language = detect_language(button.label)
    asked = Asked(
        command=button.command,
        prefixes=[blank.prefix for blank in button.form],
        address=address,
        private=private,
        quoted=" ".join(quoted.split())[:MAX_QUOTED],
    )
    return {
        "type": "modal",
        "callback_id": CALLBACK,
        "private_metadata": asked.model_dump_json(),
        "title": _plain(button.label[:MAX_TITLE]),
        "submit": _plain(phrase("slack.send", language)),
        "close": _plain(phrase("slack.cancel", language)),
        "blocks": [
            {
                "type": "input",
                "block_id": str(place),
                "label": _plain(blank.label),
                "optional": blank.optional,
                "element": {
                    "action_id": _FIELD,
                    **(_menu(blank) if blank.choices else _box(blank)),
                },
            }
            for place, blank in enumerate(button.form)
        ],
    }


def _box(blank: Blank) -> dict[str, Any]:
    initial = {"initial_value": blank.initial} if blank.initial else {}
    return {"type": "plain_text_input", "multiline": blank.long, **initial}


def _menu(blank: Blank) -> dict[str, Any]:
    options = [
        {"text": _plain(choice[:MAX_OPTION]), "value": choice}
        for choice in blank.choices[:MAX_OPTIONS]
    ]
    chosen = [each for each in options if each["value"] == blank.initial or len(options) == 1]
    initial = {"initial_option": chosen[0]} if chosen else {}
    return {"type": "static_select", "options": options, **initial}


def _words_in(field: dict[str, Any]) -> str:
    words: str = (field.get("selected_option") or field).get("value") or ""
    return words.strip()


def _plain(text: str) -> dict[str, Any]:
    return {"type": "plain_text", "text": text, "emoji": False}
