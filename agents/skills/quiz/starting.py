"""Which questions a new quiz has: her teacher's if any fit, or else new ones from the material."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from agents.outcome import Outcome, Source
from agents.quizzes.sitting import Item, Place, Quiz, Sitting, Supply
from agents.quizzes.topics import is_on
from agents.quizzes.wishes import LONGEST_REQUEST, USUAL_COUNT, pasted_material, read_order
from agents.skills.quiz.invigilator import Invigilator
from agents.skills.quiz.supply import draw, material
from agents.turn import Turn
from prompts import phrase

# Of new questions, each of which costs model calls that her classmates wait behind.
MOST_MADE = 10
MOST_REVIEWED = 10

_NUMBERED = re.compile(r"#(\d{1,9})")


async def start(text: str, turn: Turn) -> Outcome:
    turn.conversation.drop(Sitting)
    if turn.read_from or len(text) > LONGEST_REQUEST:
        order, pasted = pasted_material(text, turn.language)
        return await _make(Supply(topic=order.topic, pasted=pasted), pasted, order.count, turn)
    bank = turn.quizzes
    approved = await bank.approved() if bank else []
    if number := _NUMBERED.fullmatch(text):
        named = [quiz for quiz in approved if quiz.number == int(number[1])]
        return await _sit(named[0], None, turn) if named else _refusal("no_such_quiz", turn)
    order = read_order(text)
    if quiz := _best_of(approved, order.topic, private=turn.private):
        return await _sit(quiz, order.count, turn)
    supply = Supply(topic=order.topic)
    if sources := await material(supply, turn):
        return await _make(supply, sources, order.count, turn)
    if waiting := [quiz for quiz in approved if is_on(quiz.title, order.topic)]:
        return await _sit(waiting[0], order.count, turn)
    return _refusal("no_material", turn, topic=order.topic, quizzes=approved[:USUAL_COUNT])


async def start_review(turn: Turn) -> Outcome:
    due = await turn.quizzes.due(turn.text) if turn.quizzes else []
    intro = phrase("quiz.review_intro", turn.language, count=len(due))
    return await _begin(due[:MOST_REVIEWED], turn, intro)


def _best_of(approved: Sequence[Quiz], topic: str, *, private: bool) -> Quiz | None:
    """Homework first, then what she has not tried, then what she tried longest ago."""
    fitting = []
    for quiz in approved:
        left = [item for item in quiz.items if not item.is_spent and (private or not item.locked)]
        if left and is_on(quiz.title, topic):
            fitting.append(quiz)
        elif on_it := tuple(item for item in left if not item.locked and _asks_of(item, topic)):
            fitting.append(Quiz(quiz.number, topic, on_it))

    def urgency(quiz: Quiz) -> tuple[bool, float]:
        return not quiz.items[0].locked, min(item.answered_at for item in quiz.items)

    return min(fitting, key=urgency, default=None)


def _asks_of(item: Item, topic: str) -> bool:
    """Not by its key, which the topic would then give away."""
    source = item.question.source
    return is_on(f"{item.question.stem} {source.source} {source.locator}", topic)


async def _sit(quiz: Quiz, count: int | None, turn: Turn) -> Outcome:
    language = turn.language
    if not quiz.items[0].locked:
        items = sorted(quiz.items, key=lambda item: item.answered_at)[:count] if count else None
        intro = phrase("quiz.intro", language, title=quiz.title)
        return await _begin(items or quiz.items, turn, intro)
    left = [item for item in quiz.items if not item.is_spent]
    if not left or not turn.private:
        return _refusal("in_private" if left else "already_done", turn, title=quiz.title)
    intro = phrase("quiz.set_intro", language, title=quiz.title)
    return await _begin(left, turn, intro, total=len(quiz.items))


async def _make(
    supply: Supply, sources: Sequence[Source], asked: int | None, turn: Turn
) -> Outcome:
    language, count = turn.language, min(asked or USUAL_COUNT, MOST_MADE)
    await turn.show(phrase("quiz.writing", language))
    if not (first := await draw(supply, sources, turn)):
        return _refusal("none_made", turn)
    title = supply.topic or PurePath(first.question.source.source).stem
    intro = phrase("quiz.intro", language, title=title)
    limit = phrase("quiz.most", language, most=MOST_MADE) if (asked or 0) > MOST_MADE else ""
    left = [Place(own=first), *(Place() for _ in range(count - 1))]
    sitting = Sitting(language=language, left=left, total=count, supply=supply)
    return await Invigilator(sitting, turn, limit, intro).ask_next()


async def _begin(items: Sequence[Item], turn: Turn, intro: str, total: int = 0) -> Outcome:
    sitting = Sitting(
        language=turn.language,
        left=[Place(id=item.id) if item.id else Place(own=item) for item in items],
        total=total or len(items),
        reviewing=turn.reviewing,
    )
    return await Invigilator(sitting, turn, intro).ask_next()


def _refusal(name: str, turn: Turn, /, **values: object) -> Outcome:
    return Outcome(phrase(f"quiz.{name}", turn.language, **values), verbatim=True)
