"""The chat model's part: a remark on each of two sentences that code has picked.

A small model is given one sentence and one job, and what it writes is used only if it is about
that sentence, quotes nothing else, gives no mark, and is not a piece of writing to hand in.
"""

import asyncio
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import BaseModel, Field, TypeAdapter

from agents.essays.coaching import Coaching
from agents.essays.essay import Essay
from agents.essays.lexicon import finder
from agents.essays.sentences import Sentence, is_closed, language_of
from agents.essays.slips import find_slips
from agents.guards.unfit import is_unfit
from agents.text import split_sentences
from model.errors import ModelError
from model.serving.client import ChatModel
from prompts import Language, Switches, render

Job = Literal["praise", "question"]

_QUOTED = re.compile(r"[\"“「『«`]([^\"”」』»`]*).?|(?<!\w)['‘]((?:[^'’]|['’](?=\w))*).?")
_NOT_A_REMARK = re.compile(
    r"""
      \b(?:rewrit|rewrot|revis|version|instead|try\b|here\ is|here's|could\ (?:say|write|read))
    | \b(?:out\ of\ \w+|full\ marks|perfect\ score|this\ essay\ (?:gets|scores|deserves))\b
    | 改为|改成|改写|修改|范文|满分|可以写
    | [:：<>{}\\/@]|\w\.[a-z]{2}
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Marks, scorn and requests for private things, unless her own sentence is about them.
_OUT_OF_PLACE = re.compile(
    r"""
      \b(?:marks?|scores?|grades?|earns?|deserves?|stupid|awful|terrible|worthless|pathetic|boring
         |give\ up|address|photo|phone|password|send)\b
    | 得分|分数|愚蠢|糟糕|垃圾|放弃|住址|照片|电话|密码
    """,
    re.IGNORECASE | re.VERBOSE,
)
# An essay's own voice. A remark speaks to her, or of her sentence.
_HER_VOICE = re.compile(r"\b(?:my|our)\b|\bI\b(?! (?:can|like|love|want to know|wonder)\b)")
_TO_HER = re.compile(r"(?i)\b(?:you|your|sentence|reader)s?\b|你|这句|读者")
_CREDITS_A_REASON = re.compile(r"(?i)\b(?:expla|reason|why\b)|原因|理由")
# What else a small model credits to any sentence, and what hers must hold for that to be true.
_CREDITS = {
    r"\b(?:benefit|advantage)": r"\b(?:benefi|advantag|help|good|better|best|improv|sav|easier)",
    r"\bimportance": r"\b(?:importan|key|must|should|need|have to|essential|matter|best|necess)",
    r"\bcontrast": r"\b(?:but|although|though|however|while|than|instead|other hand|yet|then)\b",
}
_HER_PEOPLE = re.compile(
    r"(?i)\byour (father|dad|mother|mom|mum|brother|sister|son|daughter|grand\w+|uncle|aunt)\b"
)
_FEWEST_PRAISED_WORDS = 7
_COPIED_WORDS = 9


class Comment(BaseModel):
    comment: str = Field(max_length=220)


class Remark(BaseModel):
    job: Job
    quote: str
    comment: str


REMARKS = TypeAdapter(list[Remark])


class Request(NamedTuple):
    job: Job
    sentence: Sentence

    def prompt(self, language: Language) -> str:
        return render(f"essay/{self.job}", language, sentence=self.sentence.text)


def requests(coaching: Coaching) -> Iterator[Request]:
    for best in coaching.standouts[:1]:
        if _is_clear(best.sentence) and len(best.sentence.words) >= _FEWEST_PRAISED_WORDS:
            yield Request("praise", best.sentence.part(0, len(best.quote)))
    if coaching.claim and _is_clear(coaching.claim):
        yield Request("question", coaching.claim)


def _is_clear(sentence: Sentence) -> bool:
    """A small model answers a question, and invents the rest of a fragment."""
    return sentence.is_whole and not sentence.asks


async def can_remark(model: ChatModel, essay: Essay, language: Language) -> bool:
    return await model.writes(language) and await model.writes(essay.language)


async def write_remarks(
    model: ChatModel, coaching: Coaching, language: Language, grade: int | None = None
) -> list[Remark]:
    """Those that pass. An outage is raised; an unusable reply only leaves its remark out."""
    system = SystemMessage(Switches(essay=True).system_prompt(language, grade))

    async def write(request: Request) -> Remark | None:
        job, sentence = request.job, request.sentence
        try:
            asked = HumanMessage(request.prompt(language))
            reply = await model.structured([system, asked], Comment, max_tokens=90)
        except ModelError:
            return None
        comment = vetted(reply.comment, job, sentence, language)
        return Remark(job=job, quote=sentence.text, comment=comment) if comment else None

    return list(filter(None, await asyncio.gather(*map(write, requests(coaching)))))


def vetted(comment: str, job: Job, sentence: Sentence, language: Language) -> str | None:
    """The comment's first sentence, if it may be shown."""
    first = "".join(split_sentences(" ".join(comment.split()))[:1]).strip()
    if not is_closed(first) or language_of(first) != language or is_unfit(first):
        return None
    if _NOT_A_REMARK.search(first) or first.endswith(("?", "？")) != (job == "question"):
        return None
    if any(word.lower() not in sentence.text.lower() for word in _OUT_OF_PLACE.findall(first)):
        return None
    quoted = [(double or single).strip(" ,.，。") for double, single in _QUOTED.findall(first)]
    figures = re.findall(r"\d+", first)
    if not all(piece in sentence.text for piece in quoted + figures):
        return None
    own_words = _QUOTED.sub(" ", first)
    if job == "praise" and (_HER_VOICE.search(own_words) or not _TO_HER.search(own_words)):
        return None
    said = Sentence(first, 0, 0, sentence.language)
    if not said.words:
        return None
    if job == "praise" and _credits_too_much(first, sentence):
        return None
    hers = sentence.text.lower()
    if any(f"my {person.lower()}" not in hers for person in _HER_PEOPLE.findall(first)):
        return None
    if any(slip.kind == "spelling" for slip in find_slips(said)):
        return None
    is_specific = any(quoted) or said.subjects & sentence.subjects
    return first if is_specific and not _runs(said) & _runs(sentence) else None


def _credits_too_much(praise: str, sentence: Sentence) -> bool:
    gives_a_reason = finder("reasons", sentence.language).search(sentence.text)
    return bool(_CREDITS_A_REASON.search(praise) and not gives_a_reason) or any(
        re.search(credit, praise, re.I) and not re.search(ground, sentence.text, re.I)
        for credit, ground in _CREDITS.items()
    )


def _runs(sentence: Sentence) -> set[tuple[str, ...]]:
    words = sentence.words
    return {tuple(words[at : at + _COPIED_WORDS]) for at in range(len(words) - _COPIED_WORDS + 1)}
