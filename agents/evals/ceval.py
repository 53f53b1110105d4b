"""C-Eval, zero-shot, with and without retrieval. The likeliest letter is the model's answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated, Literal

from langchain_core.messages import HumanMessage
from pydantic import AliasChoices, BaseModel, Field

from agents.skills.qa.evidence import Extract, evidence_from
from agents.skills.qa.leads import Lead
from agents.skills.qa.question import Question
from agents.tools.lookup import Lookup
from agents.turn import Library, Toolkit, Turn
from prompts import Switches, detect_language, render

LETTERS = "ABCD"
HARD_SUBJECTS = frozenset(
    {
        "advanced_mathematics",
        "discrete_mathematics",
        "probability_and_statistics",
        "college_chemistry",
        "college_physics",
        "high_school_mathematics",
        "high_school_chemistry",
        "high_school_physics",
    }
)


class ExamRow(BaseModel):
    subject: str
    subject_zh: str = ""
    category: str
    question: str
    choices: Annotated[list[str], Field(min_length=4, max_length=4)]
    answer: Literal["A", "B", "C", "D"]


class NoteRow(BaseModel):
    """Material to retrieve from, such as the worked answers of C-Eval's own dev split."""

    text: str = Field(validation_alias=AliasChoices("text", "explanation"))


@dataclass(frozen=True)
class Marked:
    row: ExamRow
    had_evidence: bool
    right_without: bool
    right_with: bool


async def sit(row: ExamRow, library: Library, toolkit: Toolkit, *, web: bool) -> Marked:
    language = detect_language(row.question)
    switches = Switches(general=True, web_search=web)
    turn = Turn(
        text=row.question, toolkit=toolkit, language=language, switches=switches, library=library
    )
    question = Question(row.question, [])
    lookup = Lookup(turn, question.query)
    found = await lookup.in_library() or await lookup.on_web()
    evidence = evidence_from([Lead(source) for source in found], question, toolkit.evidence_tokens)

    async def is_right(given: Sequence[Extract]) -> bool:
        prompt = render(
            "qa/exam",
            language,
            evidence=given,
            subject=row.subject_zh or row.subject,
            question=row.question,
            choices=zip(LETTERS, row.choices, strict=True),
        )
        odds = await toolkit.model.first_token_odds([HumanMessage(prompt)])
        letters = [token for token in odds if token.strip() in list(LETTERS)]
        return max(letters, key=odds.__getitem__, default="").strip() == row.answer

    without = await is_right([])
    # With no evidence the prompt is the same, and so is the answer.
    return Marked(row, bool(evidence), without, await is_right(evidence) if evidence else without)


def accuracies(marked: Sequence[Marked], *, retrieval: bool) -> dict[str, float]:
    """As C-Eval reports them: the mean over subjects, for all, each category and Hard."""
    groups: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for each in marked:
        subject = each.row.subject
        for group in ("Average", each.row.category, *["Hard"] * (subject in HARD_SUBJECTS)):
            groups[group][subject].append(each.right_with if retrieval else each.right_without)
    return {group: fmean(map(fmean, subjects.values())) for group, subjects in groups.items()}
