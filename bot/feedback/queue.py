"""The teacher's queue: `/teacher` and `/wrong` add to it, `/queue` shows it, `/reply` answers."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from agents.conversation import Exchange
from agents.lessons.state import Lesson
from agents.maths.problem import read_problem
from agents.outcome import Blank, Button
from agents.quizzes.sitting import ANSWERED, Answered
from agents.tools.privacy import is_question, topic_of, without_self_talk
from agents.tools.terms import terms
from bot.feedback.exchanges import as_shown, exchange_meant, own_conversation
from bot.feedback.labels import labelled
from bot.messages import Incoming, Outgoing, Reply
from bot.school import people
from bot.school.assignments import with_reach
from bot.school.classes import find_pupil
from bot.school.command import Command, Request, Role, after, in_transaction, tell
from bot.school.people import Person, SchoolClass
from bot.store.tables.feedback import queries
from bot.store.tables.quizzes import questions
from bot.store.tables.school import learning_events
from prompts import phrase
from prompts.switches import Mode

MOST_OPEN = 10
MOST_LISTED = 20
_MOST_IN_A_FORM = 1000
_ABOUT_A_MARK = re.compile(r"\b(?:mark|grade|score)[ds]?\b|分数|成绩|打分|评分", re.IGNORECASE)
_ABOUT_HER_WORK = re.compile(
    r"\b(?:i|my|me|we|it|this|that|here|answer|key|step|problem|question)\b|[\d我这那题]|答案|步",
    re.IGNORECASE,
)
_HAS_CLAUSES = re.compile(r"(?:[,.!?;] |[，。！？；\n]).")
_NOTICE = re.compile(r"Q(\d+) · ")


@dataclass(frozen=True)
class Query:
    id: int
    pupil: Person
    class_id: int
    is_dispute: bool
    text: str
    skill: Mode
    problem: str
    said: str
    replied: str
    is_open: bool

    @property
    def question(self) -> str:
        """What a correction made from this would answer, and show to all her classmates."""
        words = self.problem or self.said or self.text
        if self.problem or not _HAS_CLAUSES.search(words) or read_problem(words).is_numerical:
            return words
        return topic_of(words, [self.pupil.name]) or words


def open_queries(tx: Connection, class_ids: Collection[int]) -> list[Query]:
    return _load(tx, queries.c.class_id.in_(class_ids) & queries.c.is_open)


def query_named(tx: Connection, request: Request, text: str) -> tuple[Query, str] | None:
    """The query of one of her classes that `text` starts by naming, and the rest of it."""
    if not (named := labelled("Q", text)):
        return None
    if not request.message.private:
        raise request.refusal("queue.in_private")
    hers = queries.c.class_id.in_([each.id for each in request.person.teaches])
    for query in _load(tx, hers & (queries.c.id == named[0])):
        return query, named[1]
    raise request.refusal("queue.no_such_query")


def query_replied_to(message: Incoming) -> str | None:
    """The label of the query whose notice a teacher's message replies to."""
    notice = _NOTICE.match(message.quoted.lstrip("* "))
    return f"Q{notice[1]}" if notice else None


def close(tx: Connection, query: Query) -> None:
    tx.execute(update(queries).where(queries.c.id == query.id).values(is_open=False))


def _load(tx: Connection, condition: ColumnElement[bool]) -> list[Query]:
    rows = tx.execute(select(queries).where(condition).order_by(queries.c.id)).mappings().all()
    pupils = {each.id: each for each in people.with_ids(tx, {row["person_id"] for row in rows})}
    stored = Query.__dataclass_fields__.keys() - {"pupil"}
    return [Query(pupil=pupils[row["person_id"]], **{k: row[k] for k in stored}) for row in rows]


def _ask(tx: Connection, request: Request) -> list[Outgoing]:
    school_class, text = _class_asked(tx, request)
    leans = not text or request.message.quoted or _is_about_her_lesson(tx, request, text)
    exchange = exchange_meant(tx, request) if leans else None
    if not text and not exchange:
        raise request.refusal("queue.what_question")
    return _pass_on(tx, request, school_class, text, exchange, is_dispute=False)


def _is_about_her_lesson(tx: Connection, request: Request, text: str) -> bool:
    """Not "When is the trip?", whose answer would be taken for the problem's key."""
    conversation = own_conversation(tx, request)
    lesson, waiting = conversation.recall(Lesson), conversation.waiting
    if not (lesson and waiting and waiting.skill == "socratic"):
        return False
    text = without_self_talk(text)
    subject = set(terms(text))
    stands_alone = is_question(text) and len(subject) > 1 and not _ABOUT_HER_WORK.search(text)
    return not (stands_alone and subject.isdisjoint(terms(lesson.problem)))


def _dispute(tx: Connection, request: Request) -> list[Outgoing]:
    school_class, text = _class_asked(tx, request)
    exchange = exchange_meant(tx, request)
    if exchange and exchange.skill in ("qa", "summary") and _ABOUT_A_MARK.search(text):
        exchange = None
    if not text and not exchange:
        raise request.refusal("queue.what_is_wrong")
    return _pass_on(tx, request, school_class, text, exchange, is_dispute=True)


