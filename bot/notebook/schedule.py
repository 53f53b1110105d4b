"""When a mistake comes back, by FSRS."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from fsrs import Card, Rating, Scheduler

# She would still recall it, nine times in ten, after this many days.
MASTERED_DAYS = 21
# Further slips within one lesson are the same lapse.
SAME_LAPSE = timedelta(hours=1)

# A new mistake can be reviewed at once. Random spread is for decks far larger than a notebook.
_STEPS = (timedelta(0), timedelta(minutes=10))
_SCHEDULER = Scheduler(learning_steps=_STEPS, relearning_steps=_STEPS, enable_fuzzing=False)


class Timing(NamedTuple):
    card: Any
    due_at: float
    mastered: bool


def after_answer(stored: Any | None, now: float, *, right: bool, hinted: bool) -> Timing:
    """`stored` is the card of an earlier Timing."""
    moment = datetime.fromtimestamp(now, UTC)
    card = Card.from_dict(stored) if stored else Card(card_id=0, due=moment)
    rating = Rating.Again if not right else Rating.Hard if hinted else Rating.Good
    if _tells_something(card, rating, moment):
        card, _ = _SCHEDULER.review_card(card, rating, moment)
    mastered = card.step is None and (card.stability or 0) >= MASTERED_DAYS
    return Timing(card.to_dict(), card.due.timestamp(), mastered)


def _tells_something(card: Card, rating: Rating, moment: datetime) -> bool:
    """Taking one quiz three times in a row shows nothing of what she will remember."""
    if rating != Rating.Again and card.due > moment:
        return False
    just_missed = card.step == 0 and card.last_review and moment - card.last_review < SAME_LAPSE
    return rating == Rating.Good or not just_missed
