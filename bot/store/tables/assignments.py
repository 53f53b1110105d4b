"""Work that teachers set. A pupil's progress on set problems is in her learning events."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from bot.store.tables.columns import RowId, metadata, row_id

assignments = Table(
    "assignments",
    metadata,
    row_id(),
    Column("class_id", RowId, ForeignKey("classes.id", ondelete="CASCADE"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    # An essay's task.
    Column("topic", Text, nullable=False, default=""),
    Column("quiz_id", RowId, ForeignKey("quizzes.id", ondelete="CASCADE"), unique=True),
    # The retention period starts here.
    Column("due_at", Double, nullable=False, index=True, info={"expires": True}),
    # When each of its two later messages is to go. Whoever sends one empties its column.
    Column("remind_at", Double, index=True),
    Column("close_at", Double, index=True),
    Column("reminded", Boolean, nullable=False, default=False),
    Index(None, "class_id", "due_at"),
    # Buttons name an assignment by its id, which must never pass to another.
    sqlite_autoincrement=True,
)


def _part_of_assignment(*, primary_key: bool = False) -> Column[int]:
    whole = ForeignKey("assignments.id", ondelete="CASCADE")
    return Column(
        "assignment_id",
        RowId,
        whole,
        nullable=False,
        primary_key=primary_key,
        index=not primary_key,
    )


set_problems = Table(
    "set_problems",
    metadata,
    row_id(),
    _part_of_assignment(),
    # The assignment's own, repeated so that one index finds a turn's locks.
    Column("class_id", RowId, nullable=False),
    Column("place", Integer, nullable=False),
    Column("problem", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("working", Text, nullable=False, default=""),
    # The key that the working leads to. It is not shown beside a corrected one.
    Column("working_for", Text, nullable=False, default=""),
    # The due time, unless the teacher has unlocked this one sooner.
    Column("opens_at", Double, nullable=False, index=True),
    # The newest person's id when someone who had guessed at it was last forgotten.
    Column("free_guesses_up_to", RowId),
    Index(None, "class_id", "opens_at"),
    # Events name a problem by its id.
    sqlite_autoincrement=True,
)

handed_essays = Table(
    "handed_essays",
    metadata,
    _part_of_assignment(primary_key=True),
    Column(
        "person_id",
        RowId,
        ForeignKey("people.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
    # Empty, with no time, for one that was handed in on paper.
    Column("text", Text, nullable=False, default=""),
    Column("from_photo", Boolean, nullable=False, default=False),
    Column("handed_at", Double),
    # Only once the teacher has approved it.
    Column("score", Text),
    Column("top_score", Text),
)
