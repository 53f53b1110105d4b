"""Essay examples: a question about each of the sentences that code picks from an essay."""

import json
from collections.abc import AsyncIterator
from itertools import groupby
from typing import Any

from pydantic import BaseModel, Field, model_validator

from agents.essays.coaching import coach
from agents.essays.essay import MAX_CHARACTERS, read_essay
from agents.essays.lexicon import subject_stems
from agents.essays.remarks import Request, requests, write_remarks
from agents.essays.sentences import Sentence
from agents.examples.workshop import Supplier, Workshop
from model.data.rows import ChatRow
from prompts import Language

_QUOTED_WORDS = 3


class PupilsEssay(BaseModel):
    essay: str = Field(min_length=1, max_length=MAX_CHARACTERS)

    @model_validator(mode="before")
    @classmethod
    def _from_any_set(cls, given: Any) -> Any:
        """Plain `text` may be a textbook's, so it is an essay only beside a mark."""
        match given:
            case {"paragraphs": list(paragraphs)}:
                return {"essay": "\n".join(map(str, paragraphs))}
            case {"text": text} if given.keys() & {"score", "overall"}:
                return {"essay": text}
        return given


async def remarks(row: PupilsEssay, shop: Workshop) -> AsyncIterator[ChatRow]:
    essay = read_essay(row.essay, shop.toolkit.embedder)
    if not shop.keeps(essay.sentences, "nothing in the essay counts"):
        return
    language, coaching = essay.language, coach(essay)
    asked = {request.prompt(language): request for request in requests(coaching)}
    written = {
        prompt: await shop.unless_drafted(language, _comment(request, language, shop))
        for prompt, request in asked.items()
    }
    scribe = await shop.scribe(language, lambda messages: written[messages[-1].text])
    passed = {remark.quote: remark for remark in await write_remarks(scribe, coaching, language)}
    turn = shop.turn("essay", row.essay, scribe)
    # Drafts come back in any order.
    for call in sorted(scribe.calls, key=lambda call: asked[call.messages[-1].text].job):
        remark = passed.get(asked[call.messages[-1].text].sentence.text)
        shop.keeps(remark, "not a sound remark")
        if remark and await shop.guards_pass(remark.comment, turn):
            yield call.example("question", _as_json(remark.comment))


def _comment(request: Request, language: Language, shop: Workshop) -> str | None:
    name, words = f"essay_{request.job}", _key_words(request.sentence)
    return _as_json(shop.wording(name, language, words=words)) if words else None


def _key_words(sentence: Sentence) -> str:
    """The longest run of words that say what the sentence is about."""
    pairs = zip(sentence.placed, sentence.words, strict=True)
    runs = [
        [placed for placed, _ in run][-_QUOTED_WORDS:]
        for tells, run in groupby(pairs, lambda w: bool(subject_stems([w[1]], sentence.language)))
        if tells
    ]
    quotes = (sentence.text[run[0].start : run[-1].end] for run in runs)
    return max((q for q in quotes if q.replace(" ", "").isalpha()), key=len, default="")


def _as_json(comment: str) -> str:
    """Spaced as in the prompt's own examples."""
    return json.dumps({"comment": comment}, ensure_ascii=False)


SUPPLIERS = [Supplier("essay", PupilsEssay, remarks)]
