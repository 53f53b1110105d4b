"""Teachers' quizzes, every pupil's marked answers, and her notebook of mistakes."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from bot.store.tables.columns import (
    RowId,
    belongs_to_class,
    belongs_to_person,
    expires_from,
    metadata,
    row_id,
)


def _of_approved_question() -> Column[int]:
    """Null for a lesson's problem, and for a question that was made for one pupil."""
    return Column(
        "question_id", RowId, ForeignKey("quiz_questions.id", ondelete="CASCADE"), index=True
    )


quizzes = Table(
    "quizzes",
    metadata,
    row_id(),
    # A draft is its author's, and expires. An approved quiz is the class's, and stays.
    belongs_to_person(nullable=True),
    Column("drafted_at", Double, index=True, info={"expires": True}),
    belongs_to_class(nullable=True),
    Column("title", Text, nullable=False),
    Column("withdrawn", Boolean, nullable=False, default=False),
    # Seconds since 1970. Its keys are locked from when it is set until it is due, if ever.
    Column("set_at", Double),
    Column("due_at", Double),
    # A button that approves a quiz must never come to mean another.
    sqlite_autoincrement=True,
)

questions = Table(
    "quiz_questions",
    metadata,
    row_id(),
    Column(
        "quiz_id", RowId, ForeignKey("quizzes.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    # What the teacher calls it while she reviews. Dropping one renumbers no other.
    Column("number", Integer, nullable=False),
    Column("stem", Text, nullable=False),
    Column("options", JSON, nullable=False),
    Column("answer", Integer, nullable=False),
    Column("rationale", Text, nullable=False),
    # The key that the rationale argues for. It is not shown beside a corrected one.
    Column("rationale_for", Integer, nullable=False),
    Column("source", JSON, nullable=False),
    sqlite_autoincrement=True,
)

answers = Table(
    "answers",
    metadata,
    row_id(),
    belongs_to_person(),
    # The same for every answer to one question or problem.
    Column("subject", Text, nullable=False),
    Column("topic", Text, nullable=False),
    _of_approved_question(),
    Column("chosen", Integer),
    Column("is_right", Boolean, nullable=False),
    Column("hinted", Boolean, nullable=False),
    # Hers to this subject: the one that the gradebook counts.
    Column("is_first", Boolean, nullable=False),
    expires_from(),
)

notebook = Table(
    "notebook_entries",
    metadata,
    row_id(),
    belongs_to_person(),
    Column("subject", Text, nullable=False),
    Column("topic", Text, nullable=False),
    # One of these three says what she got wrong.
    _of_approved_question(),
    Column("question", JSON(none_as_null=True)),
    Column("problem", Text),
    # The set problem that it is. Its key stays with the assignment.
    Column("lock_id", Text),
    # FSRS's state, and the time that it names.
    Column("card", JSON, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("mastered", Boolean, nullable=False),
    expires_from("updated_at"),
    UniqueConstraint("person_id", "subject"),
)
