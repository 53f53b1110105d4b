"""Questions that people wrote, as public sets hold them."""

from pydantic import BaseModel

from agents.quizzes.exemplars import Exemplar
from agents.tools.excerpt import excerpt

CONTEXT_TOKENS = 45


class QuizRow(BaseModel):
    """SciQ's fields, or ScienceQA's."""

    question: str
    answer: int | str
    distractors: list[str] = []
    support: str = ""
    choices: list[str] = []
    hint: str = ""
    lecture: str | None = None
    solution: str | None = None
    has_image: bool = False

    def as_exemplar(self) -> Exemplar | None:
        """None for a row with no text to ask about."""
        passage = " ".join((self.support or self.hint or self.lecture or "").split())
        key, wrong = str(self.answer), self.distractors
        if isinstance(self.answer, int) and self.answer in range(len(self.choices)):
            key = self.choices[self.answer]
            wrong = [choice for choice in self.choices if choice != key]
        if self.has_image or not (passage and wrong):
            return None
        # Chosen by the answer alone: the question is what is to be written.
        context = excerpt(key, passage, CONTEXT_TOKENS)
        reason = excerpt(key, " ".join((self.solution or context).split()), CONTEXT_TOKENS // 2)
        return Exemplar(context, key, " ".join(self.question.split()), reason, wrong[:3])
