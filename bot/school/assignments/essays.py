"""Essays that were set: handing one in, and the mark that its teacher approves."""

import re
import time

from sqlalchemy import Connection, select

from agents.outcome import Blank, Button
from bot.documents import is_image
from bot.messages import Outgoing
from bot.school.assignments.records import Assignment, assignments_of
from bot.school.command import Request
from bot.store.database import upsert
from bot.store.tables.assignments import handed_essays
from prompts.language import HAN

# Without "#", a number names the essay only on a line of its own: "3 reasons" may be her title.
_WHICH = re.compile(r"[#＃]([0-9]{1,9})(?![0-9])|([0-9]{1,9})[ \t]*(?:\n|$)")
_WORD = re.compile(rf"{HAN.pattern}|[A-Za-z0-9'’-]+")
_FEWEST_WORDS = 10
_TAKEN_LATE_SECONDS = 30 * 24 * 3600


def hand_in_button(request: Request, essay: Assignment) -> Button:
    blank = Blank(request.phrase("homework.essay_blank"), "\n", long=True)
    return Button(request.phrase("homework.hand_in_button"), f"/handin #{essay.id}", (blank,))


def hand_in(tx: Connection, request: Request) -> list[Outgoing]:
    which = _WHICH.match(request.words)
    essay = _essay_meant(tx, request, int(which[1] or which[2]) if which else None)
    text = request.words[which.end() if which else 0 :].strip()
    if (words := len(_WORD.findall(text))) < _FEWEST_WORDS:
        how = request.phrase("homework.how_to_hand_in", assignment=essay, too_short=bool(text))
        return [request.reply(how)]
    key = {"assignment_id": essay.id, "person_id": request.person.id}
    earlier = tx.execute(select(handed_essays.c.score).filter_by(**key)).first()
    if earlier and (earlier.score or not essay.is_open):
        raise request.refusal("homework.handed_in_already", assignment=essay)
    photos = any(is_image(each.name) for each in request.message.attachments)
    _keep(tx, key, {"text": text, "from_photo": photos, "handed_at": time.time()})
    return request.say("homework.handed_in", assignment=essay, words=words, again=bool(earlier))


def record_mark(tx: Connection, assignment_id: int, pupil_id: int, score: str, top: str) -> None:
    key = {"assignment_id": assignment_id, "person_id": pupil_id}
    _keep(tx, key, {"score": score, "top_score": top})


def _keep(tx: Connection, key: dict[str, int], values: dict[str, object]) -> None:
    adding = upsert(tx, handed_essays).values(**key, **values)
    tx.execute(adding.on_conflict_do_update(index_elements=list(key), set_=values))


def _essay_meant(tx: Connection, request: Request, number: int | None) -> Assignment:
    pupil = request.person
    recent = assignments_of(
        tx, [each.id for each in pupil.attends], time.time() - _TAKEN_LATE_SECONDS
    )
    essays = [each for each in recent if each.kind == "essay" and number in (None, each.id)]
    handed = set(tx.scalars(select(handed_essays.c.assignment_id).filter_by(person_id=pupil.id)))
    meant = [each for each in essays if each.is_open or each.id not in handed] or essays
    if not meant:
        raise request.refusal("homework.no_essay")
    if len(meant) > 1:
        raise request.refusal("homework.which_essay", essays=meant)
    return meant[0]
