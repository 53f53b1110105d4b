"""`/correct`: a teacher puts an answer or a key right, lists her corrections, or undoes one."""

import re
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Connection

from agents.corrections import LONGEST_QUESTION, is_exercise
from agents.lessons.state import Lesson
from agents.outcome import Blank, Button
from agents.skills.qa.question import follows_up
from agents.turn import Correction
from bot.feedback import corrections, keys, queue
from bot.feedback.exchanges import exchange_meant, own_conversation
from bot.feedback.labels import labelled
from bot.feedback.misled import Misled, misled_about, tutors_words
from bot.feedback.pairs import prefer
from bot.messages import Outgoing
from bot.school.assignments import with_reach
from bot.school.assignments.sheet import ANSWER_LABEL
from bot.school.command import Answer, Command, Request, Role, after, tell
from bot.school.people import SchoolClass

LONGEST_ANSWER = 2000
MOST_LISTED = 30

_QUESTION = re.compile(r"\s*(?:question|q|problem|问题|题目|问)[ \t]*[:：]", re.IGNORECASE)
_ANSWER = re.compile(ANSWER_LABEL, re.I | re.M)
# Only when there is no other, since it may be an option's letter.
_SHORT_ANSWER = re.compile(r"^[ \t]*(?:a|回答)[ \t]*[:：]", re.I | re.M)


@dataclass(frozen=True)
class _Wish:
    """What she wants corrected, as read before the commit."""

    school_class: SchoolClass
    question: str
    answer: str
    # The tutor's own words, if she points at them.
    replied: str = ""
    query: queue.Query | None = None
    keyed: keys.Keyed | None = None
    misled: tuple[Misled, ...] = ()


async def _correct(request: Request) -> Answer:
    text = request.words
    if text.lower() in ("", "list", "列表"):
        return Answer(partial(_list, request=request))
    for word in ("undo", "撤销"):
        if (rest := after(word, text)) is not None:
            return Answer(partial(_undo, request=request, text=rest))
    wish = await request.services.database.read(_read_wish, request)
    return Answer(partial(_change_key if wish.keyed else _add, request=request, wish=wish))


def _read_wish(tx: Connection, request: Request) -> _Wish:
    wish = _as_typed(tx, request)
    has_answer = any(map(str.isalnum, wish.answer))
    if wish.query and not has_answer:
        raise request.refusal("corrections.what_answer", query=wish.query)
    if not (wish.question and has_answer):
        raise request.refusal("corrections.usage")
    if len(wish.question) > LONGEST_QUESTION or len(wish.answer) > LONGEST_ANSWER:
        raise request.refusal("corrections.too_long", limit=LONGEST_ANSWER)
    if keyed := wish.keyed or keys.find(tx, request, wish.school_class, wish.question):
        if not request.message.private:
            raise request.refusal("corrections.key_in_private")
        is_labelled = _ANSWER.search(request.words) is not None
        key = keyed.key_in(request, wish.answer, is_labelled=is_labelled)
        return replace(wish, keyed=keyed, answer=key)
    if wish.query and wish.query.skill == "quiz" and wish.question == wish.query.question:
        raise request.refusal("corrections.not_approved", query=wish.query)
    correction = Correction("", wish.question, wish.answer)
    misled = misled_about(tx, correction, wish.school_class, request.services.toolkit)
    return replace(wish, misled=tuple(misled))


def _as_typed(tx: Connection, request: Request) -> _Wish:
    replied_to = queue.query_replied_to(request.message)
    named = queue.query_named(tx, request, request.words) or (
        replied_to and queue.query_named(tx, request, f"{replied_to} {request.words}")
    )
    if named:
        query, text = named
        [school_class] = [each for each in request.person.teaches if each.id == query.class_id]
        question, answer = _parts(text)
        replied = query.replied if query.skill == "qa" else ""
        return _Wish(school_class, question or query.question, answer, replied, query)
    school_class, text = request.taught_class(request.words)
    if problem := keys.problem_named(tx, school_class, text):
        keyed, text = problem
        return _Wish(school_class, keyed.question, _parts(text)[1], keyed=keyed)
    question, answer = _parts(text)
    if text.startswith("#") and not question:
        raise request.refusal("corrections.no_such_problem")
    if question and not request.message.quoted:
        return _Wish(school_class, question, answer)
    pointed, replied = _pointed_at(tx, request, school_class)
    return _Wish(school_class, question or pointed, answer, replied)


def _parts(text: str) -> tuple[str, str]:
    """The question, if she gives one, and the answer."""
    asked = _QUESTION.match(text)
    text = text[asked.end() :] if asked else text
    if answer := _ANSWER.search(text) or _SHORT_ANSWER.search(text):
        return text[: answer.start()].strip(), text[answer.end() :].strip()
    first, _, rest = text.strip().partition("\n")
    has_question = asked or first.rstrip().endswith(("?", "？"))
    return (first.strip(), rest.strip()) if has_question else ("", text.strip())


