"""`/quiz`: a pupil takes one, and a teacher in her private chat sets one."""

import re
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from agents.quizzes.choosing import chosen
from agents.quizzes.sitting import open_question
from agents.quizzes.wishes import COMMAND, whole_number, wish_in
from agents.requests import asks_for_quiz, own_record_asked_for
from bot.messages import Incoming, Outgoing
from bot.quizzes import approving, drafting, reviewing, showing
from bot.school.command import Answer, Command, Request, Role
from bot.school.lessons import conversation_of, teach
from bot.school.people import Person
from prompts import detect_language

MOST_LISTED = 30

_QUESTION = r"(?:questions? |第)?@?\d{1,9}(?!\d)题?"
_WHICH = rf"(?P<which>(?:{_QUESTION}(?: ?(?:[-–到至]|to) ?|[ ,，、和]++(?:and )?)?)*+)"
_ONE = rf"(?P<which>(?:{_QUESTION})?)"
# Where a bare number could be a question's or a count, a quiz's needs its "#".
_QUIZ = r"(?:#(?P<quiz>\d{1,9})(?!\d)\s*+)?"
_ONLY_QUIZ = r"(?:#?(?P<quiz>\d{1,9})\b\s*+)?"
# Each verb's words, and what may follow. "/quiz export trade" asks for questions on a topic.
_VERBS = {
    "list": ("list|列表", _QUIZ),
    "show": ("show|查看|(?=#)", _QUIZ + _WHICH),
    "edit": ("edit|change|修改", rf"{_QUIZ}{_ONE}(?:(?<=[\d题])[\s:：]*(?P<text>.*))?"),
    "add": ("add|添加", rf"{_QUIZ}(?P<text>(?:.*\n.*)?)"),
    "more": ("more|再来", rf"{_QUIZ}(?P<text>[\d一两二三四五六七八九十]{{0,6}})道?题?"),
    "drop": ("drop|remove|delete|删除|删掉|去掉", _QUIZ + _WHICH),
    "approve": ("approve|批准", rf"{_ONLY_QUIZ}(?P<text>[^\n]{{0,60}})"),
    "export": ("export|导出", rf"{_ONLY_QUIZ}(?P<text>(?:moodle|xml|print|paper|html|pdf|打印)?)"),
    "discard": ("discard|withdraw|放弃|撤回", _ONLY_QUIZ),
    "try": ("try|试做", _ONLY_QUIZ),
}
_ORDERS = {
    verb: re.compile(rf"(?:{words})(?: the quiz| quiz|测验)?\s*+{rest}", re.IGNORECASE | re.DOTALL)
    for verb, (words, rest) in _VERBS.items()
}
_CHANGES = {
    "show": reviewing.show,
    "edit": reviewing.edit,
    "add": reviewing.add,
    "drop": reviewing.drop,
    "discard": reviewing.discard,
}
_TAKES_IT_HERSELF = re.compile(
    r"^(?:@|me\b|[a-f]$)|\b(?:quiz|test) (?:me|my)\b|[考测查下]我", re.IGNORECASE
)
# What a teacher says of a draft when she leaves the command out.
_ON_A_DRAFT = re.compile(
    r"(?:drop|remove|delete|edit|change) (?:questions? )?\d"
    r"|(?:approve|export|discard) (?:the )?quiz\b"
    r"|(?:删除|删掉|去掉|修改)第\d+题|(?:批准|导出)测验",
    re.IGNORECASE,
)


def in_plain_words(message: Incoming, person: Person) -> str | None:
    """The command that a message without one amounts to. A pupil's "quiz me" is the router's."""
    text = message.text.strip()
    if not message.private or message.may_use is not None:
        return None
    if not person.is_teacher:
        return own_record_asked_for(text)
    is_order = _ON_A_DRAFT.match(text) and any(each.fullmatch(text) for each in _ORDERS.values())
    return own_record_asked_for(text) or ("quiz" if is_order or asks_for_quiz(text) else None)


async def may_need_no_model(request: Request) -> bool:
    """Such a message does not wait behind one that waits for the model."""
    past = await request.services.database.look_up(conversation_of, request.message)
    question = open_question(past)
    is_answer = question and chosen(request.words, question.options) is not None
    return bool(is_answer or (question and wish_in(request.words)) or asks_for_quiz(request.words))


async def _quiz(request: Request) -> Answer:
    text = request.argument
    sets = request.person.is_teacher and request.message.private
    is_typed = not request.message.attachments
    for verb, wording in _ORDERS.items():
        if sets and is_typed and (order := wording.fullmatch(text or "list")):
            return await _carry_out(verb, order.groupdict(""), request)
    # Unlike most commands' arguments, a request is in her own words. A button's is not.
    if not request.person.language_is_chosen and not text.startswith("@"):
        request = replace(request, language=detect_language(text, request.language))
    takes = _TAKES_IT_HERSELF.search(text[:50]) or wish_in(text) in ("stop", "skip", "repeat")
    if sets and not (is_typed and takes):
        return await drafting.draft(request)
    return await _take(request, text)


async def _take(request: Request, text: str) -> Answer:
    return await teach(replace(request, argument=f"{COMMAND} {text}"), "quiz")


async def _carry_out(verb: str, said: dict[str, str], request: Request) -> Answer:
    number = int(said["quiz"]) if said["quiz"] else None
    text, read = said.get("text", "").strip(), request.services.database.read

    def change(tx: Connection) -> list[Outgoing]:
        meant = reviewing.choose(tx, request, number, said.get("which", ""))
        return _CHANGES[verb](tx, request, meant, text)

    if verb in _CHANGES:
        return Answer(change)
    if verb == "approve":
        return Answer(partial(approving.approve_draft, request=request, number=number, name=text))
    if verb == "list":
        hers = await read(reviewing.hers, request)
        return Answer.of([showing.overview(hers[:MOST_LISTED], request)])
    quiz = (await read(reviewing.choose, request, number)).quiz
    if verb == "export":
        return await reviewing.export(request, quiz, text)
    if verb == "more":
        await read(reviewing.unanswered, request, quiz)
        return await drafting.add_more(quiz, whole_number(text), request)
    if quiz.is_draft:
        raise request.refusal("drafts.approve_first")
    return await _take(request, f"#{quiz.id}")


COMMANDS = (
    Command(
        name="quiz",
        chinese="测验",
        help="quiz.help",
        role=Role.PUPIL,
        handler=_quiz,
        takes_files=True,
    ),
)
