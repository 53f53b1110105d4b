"""A teacher's preferences, kept as pairs of replies to one prompt. All text here is plain."""

from sqlalchemy import Connection, insert

from bot.store.tables.feedback import preferences
from prompts.switches import Mode


def prefer(
    tx: Connection,
    class_id: int,
    skill: Mode,
    prompt: str,
    *,
    chosen: str,
    rejected: str,
    pupil_id: int | None = None,
    correction: int | None = None,
) -> None:
    """The pair goes when that pupil is forgotten, or that correction is undone."""
    if chosen.strip() == rejected.strip():
        return
    tx.execute(
        insert(preferences).values(
            class_id=class_id,
            person_id=pupil_id,
            correction_id=correction,
            skill=skill,
            prompt=prompt,
            reply=rejected,
            alternative=chosen,
            reply_is_better=False,
        )
    )