def _pointed_at(tx: Connection, request: Request, school_class: SchoolClass) -> tuple[str, str]:
    """The question behind the message that she replies to, or else her last, and its answer."""
    exchange = exchange_meant(tx, request)
    if exchange and exchange.skill == "qa":
        # "And why is that?" would mean something else to the next pupil.
        return ("" if follows_up(exchange.pupil) else exchange.pupil), exchange.tutor
    if keyed := keys.find(tx, request, school_class, request.message.quoted):
        return keyed.question, ""
    lesson = own_conversation(tx, request).recall(Lesson)
    is_lesson = exchange and exchange.skill == "socratic" and request.message.private
    return (lesson.problem if lesson and is_lesson else ""), ""


def _add(tx: Connection, request: Request, wish: _Wish) -> list[Outgoing]:
    class_id, query = wish.school_class.id, wish.query
    if len(corrections.corrections_for(tx, [class_id])) >= corrections.MOST_IN_A_CLASS:
        raise request.refusal("corrections.too_many", limit=corrections.MOST_IN_A_CLASS)
    made = corrections.add(tx, class_id=class_id, question=wish.question, answer=wish.answer)
    replies: dict[str, int | None] = {e.replied: e.person.id for e in wish.misled[:3]}
    replies.setdefault(tutors_words(wish.replied), query.pupil.id if query else None)
    for rejected, pupil_id in replies.items():
        if rejected:
            pair = {"chosen": wish.answer, "rejected": rejected}
            prefer(tx, class_id, "qa", wish.question, **pair, pupil_id=pupil_id, correction=made.id)
    # An exercise's answer is for her to find.
    to_find = is_exercise(Correction("", made.question, made.answer))
    told = {e.person.id: e.person for e in wish.misled if not (to_find or e.person.is_teacher)}
    if query:
        queue.close(tx, query)
        told[query.pupil.id] = query.pupil
    said = request.phrase(
        "corrections.made",
        correction=made,
        name=wish.school_class.name,
        told=len(told),
        is_exercise=to_find,
    )
    notices = (tell(pupil, "corrections.notice", correction=made) for pupil in told.values())
    return with_reach(tx, request, [request.reply(said, [_undo_button(request, made)]), *notices])


def _change_key(tx: Connection, request: Request, wish: _Wish) -> list[Outgoing]:
    assert wish.keyed
    remarked = keys.change(tx, wish.keyed.kind, wish.keyed.id, wish.answer)
    if remarked is None:
        raise request.refusal("corrections.no_such_problem")
    if remarked.previous == wish.answer:
        raise request.refusal("corrections.key_unchanged", key=wish.answer)
    made = corrections.add(
        tx,
        class_id=wish.school_class.id,
        question=wish.keyed.question,
        answer=wish.answer,
        key_of=wish.keyed.kind,
        target=wish.keyed.id,
        previous=remarked.previous,
    )
    notices = remarked.notices
    if wish.query:
        queue.close(tx, wish.query)
        if wish.query.pupil.address not in [each.address for each in notices]:
            notices = [*notices, tell(wish.query.pupil, "corrections.key_notice", correction=made)]
    said = request.phrase(
        "corrections.key_changed", question=made.question, key=made.answer, remarked=remarked
    )
    return with_reach(tx, request, [request.reply(said, [_undo_button(request, made)]), *notices])


def _list(tx: Connection, request: Request) -> list[Outgoing]:
    names = {each.id: each.name for each in request.person.teaches}
    # A group is not shown the list, which holds keys and other classes' answers.
    made = corrections.of_classes(tx, list(names)) if request.message.private else []
    text = request.phrase("corrections.usage")
    if made:
        shown = {"corrections": made[-MOST_LISTED:], "count": len(made), "names": names}
        text = f"{request.phrase('corrections.listed', **shown)}\n\n{text}"
    form: tuple[Blank, ...] = (
        Blank(request.phrase("queue.the_question"), "\nQuestion: ", long=True),
        Blank(request.phrase("queue.your_answer"), "\nAnswer: ", long=True),
    )
    if len(names) > 1:
        form = (Blank(request.phrase("corrections.for_class"), choices=(*names.values(),)), *form)
    return [request.reply(text, [Button(request.phrase("corrections.new"), "/correct", form)])]


def _undo(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    made = corrections.of_classes(tx, [each.id for each in request.person.teaches])
    named = labelled("C?", text)
    chosen = [each for each in made if named and each.id == named[0]] if text else made[-1:]
    if not chosen:
        raise request.refusal("corrections.no_such_correction")
    [undone] = chosen
    if undone.key_of and not request.message.private:
        raise request.refusal("corrections.key_in_private")
    corrections.remove(tx, undone)
    said = request.say("corrections.undone", correction=undone)
    if not (undone.key_of and undone.target and undone.previous):
        return said
    *_, latest = (e for e in made if (e.key_of, e.target) == (undone.key_of, undone.target))
    if latest != undone:
        raise request.refusal("corrections.changed_again", correction=latest)
    if (remarked := keys.change(tx, undone.key_of, undone.target, undone.previous)) is None:
        return said
    back = {"question": undone.question, "key": undone.previous, "remarked": remarked}
    said = request.say("corrections.key_changed", **back)
    return with_reach(tx, request, [*said, *remarked.notices])


def _undo_button(request: Request, made: corrections.Stored) -> Button:
    return Button(request.phrase("corrections.undo"), f"/correct undo {made.label}")


COMMANDS = (
    Command(
        name="correct",
        chinese="纠正",
        help="corrections.help",
        role=Role.TEACHER,
        handler=_correct,
    ),
)
