"""Answers from the real model: whether they are right, and what they cost."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from statistics import median

from langchain_core.messages import HumanMessage, SystemMessage

from agents.evals.questions import QuestionRow
from agents.outcome import Outcome
from agents.skills.qa.citing import own_words
from agents.turn import Library, Toolkit, Turn
from prompts import Switches, detect_language

Recipe = Callable[[Turn], Awaitable[Outcome]]
OFFLINE = Switches(general=True, calculators=True)


@dataclass(frozen=True)
class Answered:
    question: str
    reply: str
    evidence: list[str]
    # It holds an expected answer; a right one in other words is not seen.
    right: bool
    calls: int
    prompt_tokens: int
    new_prompt_tokens: int
    first_sentence_seconds: float


@dataclass(frozen=True)
class Summary:
    questions: int
    right: int
    cited: int
    right_and_cited: int
    median_calls: float
    median_prompt_tokens: float
    most_prompt_tokens: int
    most_new_prompt_tokens: int
    median_first_sentence_seconds: float


async def ask(row: QuestionRow, recipe: Recipe, library: Library, toolkit: Toolkit) -> Answered:
    shown_at: list[float] = []

    async def show(draft: str) -> None:
        shown_at.append(time.perf_counter())

    language = detect_language(row.question)
    turn = Turn(
        text=row.question,
        toolkit=toolkit,
        language=language,
        switches=OFFLINE,
        library=library,
        show=show,
    )
    before, began = toolkit.model.usage, time.perf_counter()
    outcome = await recipe(turn)
    await show(outcome.text)
    cost = toolkit.model.usage - before
    return Answered(
        question=row.question,
        reply=outcome.text,
        evidence=[source.text for source in outcome.sources],
        right=row.is_answered_by(own_words(outcome.text)),
        calls=cost.calls,
        prompt_tokens=cost.prompt_tokens,
        new_prompt_tokens=cost.new_prompt_tokens,
        first_sentence_seconds=shown_at[0] - began,
    )


async def warm_up(row: QuestionRow, toolkit: Toolkit) -> None:
    """A school's server is running already, and holds the system prompt from an earlier turn."""
    system = SystemMessage(OFFLINE.system_prompt(detect_language(row.question)))
    await toolkit.model.first_token_odds([system, HumanMessage("?")])


def summarise(answers: Sequence[Answered]) -> Summary:
    # A server reports no tokens for a reply that was stopped early.
    counted = [each for each in answers if each.prompt_tokens] or answers
    return Summary(
        questions=len(answers),
        right=sum(each.right for each in answers),
        cited=sum(bool(each.evidence) for each in answers),
        right_and_cited=sum(each.right and bool(each.evidence) for each in answers),
        median_calls=median(each.calls for each in answers),
        median_prompt_tokens=median(each.prompt_tokens for each in counted),
        most_prompt_tokens=max(each.prompt_tokens for each in answers),
        most_new_prompt_tokens=max(each.new_prompt_tokens for each in answers),
        median_first_sentence_seconds=median(each.first_sentence_seconds for each in answers),
    )
