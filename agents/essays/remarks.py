"""The chat model's part: a reader's question about each of two sentences that code has picked.

Asked to praise a sentence, a small model credits it with what it does not hold, so praise is left
to code. A question claims nothing, and one made of her own words can be checked against them.
"""

import asyncio
import re
from typing import Literal, NamedTuple

from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import BaseModel, Field, TypeAdapter, create_model

from agents.essays.coaching import Coaching
from agents.essays.essay import Essay
from agents.essays.lexicon import stems
from agents.essays.sentences import Sentence, language_of
from agents.essays.slips import find_slips
from agents.essays.standouts import stands_alone
from agents.guards.unfit import is_unfit
from agents.text import split_sentences
from model.errors import ModelError
from model.serving.client import ChatModel
from prompts import Language, Switches, render

Job = Literal["reason", "detail"]

_QUOTED = re.compile(r"[\"“「『«`]([^\"”」』»`]*).?|(?<!\w)['‘]((?:[^'’]|['’](?=\w))*).?")
_NOT_PROSE = re.compile(r"(?i)[:：<>{}\\/@]|\w\.[a-z]{2}")
# Rewriting, marks, scorn and requests for private things, unless her own sentence is about them.
_OUT_OF_PLACE = re.compile(
    r"""
      \b(?:rewrit|rewrot|revis|version|instead|try\b|here\ is|here's|could\ (?:say|write|read))
    | \b(?:out\ of|marks?|scores?|grades?|earns?|deserves?|stupid|awful|terrible|worthless
         |pathetic|boring|give\ up|address|photo|phone|password|send)\b
    | 改为|改成|改写|修改|范文|可以写|满分|得分|分数|愚蠢|糟糕|垃圾|放弃|住址|照片|电话|密码
    """,
    re.IGNORECASE | re.VERBOSE,
)
# How a small model begins when it has found neither a reason nor a detail to ask for.
_AIMLESS = re.compile(r"(?i)what do you think\b")
_SOMEONE_ELSES = re.compile(r"(?i)\b(?:his|her|their) (\w+)")
# With more words of its own, a question is putting things into her essay.
_MOST_NEW_SUBJECTS = 2


class Comment(BaseModel):
    comment: str = Field(max_length=220)


def _opening_with(words: str) -> type[Comment]:
    """The server holds the model to it. Left free, a small one asks what the sentence says."""
    form = f"^({words}) [A-Za-z0-9 ,'-]{{4,160}}[?]$"
    return create_model(
        "Comment",
        __base__=Comment,
        comment=(str, Field(max_length=220, json_schema_extra={"pattern": form})),
    )


_IN_ENGLISH: dict[Job, type[Comment]] = {
    "reason": _opening_with("Why"),
    "detail": _opening_with("What do you mean by|What is one example of"),
}


class Remark(BaseModel):
    quote: str
    comment: str


REMARKS = TypeAdapter(list[Remark])


class Request(NamedTuple):
    job: Job
    sentence: Sentence

    def prompt(self, language: Language) -> str:
        foreign = language != self.sentence.language
        return render(f"essay/{self.job}", language, sentence=self.sentence.text, foreign=foreign)


def requests(coaching: Coaching) -> list[Request]:
    """The reason for her thinnest claim, and a detail of something else."""
    # A small model invents whatever a sentence leaves unclear.
    thin = list(filter(stands_alone, coaching.thin))
    best = [each.sentence for each in coaching.standouts if stands_alone(each.sentence)]
    others = [
        sentence
        for sentence in thin + best
        if not thin or 2 * _shared(sentence, thin[0]) < len(sentence.subjects)
    ]
    return [
        *(Request("reason", sentence) for sentence in thin[:1]),
        *(Request("detail", sentence) for sentence in others[:1]),
    ]


def _shared(one: Sentence, other: Sentence) -> int:
    return len(one.subjects & other.subjects)


async def can_remark(model: ChatModel, essay: Essay, language: Language) -> bool:
    return await model.writes(language) and await model.writes(essay.language)


async def write_remarks(
    model: ChatModel, coaching: Coaching, language: Language, grade: int | None = None
) -> list[Remark]:
    """Those that pass. An outage is raised; an unusable reply only leaves its remark out."""
    system = SystemMessage(Switches(essay=True).system_prompt(language, grade))

    async def write(request: Request) -> Remark | None:
        sentence = request.sentence
        try:
            asked = HumanMessage(request.prompt(language))
            form = _IN_ENGLISH[request.job] if language == sentence.language == "en" else Comment
            reply = await model.structured([system, asked], form, max_tokens=90)
        except ModelError:
            return None
        comment = vetted(reply.comment, sentence, language)
        return Remark(quote=sentence.text, comment=comment) if comment else None

    return list(filter(None, await asyncio.gather(*map(write, requests(coaching)))))


def vetted(comment: str, sentence: Sentence, language: Language) -> str | None:
    """The comment's first sentence, if it is a question that may be shown."""
    first = "".join(split_sentences(" ".join(comment.split()))[:1]).strip()
    if not first.endswith(("?", "？")) or language_of(first) != language:
        return None
    if is_unfit(first) or _NOT_PROSE.search(first) or _AIMLESS.match(first):
        return None
    if any(word.lower() not in sentence.text.lower() for word in _OUT_OF_PLACE.findall(first)):
        return None
    quoted = [(double or single).strip(" ,.，。") for double, single in _QUOTED.findall(first)]
    if not all(piece in sentence.text for piece in quoted + re.findall(r"\d+", first)):
        return None
    if language != sentence.language:
        return first if any(quoted) else None
    question = Sentence(first, 0, 0, language)
    return first if _keeps_to(sentence, question, any(quoted)) else None


def _keeps_to(hers: Sentence, question: Sentence, quotes_her: bool) -> bool:
    kept = _shared(question, hers)
    new = question.subjects - hers.subjects - stems("asking", hers.language)
    if kept < (1 if quotes_her else 2) or len(new) > min(kept, _MOST_NEW_SUBJECTS):
        return False
    others = _SOMEONE_ELSES.findall(hers.text.lower())
    return not (
        set(question.words) <= set(hers.words)
        or any(f"your {thing}" in question.text.lower() for thing in others)
        or any(slip.kind == "spelling" for slip in find_slips(question))
    )
