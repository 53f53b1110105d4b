"""What a pupil has shown that she knows, by topic. An answer that followed a hint shows nothing."""

from collections import defaultdict
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from bot.notebook import entries
from bot.school.people import Person
from bot.store.tables.quizzes import answers

# A topic is mastered at this share of at least this many questions, with no mistake left to review.
MASTERED_SHARE, FEWEST_QUESTIONS = 0.8, 4


@dataclass
class Mastery:
    # For each question, whether her latest answer without a hint was right.
    unaided: dict[str, bool] = field(default_factory=dict)
    # The questions that she got right with a hint, and not since without one.
    hinted: set[str] = field(default_factory=set)
    to_review: int = 0

    @property
    def right(self) -> int:
        return sum(self.unaided.values())

    @property
    def tried(self) -> int:
        return len(self.unaided)

    @property
    def is_mastered(self) -> bool:
        is_enough = self.tried >= FEWEST_QUESTIONS and self.right >= MASTERED_SHARE * self.tried
        return is_enough and not self.to_review


def by_topic(tx: Connection, pupil: Person) -> dict[str, Mastery]:
    """The weakest first. Repeating a question never makes it count twice."""
    topics: defaultdict[str, Mastery] = defaultdict(Mastery)
    filed_under: dict[str, str] = {}
    for row in tx.execute(select(answers).filter_by(person_id=pupil.id).order_by(answers.c.id)):
        mastery = topics[filed_under.setdefault(row.subject, row.topic)]
        if not row.hinted:
            mastery.unaided[row.subject] = row.is_right
            mastery.hinted.discard(row.subject)
        elif row.is_right and not mastery.unaided.get(row.subject):
            mastery.hinted.add(row.subject)
    for entry in entries.of_pupil(tx, pupil):
        exercise = entry.exercise
        topics[filed_under.get(exercise.subject, exercise.topic)].to_review += not entry.mastered
    return dict(sorted(topics.items(), key=lambda each: each[1].right / (each[1].tried or 1)))
