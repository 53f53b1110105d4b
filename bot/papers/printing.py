"""A paper to print, and its key as a file of its own, so that neither can show the other."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from agents.quizzes.question import LETTERS, OpenQuestion, Question
from bot.papers.citing import cited
from prompts import Language, phrase


def paper(questions: Sequence[Question | OpenQuestion], title: str) -> bytes:
    return _page(questions, title, is_key=False)


def answer_key(questions: Sequence[Question | OpenQuestion], title: str) -> bytes:
    return _page(questions, title, is_key=True)


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string((files(__package__) / "paper.html").read_text("utf-8"))


def _page(questions: Sequence[Question | OpenQuestion], title: str, *, is_key: bool) -> bytes:
    languages = Counter[Language](question.language for question in questions)
    language: Language = "zh" if languages["zh"] > languages["en"] else "en"
    page = _template().render(
        questions=questions,
        title=title,
        is_key=is_key,
        language=language,
        letters=LETTERS,
        cited=cited,
        words=lambda name: phrase(f"setting.paper_{name}", language),
    )
    return page.encode(errors="replace")
