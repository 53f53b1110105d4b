"""Quizzes as their teacher sees them, keys and all."""

from collections.abc import Sequence

from agents.outcome import Blank, Button
from agents.quizzes.question import LETTERS, Question
from bot.messages import Outgoing
from bot.quizzes.catalogue import StoredQuestion, StoredQuiz
from bot.school.command import Request
from prompts.markup import unescape


def whole(quiz: StoredQuiz, request: Request, notice: str = "") -> Outgoing:
    heading = request.phrase("drafts.heading", quiz=quiz, school_class=_class_name(quiz, request))
    listed = [_written(stored, request) for stored in quiz.questions]
    how = request.phrase(
        "drafts.how_to_review" if quiz.is_draft else "drafts.how_to_use", quiz=quiz
    )
    buttons = [
        _button("one_by_one", f"/quiz show @{quiz.questions[0].id}", request),
        *next_steps(quiz, request),
    ]
    return request.reply("\n\n".join(filter(None, (heading, notice, *listed, how))), buttons)


def one(quiz: StoredQuiz, stored: StoredQuestion, request: Request, *remarks: str) -> Outgoing:
    """Its buttons name the question by id, so that none can ever act on another."""
    passage = request.phrase("drafts.passage", lines=stored.question.source.text.split("\n"))
    buttons = [
        _button("edit", f"/quiz edit @{stored.id}", request, _form(stored.question, request)),
        _button("drop", f"/quiz drop @{stored.id}", request),
    ]
    if later := [each for each in quiz.questions if each.number > stored.number]:
        buttons.insert(0, _button("next", f"/quiz show @{later[0].id}", request))
    else:
        buttons += next_steps(quiz, request)
    parts = (*remarks, _written(stored, request), passage)
    return request.reply("\n\n".join(filter(None, parts)), buttons)


def overview(quizzes: Sequence[StoredQuiz], request: Request) -> Outgoing:
    lines = [
        request.phrase("drafts.heading", quiz=quiz, school_class=_class_name(quiz, request))
        for quiz in quizzes
    ]
    return request.reply(
        "\n\n".join(filter(None, ("\n".join(lines), request.phrase("drafts.usage"))))
    )


def next_steps(quiz: StoredQuiz, request: Request) -> list[Button]:
    export = _button("export", f"/quiz export #{quiz.id}", request)
    if quiz.is_draft:
        return [_button("approve", f"/quiz approve #{quiz.id}", request), export]
    return [_button("assign", f"/assign quiz {quiz.id}", request), export]


def editable(question: Question, request: Request) -> str:
    """Plain text, in the form that `editing.edited` reads."""
    lines = zip(LETTERS, question.options, strict=False)
    letter = LETTERS[question.answer]
    return unescape(request.phrase("drafts.editable", question=question, options=lines, key=letter))


def _written(stored: StoredQuestion, request: Request) -> str:
    question = stored.question
    return request.phrase(
        "drafts.question",
        number=stored.number,
        question=question,
        options=zip(LETTERS, question.options, strict=False),
        key=LETTERS[question.answer],
    )


def _form(question: Question, request: Request) -> tuple[Blank, ...]:
    label = unescape(request.phrase("drafts.edit_button"))
    return (Blank(label, "\n", initial=editable(question, request), long=True),)


def _button(name: str, command: str, request: Request, form: tuple[Blank, ...] = ()) -> Button:
    return Button(unescape(request.phrase(f"drafts.{name}_button")), command, form)


def _class_name(quiz: StoredQuiz, request: Request) -> str:
    return next((each.name for each in request.person.teaches if each.id == quiz.class_id), "")
