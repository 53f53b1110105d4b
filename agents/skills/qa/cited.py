"""An answer from sources. The model's sentences are shown only while the evidence supports them."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field

from langchain_core.messages import HumanMessage

from agents.guards.references import Known
from agents.outcome import Outcome, Source
from agents.skills.qa.citing import citations, quotation
from agents.skills.qa.evidence import Extract, evidence_from, words_to_quote
from agents.skills.qa.leads import Lead, follow_leads
from agents.skills.qa.question import Question
from agents.skills.qa.speaking import admits_ignorance, spoken_sentences
from agents.skills.qa.support import grounds_for
from agents.tools.excerpt import GAP
from agents.turn import Turn
from model.errors import ModelError
from prompts import detect_language, phrase, render

MOST_SENTENCES = 3
MOST_TOKENS = 120

# A bare yes or no cannot be checked; the statement that follows it can.
_PREAMBLE = re.compile(
    r"""^\W* (?:
        (?: (?:yes|no|sure|of\scourse|(?:great|good)\squestion) [,.!] | (?:the\s)?answer(?:\sis)?: )
      | (?:according\sto|based\son) \s (?:the|this|your) \s (?:\w+\s)?
        (?:sources?|text|passage|information|book)(?:\sprovided)? ,?
      | the\s(?:source|text|passage) \s (?:says|states|explains|mentions) (?:\sthat|[,:])?
      | (?:是的|不是|对|不|答案?|根据资料|据资料|资料[中里]?(?:说|显示|提到)) [，。：]
    ) \s* """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class _Draft:
    text: str = ""
    grounds: list[Extract] = field(default_factory=list)
    # What the model said that the evidence does not.
    refused: str = ""
    found_no_answer: bool = False


async def answer_from(found: Sequence[Source], question: Question, turn: Turn) -> Outcome | None:
    """None if on a closer reading they hold no answer."""
    draft = _Draft()
    leads = await asyncio.to_thread(follow_leads, found, question, turn.toolkit)
    if await turn.toolkit.model.writes(turn.language):
        with suppress(ModelError):
            await _write(draft, leads, question, turn)
    if draft.found_no_answer and not draft.text:
        return None
    parts, cited = [draft.text.rstrip()], list(draft.grounds)
    if foreign := [
        g.text for g in cited if detect_language(g.text, turn.language) != turn.language
    ]:
        # A translation can be checked only loosely, so the original goes with it.
        parts.append(quotation(GAP.join(dict.fromkeys(foreign))))
    if draft.refused or not draft.text:
        # When the model's words fail, the source's own stand in for them.
        said = [ground.text.removeprefix(GAP).strip() for ground in draft.grounds]
        quotable = words_to_quote(leads, question, draft.refused)
        if quoted := [each for each in quotable if not any(words in each.text for words in said)]:
            words = quotation(GAP.join(each.text for each in quoted))
            parts.append(f"{phrase('qa.quoting', turn.language)}\n{words}")
            cited += quoted
    if not cited:
        return None
    sources = tuple(dict.fromkeys(extract.source for extract in cited))
    return Outcome("\n\n".join(filter(None, [*parts, citations(sources, turn.language)])), sources)


async def _write(draft: _Draft, leads: Sequence[Lead], question: Question, turn: Turn) -> None:
    evidence = evidence_from(leads, question, turn.toolkit.evidence_tokens)
    prompt = render(
        "qa/cited",
        turn.language,
        evidence=evidence,
        earlier=question.context,
        question=question.text,
    )
    known = Known.from_texts(extract.text for extract in evidence)
    spoken = spoken_sentences(turn, [HumanMessage(prompt)], known, MOST_TOKENS, MOST_SENTENCES)
    async with aclosing(spoken) as sentences:
        async for sentence in sentences:
            if not (claim := _without_preamble(sentence)):
                continue
            if admits_ignorance(claim):
                draft.found_no_answer = True
                return
            grounds = await asyncio.to_thread(
                grounds_for, claim, question.query, evidence, turn.toolkit.embedder
            )
            if not grounds:
                # What follows may lean on this sentence, so the model's part ends here.
                draft.refused = claim
                return
            draft.text += claim
            draft.grounds += grounds
            await turn.show(draft.text.rstrip())


def _without_preamble(sentence: str) -> str:
    claim = _PREAMBLE.sub("", _PREAMBLE.sub("", sentence))
    return claim if claim == sentence else claim[:1].upper() + claim[1:]
