"""What a teacher does with a quiz that has been made: read, edit, drop, add, export, discard."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from agents.outcome import Source
from agents.quizzes.checks import faults
from agents.quizzes.making import MOST_QUESTIONS
from agents.quizzes.question import Question
from bot.feedback.pairs import prefer
from bot.messages import File, Outgoing
from bot.papers.moodle import moodle_xml
from bot.papers.printing import answer_key, paper
from bot.quizzes import catalogue, results, showing
from bot.quizzes.catalogue import StoredQuestion, StoredQuiz
from bot.quizzes.editing import BadEdit, edited
from bot.school.command import Answer, Request
from prompts import render

_REFERENCE = re.compile(r"(@?)(\d{1,9})")
_RANGE = re.compile(r"(?<![@\d])(\d{1,3})题? ?(?:[-–到至]|to) ?\D*(\d{1,3})")


@dataclass(frozen=True)
class Chosen:
    quiz: StoredQuiz
    questions: list[StoredQuestion]


def hers(tx: Connection, request: Request) -> list[StoredQuiz]:
    """Her drafts, then her classes' quizzes, the latest first."""
    approved = catalogue.approved(tx, [each.id for each in request.person.teaches])
    return [*catalogue.drafts_of(tx, request.person.id), *reversed(approved)]


def choose(tx: Connection, request: Request, number: int | None, which: str = "") -> Chosen:
    """Unless she names a quiz she means her latest. A button names its question as @ID."""
    references = _REFERENCE.findall(which)
    ids = {int(digits) for at, digits in references if at}
    numbers = {int(digits) for at, digits in references if not at}
    for first, last in _RANGE.findall(which):
        numbers.update(range(int(first), int(last)))
    for quiz in hers(tx, request):
        named = [each for each in quiz.questions if each.id in ids or each.number in numbers]
        if number not in (None, quiz.id) or (ids and not named):
            continue
        if missing := numbers - {each.number for each in named}:
            raise request.refusal("drafts.no_such_question", number=min(missing), quiz=quiz)
        return Chosen(quiz, named)
    raise request.refusal("drafts.gone" if number is not None or ids else "drafts.none_yet")


def show(tx: Connection, request: Request, chosen: Chosen, text: str) -> list[Outgoing]:
    catalogue.touch(tx, chosen.quiz)
    cards = [showing.one(chosen.quiz, stored, request) for stored in chosen.questions]
    return cards or [showing.whole(chosen.quiz, request)]


def edit(tx: Connection, request: Request, chosen: Chosen, text: str) -> list[Outgoing]:
    quiz = unanswered(tx, request, chosen.quiz)
    if len(chosen.questions) != 1:
        raise request.refusal("drafts.how_to_review", quiz=quiz)
    (stored,) = chosen.questions
    before = stored.question
    if not text:
        lines = showing.editable(before, request)
        return request.say("drafts.how_to_edit", quiz=quiz, number=stored.number, lines=lines)
    after, advice = _read(before, text, request)
    catalogue.rewrite(tx, stored.id, after)
    catalogue.touch(tx, quiz)
    if quiz.class_id and before.source.text:
        prompt = render("quiz/request", before.language, passage=before.source.text)
        hers, ours = (showing.editable(question, request) for question in (after, before))
        prefer(tx, quiz.class_id, "quiz", prompt, chosen=hers, rejected=ours)
    now = StoredQuestion(stored.id, quiz.id, stored.number, after)
    return [showing.one(quiz, now, request, request.phrase("drafts.edited"), *advice)]


def add(tx: Connection, request: Request, chosen: Chosen, text: str) -> list[Outgoing]:
    quiz = unanswered(tx, request, chosen.quiz)
    if len(quiz.questions) >= MOST_QUESTIONS:
        raise request.refusal("drafts.how_many", most=MOST_QUESTIONS)
    if not text:
        raise request.refusal("drafts.how_to_add")
    blank = Question("", (), 0, "", Source("", "", ""))
    question, advice = _read(blank, text, request)
    quiz = catalogue.extend(tx, quiz.id, [question])
    return [showing.one(quiz, quiz.questions[-1], request, request.phrase("drafts.added"), *advice)]


def drop(tx: Connection, request: Request, chosen: Chosen, text: str) -> list[Outgoing]:
    quiz = unanswered(tx, request, chosen.quiz)
    if not chosen.questions:
        raise request.refusal("drafts.how_to_review", quiz=quiz)
    left = [each for each in quiz.questions if each not in chosen.questions]
    if not left:
        raise request.refusal("drafts.last_question", quiz=quiz)
    catalogue.drop(tx, [each.id for each in chosen.questions])
    catalogue.touch(tx, quiz)
    numbers = [each.number for each in chosen.questions]
    told = request.phrase("drafts.dropped", numbers=numbers, left=len(left))
    later = [each for each in left if each.number > numbers[-1]]
    if later and "@" in request.argument:
        # She is going through them one by one.
        return [showing.one(quiz, later[0], request, told)]
    return [request.reply(told, showing.next_steps(quiz, request))]


def discard(tx: Connection, request: Request, chosen: Chosen, text: str) -> list[Outgoing]:
    quiz = chosen.quiz
    if not quiz.is_draft and str(quiz.id) not in request.argument:
        raise request.refusal("drafts.name_it", quiz=quiz)
    if quiz.is_locked:
        raise request.refusal("drafts.is_set", quiz=quiz)
    catalogue.discard(tx, quiz)
    return request.say("drafts.discarded" if quiz.is_draft else "drafts.withdrawn", quiz=quiz)


async def export(request: Request, quiz: StoredQuiz, form: str) -> Answer:
    """The Moodle file, the page and its key, unless she names one form."""
    questions = [stored.question for stored in quiz.questions]
    writers = {"moodle.xml": moodle_xml, "paper.html": paper, "key.html": answer_key}
    messages = []
    for name, write in writers.items():
        if form and (name == "moodle.xml") != (form.casefold() in ("moodle", "xml")):
            continue
        file = File(
            name=f"quiz-{quiz.id}-{name}",
            content=await asyncio.to_thread(write, questions, quiz.title),
        )
        caption = request.phrase(f"drafts.file_{name.partition('.')[0]}", quiz=quiz)
        messages.append(request.reply(caption, file=file))
    return Answer.of(messages)


def unanswered(tx: Connection, request: Request, quiz: StoredQuiz) -> StoredQuiz:
    if not quiz.is_draft and results.results_of(tx, quiz):
        raise request.refusal("drafts.already_answered", quiz=quiz)
    return quiz


def _read(before: Question, text: str, request: Request) -> tuple[Question, Sequence[str]]:
    """Her word is final, unless the question could not be marked. Lesser faults are only told."""
    try:
        after = edited(before, text)
    except BadEdit as bad:
        raise request.refusal("drafts.not_changed", why=request.phrase(f"drafts.{bad}")) from None
    found = faults(after)
    if blocking := [fault.say(request.language) for fault in found if fault.blocks]:
        raise request.refusal("drafts.not_changed", why=" ".join(blocking))
    return after, [fault.say(request.language) for fault in found if after.source.text]
