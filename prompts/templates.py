"""Prompts for the model (`en/`, `zh/`) and fixed words for people (`phrases/`)."""

import tomllib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from prompts.language import Language
from prompts.markup import literal


class _Markup(str):
    """A value that is reply markup already."""


def _escaped(value: object) -> str:
    return value if isinstance(value, _Markup) else literal(str(value))


@cache
def _prompts(language: Language) -> Environment:
    return Environment(
        loader=PackageLoader("prompts", language),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


@cache
def _phrases() -> Environment:
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, finalize=_escaped)
    environment.filters["markup"] = _Markup
    return environment


@cache
def _phrasebook(topic: str) -> dict[str, dict[Language, str]]:
    return tomllib.loads((files("prompts") / "phrases" / f"{topic}.toml").read_text("utf-8"))


@cache
def _phrase_template(key: str, language: Language) -> Template:
    topic, name = key.split(".")
    return _phrases().from_string(_phrasebook(topic)[name][language])


def render(template: str, language: Language, /, **values: object) -> str:
    """The prompt in `prompts/LANGUAGE/TEMPLATE.md`."""
    return _prompts(language).get_template(f"{template}.md").render(values).strip()


def phrase(key: str, language: Language, /, **values: object) -> str:
    """The fixed words under `[NAME]` in `prompts/phrases/TOPIC.toml`, for the key TOPIC.NAME.

    Values are shown literally, unless the phrase passes them through the `markup` filter.
    """
    return _phrase_template(key, language).render(values).strip()
