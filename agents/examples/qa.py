"""Open QA examples: answers from a source or from memory, and the self-check's verdicts."""

from collections.abc import AsyncIterator
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator

from agents.examples.problems import SolvedProblem
from agents.examples.workshop import Supplier, Workshop
from agents.outcome import Source
from agents.skills.qa.cited import answer_from
from agents.skills.qa.citing import own_words
from agents.skills.qa.question import read_question
from agents.skills.qa.unsourced import answer_from_memory
from agents.tools.excerpt import excerpt, sentences_of
from agents.tools.self_check import ask_model
from model.data.rows import ChatRow
from model.serving.client import Messages
from prompts import Language, detect_language, phrase

# About the length of a passage of the library.
_PASSAGE_TOKENS = 200
_LONGEST_ANSWER = 260
# In serving the self-check stops most passages that lack the answer. A model that has seen as many
# of them as of the others declines too often.
_SHARE_DECLINED = 0.25


class PassageQuestion(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    question: str = Field(min_length=1, max_length=1000)
    passage: str = Field(
        validation_alias=AliasChoices("passage", "context", "support"),
        min_length=1,
        max_length=20_000,
    )
    # Each in the passage's own words. None at all if the passage does not answer the question.
    answers: list[str] = Field(validation_alias=AliasChoices("answers", "answer"))
    # Present only in a set that has unanswerable questions of its own.
    answerable: bool | None = None

    @field_validator("answers", mode="before")
    @classmethod
    def _as_a_list(cls, answers: Any) -> Any:
        if isinstance(answers, dict):
            return answers.get("text")
        return [answers] if isinstance(answers, str) else answers

    @property
    def language(self) -> Language:
        return detect_language(self.question)

    def is_answered_in(self, text: str) -> bool:
        found = (answer.casefold() in text.casefold() for answer in self.answers if answer)
        return self.answerable is not False and any(found)


async def from_passage(row: PassageQuestion, shop: Workshop) -> AsyncIterator[ChatRow]:
    passage = excerpt(row.question, row.passage, _PASSAGE_TOKENS)
    has_answer = bool(row.answers) and row.answerable is not False
    if not shop.keeps(row.is_answered_in(passage) == has_answer, "the passage lacks the answer"):
        return
    if has_answer and row.answerable is None and shop.chance.random() < 0.4:
        # A passage on the right subject that lacks the answer is the hard case to learn.
        rest = "".join(each for each in sentences_of(passage) if not row.is_answered_in(each))
        passage = rest.strip() or passage
    source = Source("material", "", passage)
    wanted = row.is_answered_in(passage) or shop.chance.random() < _SHARE_DECLINED
    if wanted and (example := await _answer(row, source, shop)):
        yield example
    if shop.chance.random() < 0.5:
        yield await _verdict(row, source, shop)


async def from_memory(row: SolvedProblem, shop: Workshop) -> AsyncIterator[ChatRow]:
    explanation = " ".join(row.steps) or None
    if row.is_numerical or not (explanation or await shop.can_draft(row.language)):
        return
    scribe = await shop.scribe(row.language, explanation)
    turn = shop.turn("qa", row.problem, scribe)
    reply = own_words(await answer_from_memory(read_question(turn), turn, "") or "")
    right = row.answer.casefold() in reply.casefold()
    if shop.keeps(right, "the reply lacks the answer") and await shop.guards_pass(reply, turn):
        yield scribe.calls[0].example("memory", reply)


async def _answer(row: PassageQuestion, source: Source, shop: Workshop) -> ChatRow | None:
    answerable = row.is_answered_in(source.text)
    drafts = await shop.can_draft(row.language)

    def script(messages: Messages) -> str | None:
        if not answerable:
            return shop.wording("not_in_source", row.language)
        shown = (each.strip() for each in sentences_of(source.text))
        answering = [s for s in shown if row.is_answered_in(s) and s in messages[-1].text]
        best = excerpt(row.question, " ".join(answering), 1) if answering else None
        return None if drafts else best

    scribe = await shop.scribe(row.language, script)
    turn = shop.turn("qa", row.question, scribe)
    outcome = await answer_from([source], read_question(turn), turn)
    if not shop.keeps(scribe.calls, "the passage lacks the answer"):
        return None
    if not answerable:
        return scribe.calls[0].example("not_in_source") if outcome is None else None
    # The skill quotes the source when it has refused some of the model's words.
    supported = outcome is not None and phrase("qa.quoting", row.language) not in outcome.text
    reply = own_words(outcome.text) if outcome and supported else ""
    passed = (
        shop.keeps(supported, "the source does not support the reply")
        and shop.keeps(row.is_answered_in(reply), "the reply lacks the answer")
        and shop.keeps(_is_a_short_sentence(reply), "not a short, whole sentence")
        and await shop.guards_pass(reply, turn)
    )
    return scribe.calls[0].example("cited", reply) if passed else None


async def _verdict(row: PassageQuestion, source: Source, shop: Workshop) -> ChatRow:
    verdict = "helpful" if row.is_answered_in(source.text) else "unhelpful"
    scribe = await shop.scribe(row.language, shop.wording(verdict, row.language))
    await ask_model(row.question, source, scribe)
    return scribe.calls[0].example("self_check")


def _is_a_short_sentence(reply: str) -> bool:
    is_whole = reply.rstrip("\"'”’)）").endswith((".", "。", "!", "！")) and not reply[0].islower()
    return is_whole and len(reply) <= _LONGEST_ANSWER


SUPPLIERS = [
    Supplier("qa", PassageQuestion, from_passage),
    Supplier("qa", SolvedProblem, from_memory),
]
