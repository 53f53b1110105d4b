"""`/library`: a teacher adds, lists and removes her class's material."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import PurePath

from sqlalchemy import Connection

from agents.outcome import Button
from bot.channels.channel import TryLater
from bot.documents import UnreadableFile
from bot.library import catalogue
from bot.library.catalogue import Document
from bot.library.intake import Intake
from bot.messages import Attachment, Outgoing
from bot.school import people
from bot.school.command import Answer, Command, Request, Role, after
from bot.school.people import SchoolClass
from bot.store.database import StoreError
from model.errors import MenoError
from prompts import literal
from prompts.markup import unescape

MOST_LISTED = 40

# Uploads take turns a step at a time, and leave the loop's threads to pupils.
_INDEXING_THREAD = ThreadPoolExecutor(1, "index")


async def _library(request: Request) -> Answer:
    if request.message.attachments:
        return await _add(request)
    if (name := _after_any(("remove", "delete", "移除", "删除"), request.argument)) is not None:
        return Answer(partial(_remove, request=request, text=name))
    return Answer(partial(_list, request=request))


async def _add(request: Request) -> Answer:
    school_class = await _class_to_add_to(request)
    results: list[Document | str] = []
    for attachment in request.message.attachments:
        try:
            results.append(await _draft(request, school_class, attachment))
        except StoreError:
            raise
        except UnreadableFile as error:
            results.append(error.say(request.language))
        except TryLater:
            results.append(request.phrase("library.not_downloaded", name=attachment.name))
        except MenoError as error:
            results.append(literal(str(error)))
    return Answer(partial(_shelve, request=request, school_class=school_class, results=results))


async def _class_to_add_to(request: Request) -> SchoolClass:
    text = _after_any(("add", "添加"), request.argument)
    text = request.argument if text is None else text
    teaches = request.person.teaches
    if len(teaches) > 1 and all(after(each.name, text) is None for each in teaches):
        raise request.refusal("library.which_class", names=[each.name for each in teaches])
    school_class, rest = request.taught_class(text)
    for other in await request.services.database.read(people.all_classes):
        if other not in teaches and after(other.name, rest) is not None:
            raise request.refusal("library.not_your_class", name=other.name)
    return school_class


async def _draft(request: Request, school_class: SchoolClass, attachment: Attachment) -> Document:
    services, name = request.services, PurePath(attachment.name).name
    intake = Intake(services.database, services.toolkit.embedder, school_class.id, name)
    steps = intake.of_file(await request.download(attachment))
    loop = asyncio.get_running_loop()
    while progress := await loop.run_in_executor(_INDEXING_THREAD, next, steps, None):
        await request.show(request.phrase(f"library.{progress.stage}", name=name, at=progress))
    return intake.draft


def _shelve(
    tx: Connection, request: Request, school_class: SchoolClass, results: Sequence[Document | str]
) -> list[Outgoing]:
    """`results` has a draft for each file that was read, and the cause for each that was not."""
    lines, buttons = [], []
    for result in results:
        if isinstance(result, str):
            lines.append(result)
            continue
        key = "library.replaced" if catalogue.shelve(tx, result) else "library.added"
        lines.append(request.phrase(key, document=result, school_class=school_class))
        label = unescape(request.phrase("library.remove_button", name=result.name))
        buttons.append(Button(label, f"/library remove #{result.id}"))
    return [request.reply("\n".join(lines), buttons)]


def _remove(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    classes = {each.id: each for each in request.person.teaches}
    visible = catalogue.visible_to(tx, classes)
    matches = [each for each in visible if _is_called(each, classes.get(each.class_id or 0), text)]
    own = [each for each in matches if each.class_id is not None]
    if not own:
        raise request.refusal("library.schools_own" if matches else "library.no_such_file")
    if len(own) > 1:
        raise request.refusal("library.which_file", documents=own)
    (document,) = own
    catalogue.remove(tx, document)
    return request.say(
        "library.removed", document=document, school_class=classes[document.class_id or 0]
    )


def _is_called(document: Document, school_class: SchoolClass | None, text: str) -> bool:
    names = [f"#{document.id}", document.name, PurePath(document.name).stem]
    if school_class:
        names += [f"{school_class.name} {name}" for name in names]
    return text.casefold() in map(str.casefold, names)


def _list(tx: Connection, request: Request) -> list[Outgoing]:
    owners = {each.id: each.name for each in request.person.teaches}
    visible = catalogue.visible_to(tx, owners)
    parts = []
    for class_id, owner in [*owners.items(), (None, request.phrase("library.whole_school"))]:
        if held := [each for each in reversed(visible) if each.class_id == class_id]:
            shown, more = held[:MOST_LISTED], max(0, len(held) - MOST_LISTED)
            parts.append(request.phrase("library.shelf", owner=owner, documents=shown, more=more))
    listing = parts or [request.phrase("library.empty")]
    return [request.reply("\n\n".join([*listing, request.phrase("library.usage")]))]


def _after_any(words: Sequence[str], text: str) -> str | None:
    return next((rest for word in words if (rest := after(word, text)) is not None), None)


COMMANDS = (
    Command(
        name="library",
        chinese="资料",
        help="library.help",
        role=Role.TEACHER,
        handler=_library,
        private=True,
        takes_files=True,
    ),
)
