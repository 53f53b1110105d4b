"""The bank of Chain-of-Exemplar: finished questions, one of which shows the model each step."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from agents.quizzes.points import Kind
from agents.quizzes.question import Question
from agents.quizzes.statements import language_of
from agents.tools.excerpt import best_sentences
from model.serving.encoders import Embedder

# Each costs two embeddings, once in a process.
MOST_APPROVED = 200
_LONGEST_RATIONALE = 200


@dataclass(frozen=True)
class Exemplar:
    context: str
    answer: str
    question: str
    rationale: str
    distractors: Sequence[str]
    kind: Kind | None = None

    @classmethod
    def of(cls, question: Question) -> "Exemplar":
        passage = question.source.text or question.rationale or question.key
        (context,) = best_sentences(f"{question.stem} {question.key}", passage, 1)
        is_usable = 0 < len(question.rationale) <= _LONGEST_RATIONALE
        rationale = question.rationale if is_usable else context
        return cls(context, question.key, question.stem, rationale, question.distractors[:3])


def bank(approved: Sequence[Question] = ()) -> list[Exemplar]:
    """A teacher's come first, so that they win a tie."""
    return [*map(Exemplar.of, approved[-MOST_APPROVED:]), *_written()]


def nearest(
    context: str,
    answer: str,
    kind: Kind | None,
    among: Sequence[Exemplar],
    embedder: Embedder,
    question: str = "",
) -> Exemplar | None:
    """By the greatest cosine: of answers, of contexts and, in training, of questions. Blocks.

    One on the same sentence is passed over, since the model would only copy it.
    """
    language = language_of(context)
    fitting = [
        exemplar
        for exemplar in among
        if language_of(exemplar.context) == language
        and (kind is None or exemplar.kind in (kind, None))
        and exemplar.context != context
    ]
    vector = embedder.embed_one

    def likeness(exemplar: Exemplar) -> float:
        shown = (exemplar.answer, exemplar.context, exemplar.question)
        pairs = zip((answer, context, question), shown, strict=True)
        return max((float(vector(a) @ vector(b)) for a, b in pairs if a), default=0)

    return max(fitting, key=likeness, default=None)


@cache
def _written() -> list[Exemplar]:
    rows = tomllib.loads((files(__package__) / "exemplars.toml").read_text("utf-8"))
    return [Exemplar(**row, kind=Kind(kind)) for kind, group in rows.items() for row in group]
