"""What the served model adds to an assessment: its remarks, and perhaps its own rating."""

from dataclasses import dataclass

import numpy as np
from langchain_core.messages import HumanMessage

from agents.essays.coaching import coach
from agents.essays.remarks import Remark, write_remarks
from agents.essays.standard import ENOUGH_MARKS
from agents.evals.essay import Topic
from model.serving.client import ChatModel
from prompts import render

_RATINGS = "12345"


@dataclass(frozen=True)
class Remarks:
    asked: int
    # Those that code let through. Whether they are right is for a reader to say.
    shown: list[Remark]


async def sample_remarks(topic: Topic, count: int, model: ChatModel) -> Remarks:
    calls = model.usage.calls
    shown = []
    for evidence in topic.evidence[:count]:
        essay = evidence.essay
        shown += await write_remarks(model, coach(essay), essay.language)
    return Remarks(model.usage.calls - calls, shown)


async def rubric_judgement(topic: Topic, count: int, model: ChatModel) -> dict[str, float]:
    """Correlations with the human marks. The model helps if the blend beats the scorer alone."""
    taught = list(zip(topic.evidence, topic.marks, strict=True))
    standard, _ = topic.untaught.taught_by(taught[:ENOUGH_MARKS])
    judged = taught[ENOUGH_MARKS : ENOUGH_MARKS + count]
    ratings = []
    for evidence, _ in judged:
        asked = render("essay/judge", standard.language, essay=evidence.essay.text)
        odds = await model.first_token_odds([HumanMessage(asked)])
        weights = [odds.get(rating, 0) + 1e-9 for rating in _RATINGS]
        ratings.append(np.average(list(map(int, _RATINGS)), weights=weights))
    marks = [mark for _, mark in judged]
    scores = [standard.score(evidence).overall for evidence, _ in judged]
    theirs, ours = (
        (np.array(each) - np.mean(each)) / (np.std(each) or 1) for each in (ratings, scores)
    )
    views = {"model": theirs, "scorer": ours, "blend": 0.75 * ours + 0.25 * theirs}
    return {f"{name}_r": float(np.corrcoef(view, marks)[0, 1]) for name, view in views.items()}