def _class_asked(tx: Connection, request: Request) -> tuple[SchoolClass, str]:
    """One class's teachers get it, since another's are not to see it."""
    taught = [each for each in request.person.attends if people.teachers_of(tx, [each.id])]
    if not taught:
        raise request.refusal("queue.no_teacher")
    if len(taught) == 1:
        return taught[0], request.words
    if (room := people.class_meeting_at(tx, request.message)) in taught:
        return room, request.words
    for school_class in sorted(taught, key=lambda each: -len(each.name)):
        if (rest := after(school_class.name, request.words)) is not None:
            return school_class, rest
    raise request.refusal("queue.which_class", names=[each.name for each in taught])


def _pass_on(
    tx: Connection,
    request: Request,
    school_class: SchoolClass,
    text: str,
    exchange: Exchange | None,
    *,
    is_dispute: bool,
) -> list[Outgoing]:
    hers = (queries.c.person_id == request.person.id) & queries.c.is_open
    if (tx.scalar(select(func.count()).where(hers)) or 0) >= MOST_OPEN:
        raise request.refusal("queue.too_many", limit=MOST_OPEN)
    row = {"class_id": school_class.id, "is_dispute": is_dispute, "text": text}
    if exchange:
        row |= {"skill": exchange.skill, "said": exchange.pupil, "replied": exchange.tutor}
        row["problem"] = problem_behind(tx, request, exchange)
    added = insert(queries).values(person_id=request.person.id, **row).returning(queries.c.id)
    [query] = _load(tx, queries.c.id == tx.scalar(added))
    teachers = people.teachers_of(tx, [school_class.id])
    return [
        *request.say("queue.passed_on", names=[each.name for each in teachers], query=query),
        *(Outgoing(teacher.address, _notice(query, teacher)) for teacher in teachers),
    ]


def problem_behind(tx: Connection, request: Request, exchange: Exchange) -> str:
    if exchange.skill == "quiz":
        # A verdict comes with the next question, so the reply does not say which was judged.
        return _last_answered(tx, request.person)
    lesson = own_conversation(tx, request).recall(Lesson)
    return lesson.problem if lesson and exchange.skill == "socratic" else ""


def _last_answered(tx: Connection, pupil: Person) -> str:
    hers = select(learning_events.c.details).filter_by(person_id=pupil.id, kind=ANSWERED)
    if not (details := tx.scalar(hers.order_by(learning_events.c.id.desc()).limit(1))):
        return ""
    answered = Answered.model_validate(details)
    approved = select(questions.c.stem).filter_by(id=answered.question_id)
    return answered.question.stem if answered.question else tx.scalar(approved) or ""


def _notice(query: Query, teacher: Person) -> Reply:
    language = teacher.language or "en"

    def word(name: str) -> str:
        return phrase(f"queue.{name}", language)

    answer = (Blank(word("your_answer"), long=True),)
    buttons = [Button(word("reply_button"), f"/reply Q{query.id}", answer)]
    if query.skill in ("qa", "socratic", "quiz") and len(query.question) <= _MOST_IN_A_FORM:
        question = Blank(word("the_question"), "\nQuestion: ", query.question, long=True)
        form = (question, Blank(word("your_answer"), "\nAnswer: ", long=True))
        label = word("key_button" if query.problem else "correct_button")
        buttons.append(Button(label, f"/correct Q{query.id}", form))
    buttons.append(Button(word("close_button"), f"/queue Q{query.id} close"))
    text = phrase("queue.notice", language, query=query, replied=as_shown(query.replied))
    return Reply(text=text, buttons=tuple(buttons))


def _queue(tx: Connection, request: Request) -> list[Outgoing]:
    if named := query_named(tx, request, request.argument):
        query, rest = named
        if rest.lower() not in ("close", "关闭"):
            return [Outgoing(request.message.address, _notice(query, request.person))]
        close(tx, query)
        return request.say("queue.closed", query=query)
    waiting = open_queries(tx, [each.id for each in request.person.teaches])
    if not waiting:
        return request.say("queue.empty")
    return request.say("queue.listed", queries=waiting[:MOST_LISTED], count=len(waiting))


def _reply(tx: Connection, request: Request) -> list[Outgoing]:
    teacher, classes = request.person, [each.id for each in request.person.teaches]
    query: Query | None
    if named := query_named(tx, request, request.words):
        query, text = named
        pupil = query.pupil
    elif request.argument:
        pupil, text = find_pupil(request, people.pupils_of(tx, classes), request.words)
        hers = [each for each in open_queries(tx, classes) if each.pupil.id == pupil.id]
        query = hers[0] if len(hers) == 1 else None
    else:
        raise request.refusal("queue.what_reply", to="Q12")
    if not text:
        raise request.refusal("queue.what_reply", to=f"Q{query.id}" if query else f"#{pupil.id}")
    if query:
        close(tx, query)
    asked = (query.text or query.question) if query else ""
    passed_on = tell(pupil, "queue.from_teacher", name=teacher.name, asked=asked, text=text)
    return with_reach(tx, request, [*request.say("queue.replied", name=pupil.name), passed_on])


COMMANDS = (
    Command(
        name="teacher",
        chinese="问老师",
        help="queue.teacher",
        role=Role.PUPIL,
        handler=in_transaction(_ask),
    ),
    Command(
        name="wrong",
        chinese="有误",
        help="queue.wrong",
        role=Role.PUPIL,
        handler=in_transaction(_dispute),
    ),
    Command(
        name="queue",
        chinese="待回复",
        help="queue.queue",
        role=Role.TEACHER,
        handler=in_transaction(_queue),
        private=True,
    ),
    Command(
        name="reply",
        chinese="回复",
        help="queue.reply",
        role=Role.TEACHER,
        handler=in_transaction(_reply),
        private=True,
    ),
)
