"""An answer from sources. The model's sentences are shown only while the evidence supports them."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import aclosing

from langchain_core.messages import HumanMessage

from agents.guards.references import Known
from agents.outcome import Outcome, Source
from agents.skills.qa.citing import citations, quotation
from agents.skills.qa.evidence import best_statement, evidence_from
from agents.skills.qa.question import Question
from agents.skills.qa.speaking import admits_ignorance, spoken_sentences
from agents.skills.qa.support import Statement, grounds_for
from agents.turn import Turn
from prompts import phrase, render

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


async def answer_from(found: Sequence[Source], question: Question, turn: Turn) -> Outcome | None:
    """None if the model reads the evidence and finds no answer in it."""
    evidence = evidence_from(found, question, turn.toolkit.evidence_tokens)
    if not await turn.toolkit.model.writes(turn.language):
        return await _finished("", [], evidence, question, turn, in_doubt=True)
    prompt = render(
        "qa/cited", turn.language, evidence=evidence, earlier=question.context, question=turn.text
    )
    known = Known.from_texts(source.text for source in evidence)
    spoken = spoken_sentences(turn, [HumanMessage(prompt)], known, MOST_TOKENS, MOST_SENTENCES)
    shown, used = "", list[Statement]()
    async with aclosing(spoken) as sentences:
        async for sentence in sentences:
            if not (claim := _without_preamble(sentence)):
                continue
            if admits_ignorance(claim):
                if not shown:
                    return None
                break
            grounds = await asyncio.to_thread(
                grounds_for, claim, question.query, evidence, turn.toolkit.embedder
            )
            if not grounds:
                # What follows may lean on this sentence, so the model's part ends here.
                return await _finished(shown, used, evidence, question, turn, in_doubt=True)
            shown, used = shown + claim, used + grounds
            await turn.show(shown.rstrip())
    return await _finished(shown, used, evidence, question, turn, in_doubt=not shown)


def _without_preamble(sentence: str) -> str:
    claim = _PREAMBLE.sub("", _PREAMBLE.sub("", sentence))
    return claim if claim == sentence else claim[:1].upper() + claim[1:]


async def _finished(
    shown: str,
    used: Sequence[Statement],
    evidence: Sequence[Source],
    question: Question,
    turn: Turn,
    *,
    in_doubt: bool,
) -> Outcome:
    """When the model's words fail, the source's own stand in for them."""
    parts, sources = [shown.rstrip()], [statement.source for statement in used]
    if in_doubt:
        best = await asyncio.to_thread(best_statement, evidence, question, turn.toolkit.reranker)
        if not any(statement.text.strip() in best.text for statement in used):
            parts.append(f"{phrase('qa.quoting', turn.language)}\n{quotation(best.text)}")
            sources.append(best.source)
    parts.append(citations(sources, turn.language))
    return Outcome("\n\n".join(filter(None, parts)), sources=tuple(dict.fromkeys(sources)))
