"""A teacher's request for questions: find the material, make them, and keep the draft."""

import asyncio
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from pathlib import PurePath

from sqlalchemy import Connection

from agents.outcome import Source
from agents.quizzes.facts import questions_from_table
from agents.quizzes.making import MOST_QUESTIONS, make_questions, shortfall
from agents.quizzes.pictures import Picture
from agents.quizzes.question import Question
from agents.quizzes.wishes import LONGEST_REQUEST, USUAL_COUNT, pasted_material, read_order
from bot.channels.channel import TryLater
from bot.documents import is_table
from bot.messages import Attachment, Outgoing
from bot.papers.facts import read_facts
from bot.papers.material import read_material
from bot.quizzes import catalogue, showing
from bot.quizzes.catalogue import StoredQuiz
from bot.quizzes.material import Shelves
from bot.quizzes.parts import read_part
from bot.school.command import Answer, Request
from bot.school.people import SchoolClass
from model.errors import ModelUnavailable

LONGEST_TITLE = 80
MOST_FILES_NAMED = 10

Making = AsyncGenerator[Question, None]


async def draft(request: Request) -> Answer:
    school_class, words = _class_meant(request)
    class_id, files = school_class.id if school_class else None, request.message.attachments
    is_pasted = len(words) > LONGEST_REQUEST and not files
    order, sources = pasted_material(words, request.language) if is_pasted else (None, [])
    order = order or read_order(words)
    count, topic = _checked(order.count, request), order.topic
    await request.show(request.phrase("drafts.looking"))
    if len(files) == 1 and is_table(files[0].name):
        table = await asyncio.to_thread(read_facts, files[0].name, await _data(files[0], request))
        making = questions_from_table(table, count, request.services.toolkit)
    else:
        pictures: list[Picture] = []
        if files:
            sources, pictures = await _from_files(topic, request)
        elif not is_pasted:
            sources = await _from_library(topic, class_id, request)
        making = await _making(request, class_id, sources, count, topic, pictures=pictures)
    made, notice = await _collect(making, count, request)
    title = (topic or PurePath(made[0].source.source).stem)[:LONGEST_TITLE]

    def keep(tx: Connection) -> list[Outgoing]:
        quiz = catalogue.add_draft(tx, request.person.id, class_id, title, made)
        return [showing.whole(quiz, request, notice)]

    return Answer(keep, skill="quiz")


async def add_more(quiz: StoredQuiz, count: int | None, request: Request) -> Answer:
    """From the same part of the library, or else from the passages that it already cites."""
    count, have = _checked(count, request), [stored.question for stored in quiz.questions]
    _checked(count + len(have), request)
    cited = list(dict.fromkeys(question.source for question in have))
    shelves = Shelves(request.services, [quiz.class_id] if quiz.class_id else [])
    found = await asyncio.to_thread(shelves.find, quiz.title)
    sources = [each for each in found if each.source in {one.source for one in cited}] or cited
    making = await _making(request, quiz.class_id, sources, count, quiz.title, avoid=have)
    made, notice = await _collect(making, count, request)

    def keep(tx: Connection) -> list[Outgoing]:
        return [showing.whole(catalogue.extend(tx, quiz.id, made), request, notice)]

    return Answer(keep, skill="quiz")


def _class_meant(request: Request) -> tuple[SchoolClass | None, str]:
    """With no class she can still draft from the school's material, and export."""
    text, teaches = request.argument, request.person.teaches
    for school_class in sorted(teaches, key=lambda each: -len(each.name)):
        name = rf"(?:\bfor (?:class )?|[给为]){re.escape(school_class.name)}(?![A-Za-z0-9])班?"
        if named := re.search(name, text[:LONGEST_REQUEST], re.IGNORECASE):
            return school_class, f"{text[: named.start()]} {text[named.end() :]}".strip()
    # A class called "5" must not swallow the count of "5 questions".
    if len(teaches) == 1 and teaches[0].name.isdecimal():
        return teaches[0], text
    return request.taught_class(text) if teaches else (None, text)


def _checked(count: int | None, request: Request) -> int:
    if count is not None and not 1 <= count <= MOST_QUESTIONS:
        raise request.refusal("drafts.how_many", most=MOST_QUESTIONS)
    return count or USUAL_COUNT


async def _data(attachment: Attachment, request: Request) -> bytes:
    try:
        return await request.download(attachment)
    except TryLater:
        raise request.refusal("library.not_downloaded", name=attachment.name) from None


async def _from_files(topic: str, request: Request) -> tuple[list[Source], list[Picture]]:
    sources, pictures = list[Source](), list[Picture]()
    part, _ = read_part(topic)
    for file in request.message.attachments:
        name = PurePath(file.name).name
        material = await asyncio.to_thread(read_material, name, await _data(file, request))
        is_whole = part is None or part.is_named_by(name)
        sources += material.sources if is_whole or not part else part.within(material.sources)
        pictures += material.pictures if is_whole else ()
    if not sources and not pictures:
        raise request.refusal("drafts.not_in_file", topic=topic)
    return sources, pictures


async def _from_library(topic: str, class_id: int | None, request: Request) -> list[Source]:
    shelves = Shelves(request.services, [class_id] if class_id else [])
    if sources := await asyncio.to_thread(shelves.find, topic):
        return sources
    documents = (await asyncio.to_thread(shelves.documents))[:MOST_FILES_NAMED]
    raise request.refusal("drafts.not_in_library", topic=topic, documents=documents)


async def _making(
    request: Request,
    class_id: int | None,
    sources: Sequence[Source],
    count: int,
    topic: str,
    *,
    pictures: Sequence[Picture] = (),
    avoid: Sequence[Question] = (),
) -> Making:
    services = request.services
    return make_questions(
        sources,
        count,
        services.toolkit,
        approved=await services.database.read(catalogue.exemplars, [class_id] if class_id else []),
        avoid=avoid,
        topic=read_part(topic)[1],
        pictures=pictures,
    )


async def _collect(making: Making, count: int, request: Request) -> tuple[list[Question], str]:
    """With what she must be told of any that are missing."""
    made: list[Question] = []
    try:
        async with aclosing(making):
            async for question in making:
                made.append(question)
                await request.show(request.phrase("quiz.making", done=len(made), count=count))
    except ModelUnavailable:
        if not made:
            raise
        return made, request.phrase("drafts.cut_short", made=len(made), count=count)
    if not made:
        raise request.refusal("quiz.none_made")
    return made, shortfall(len(made), count, request.language)
