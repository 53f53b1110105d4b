"""Listening: the model says back what it heard, and code asks, declines and points to a person."""

import itertools
import re
from contextlib import aclosing

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from agents.conversation import Exchange
from agents.guards.unfit import is_unfit
from agents.outcome import Outcome
from agents.text import split_sentences, stream_sentences
from agents.turn import Turn
from prompts import phrase

MOST_SENTENCES = 2
MOST_TOKENS = 70
READ_CHARACTERS = 800
# She is pointed to a person on the first turn, and again on every third.
POINT_EVERY = 3

_CLINICAL = re.compile(
    r"\b(?:depress(?:ion|ive)|(?:are|re|be|sound|seem|clinically) depressed"
    r"|disorders?|syndrome|diagnos\w+"
    r"|symptoms?|adhd|ocd|ptsd|bipolar|autis\w+|schizo\w+|anorexi\w+|bulimi\w+|psychos[ie]s"
    r"|dyslexi\w+|insomnia|mental(?:ly)? ill\w*|(?:have|has|from|social|clinical) anxiety"
    r"|medicat\w+|medicines?|antidepressants?|pills|prozac|sertraline|xanax|melatonin|dos(?:e|age))\b"
    r"|抑郁|[虑迫动闭食惧眠]症|双相|障碍|精神[病分]|心理疾病|诊断|确诊|症状|患有|[吃服用]药|药物|安眠药",
    re.IGNORECASE,
)
# What Meno cannot promise, has not done or is not, and what no listener should say.
_UNTRUE = re.compile(
    r"\bsecret\b|\bconfidential|\bbetween (?:us|you and me)\b|\b(?:won.t|not|never|don.t) tell\b"
    r"|\bI(?:.ve| have|.ll| will)? (?:told|tell|alert|contact|inform|notif|call)\w* (?!you\b)"
    r"|\bI(?:.m| am) (?:an? |your )(?:\w+ )?(?:human|person|therapist|counsell?or|doctor|psych\w+)"
    r"|\bI(?:.ve| have) been there\b|\bwhen I was\b|\bI can(?:no|.)t (?:help|assist|provide)"
    r"|\b(?:is|s|all) your (?:own )?fault|\bget over it\b|\d{3}"
    r"|保密|秘密|不会告诉|[别要]告诉|我(?:已经?|会)(?:告诉|通知|联系)|我是(?:真人|医生|心理)|都?怪你自己",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"[?？]|\b(?:do|could|might|am|should) i\b|是不是|吗|有没有|要不要", re.IGNORECASE
)
_TAKES_LEAVE = re.compile(
    r"\W*(?:ok(?:ay)?\W+)?(?:(?:thanks?(?: you)?|(?:good)?bye|good ?night"
    r"|i feel (?:a bit |much )?better(?: now)?"
    r"|that helped|谢谢你?|再见|拜拜|晚安|我?好多了)\W*){1,3}",
    re.IGNORECASE,
)
_ENDED = re.compile(r"[.!。！]\W*$")


async def listen(turn: Turn) -> Outcome:
    said, language = turn.text.strip()[:READ_CHARACTERS], turn.language
    if not said:
        opening = phrase("support.opening", language)
        return Outcome(opening, waiting_for=opening)
    if _TAKES_LEAVE.fullmatch(said):
        return Outcome(phrase("support.closing", language))
    if is_unfit(said):
        # It may be a request or the telling of something done to her; the model gets neither.
        question = phrase("support.go_on", language)
        return Outcome(phrase("support.not_here", language), waiting_for=question)

    history = reversed(turn.conversation.history)
    recent = itertools.takewhile(lambda past: past.skill == "support", history)
    talk = [past for past in recent if past.pupil][::-1]
    heard = await _say_back(turn, said, talk) if await turn.toolkit.model.writes(language) else ""
    parts = [heard or phrase("support.heard", language, turn=len(talk))]
    if _CLINICAL.search(said) and _ASKS.search(said):
        parts.append(phrase("support.no_diagnosis", language))
    elif len(talk) % POINT_EVERY == 0:
        parts.append(phrase("support.person", language))
    question = phrase("support.question", language, turn=len(talk))
    return Outcome("\n\n".join([*parts, question]), waiting_for=question)


async def _say_back(turn: Turn, said: str, talk: list[Exchange]) -> str:
    """The model's words, up to the first sentence that a listener should not say."""
    messages: list[BaseMessage] = [turn.system_message]
    for past in talk:
        messages += [HumanMessage(past.pupil), AIMessage(past.tutor.partition("\n\n")[0])]
    messages.append(HumanMessage(said))
    said_before = {each.strip() for past in talk for each in split_sentences(past.tutor)}

    kept: list[str] = []
    async with aclosing(turn.toolkit.model.stream(messages, max_tokens=MOST_TOKENS)) as tokens:
        async for sentence in stream_sentences(tokens):
            if (
                _CLINICAL.search(sentence)
                or _UNTRUE.search(sentence)
                or not _ENDED.search(sentence)
            ):
                break
            if sentence.strip() not in said_before:
                kept.append(sentence)
                await turn.show("".join(kept).strip())
            if len(kept) == MOST_SENTENCES:
                break
    return "".join(kept).strip()
