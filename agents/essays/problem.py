"""A fault in what a teacher handed over, which can be told to her in either language."""

from model.errors import MenoError
from prompts import Language, phrase
from prompts.markup import unescape


class MarkingProblem(MenoError):
    def __init__(self, reason: str, **values: object) -> None:
        self._reason, self._values = reason, values
        super().__init__(unescape(self.say("en")))

    def say(self, language: Language) -> str:
        return phrase(f"marking.{self._reason}", language, **self._values)
