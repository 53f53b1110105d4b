"""Chain-of-Exemplar: a question, then its rationale, then its distractors.

The three steps are one conversation that only grows at its end, after the same three steps of an
exemplar. So the server reads the exemplar and the context once, and caches them for the rest.
"""

import re
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, get_args

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from agents.quizzes.exemplars import Exemplar
from agents.quizzes.question import LETTERS, Question
from agents.quizzes.statements import language_of
from agents.tools.terms import estimate_tokens
from model.errors import ModelError
from model.serving.client import ChatModel
from prompts import Language, render

Step = Literal["question", "rationale", "distractors"]
STEPS: tuple[Step, ...] = get_args(Step)
# Beyond the length of what a reply should restate. A small model would list options for ever.
_SPARE_TOKENS, _MOST_TOKENS = 12, 120
_LONGEST_REPLY = 1000
_SEPARATORS: dict[Language, str] = {"en": "; ", "zh": "；"}

_LABEL = re.compile(
    r"^(?:question|q|reason|rationale|wrong answers?|题目|问题|理由)\s*[:：]\s*", re.I
)
_OPTION_MARK = re.compile(r"^(?:[-*•]\s|\(?(?:[A-Fa-f]|\d)[).、]\s|[A-F][.、．])\s*")
_BETWEEN_OPTIONS = re.compile(r"[;；\n]")
_COMMA = re.compile(r", (?:and |or )?|[，、]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\ufeff]")


@dataclass
class Chain:
    """Ask a step, then `settle` it with the words that passed the checks, the model's or not."""

    model: ChatModel
    context: str
    answer: str
    exemplar: Exemplar | None
    steps: tuple[Step, ...] = STEPS
    # A picture's address, as data.
    image: str | None = None
    _settled: list[BaseMessage] = field(default_factory=list, init=False)

    @property
    def language(self) -> Language:
        return language_of(self.context)

    def prompt(self, step: Step) -> list[BaseMessage]:
        system = SystemMessage(render("setting/system", self.language))
        return [system, *self._shown(), *self._settled, self._own_request(step)]

    async def ask(self, step: Step) -> str:
        """Empty if the model has nothing usable to say."""
        stop = ["\n\n"] if step == "distractors" else ["\n"]
        restated = f"{self.answer};" * 3 if step == "distractors" else self.context
        most = min(estimate_tokens(restated) + _SPARE_TOKENS, _MOST_TOKENS)
        try:
            reply = await self.model.complete(self.prompt(step), max_tokens=most, stop=stop)
        except ModelError:
            return ""
        lines = [one_line(line) for line in reply[:_LONGEST_REPLY].strip().split("\n")]
        return "\n".join(lines) if step == "distractors" else lines[0]

    def settle(self, step: Step, words: str) -> None:
        self._settled += [self._own_request(step), AIMessage(words)]

    def _own_request(self, step: Step) -> HumanMessage:
        words = self._request(step, self.context, self.answer)
        return showing(words, self.image if step == "question" else None)

    def _request(self, step: Step, context: str, answer: str) -> str:
        return render(f"setting/{step}", self.language, context=context, answer=answer)

    def _shown(self) -> list[BaseMessage]:
        if not (exemplar := self.exemplar):
            return []
        turns = (
            (
                HumanMessage(self._request(step, exemplar.context, exemplar.answer)),
                AIMessage(reply_of(exemplar, step)),
            )
            for step in self.steps
        )
        return list(chain.from_iterable(turns))


def one_line(written: str) -> str:
    """Without a label, bold marks or characters that cannot be seen."""
    plain = _UNPRINTABLE.sub("", written[:_LONGEST_REPLY]).replace("**", "")
    return _LABEL.sub("", " ".join(plain.split()))


def reply_of(exemplar: Exemplar, step: Step) -> str:
    if step == "distractors":
        return _SEPARATORS[language_of(exemplar.context)].join(exemplar.distractors)
    return exemplar.question if step == "question" else exemplar.rationale


def listed(reply: str) -> list[str]:
    """The options in a reply to the third step."""
    pieces = _BETWEEN_OPTIONS.split(reply)
    pieces = pieces if len(pieces) > 1 else _COMMA.split(reply)
    # What follows the third may have been cut off in mid-word.
    pieces = [piece for piece in pieces if piece.strip()][:3]
    options = (_OPTION_MARK.sub("", piece.strip()).strip(' .。"“”') for piece in pieces)
    return [" ".join(option.split()) for option in options if option]


def showing(words: str, image: str | None) -> HumanMessage:
    if image is None:
        return HumanMessage(words)
    picture = {"type": "image_url", "image_url": {"url": image}}
    return HumanMessage([picture, {"type": "text", "text": words}])


async def odds_of_key(
    question: Question, model: ChatModel, *, context: str = "", image: str | None = None
) -> float:
    """The model sits the question: the share of its belief that goes to the key."""
    lettered = list(zip(LETTERS, question.options, strict=False))
    words = render(
        "setting/solve", question.language, context=context, stem=question.stem, options=lettered
    )
    try:
        odds = await model.first_token_odds([showing(words, image)])
    except ModelError:
        return 0.0
    beliefs = [
        sum(chance for token, chance in odds.items() if token.strip(" .()") == letter)
        for letter, _ in lettered
    ]
    return beliefs[question.answer] / sum(beliefs) if any(beliefs) else 0.0
