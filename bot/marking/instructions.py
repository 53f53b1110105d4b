"""What one `/mark` message does to the pile: its files, and its lines."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from agents.essays.problem import MarkingProblem
from agents.essays.rubric import Rubric
from agents.essays.scale import Scale
from bot.documents import UnreadableFile, is_table
from bot.marking.columns import Ids
from bot.marking.marks import Given, mark_in_line, marks_in_table, match_marks
from bot.marking.pile import Entry, Pile
from bot.marking.roster import match, names_by_roster, read_roster
from bot.marking.rubric_file import read_rubric, rubric_in_text
from bot.marking.submissions import Handed, ReadText, Submission, essays_in_table, read_submissions
from bot.school.command import after
from bot.school.people import Person

Row = TypeVar("Row")

_KEYWORDS = {
    "new": "新建",
    "add": "追加",
    "comments": "评语",
    "scale": "分制",
    "topic": "题目",
    "rubric": "标准",
    "match": "对应",
}
MAX_TOPIC_CHARACTERS = 2_000


@dataclass
class Instructions:
    # Each keyword that she used, with what follows it.
    said: dict[str, str] = field(default_factory=dict)
    matches: list[str] = field(default_factory=list)
    marks: list[Given] = field(default_factory=list)


def read_instructions(text: str) -> Instructions:
    instructions = Instructions()
    lines = iter(filter(None, map(str.strip, text.splitlines())))
    for line in lines:
        keyword, rest = _keyword(line)
        if keyword == "match":
            instructions.matches.append(rest)
        elif keyword:
            # A rubric takes the rest of the message.
            instructions.said[keyword] = "\n".join([rest, *lines]) if keyword == "rubric" else rest
        elif given := mark_in_line(line):
            instructions.marks.append(given)
        else:
            raise MarkingProblem("unclear_line", line=line[:60])
    return instructions


def _keyword(line: str) -> tuple[str, str]:
    for english, chinese in _KEYWORDS.items():
        for word in (english, chinese):
            # A space lets `after` see the word end at the end of the line too.
            if (rest := after(word, line + " ")) is not None:
                return english, rest.strip()
    return "", line


def apply(
    pile: Pile,
    instructions: Instructions,
    files: Sequence[Handed],
    pupils: Sequence[Person],
    read: ReadText,
) -> tuple[Pile, list[MarkingProblem]]:
    """Blocks while files are read."""
    said = instructions.said
    rubric = _rubric(said["rubric"], files) if "rubric" in said else None
    essay_files, given, roster = _sorted(files if rubric is None else [])
    found = list(read_submissions(essay_files, read))
    arrivals = [each for each in found if isinstance(each, Submission)]
    notes = [each for each in found if isinstance(each, MarkingProblem)]

    if "new" in said or (arrivals and pile.approved and "add" not in said):
        pile = Pile(replace(pile.task, topic=""))
        notes.append(MarkingProblem("new_batch"))
    if rubric:
        pile.task = replace(pile.task, rubric=rubric[0], scale=rubric[1] or pile.task.scale)
    if "scale" in said:
        Scale.stated(said["scale"])
        pile.task = replace(pile.task, scale=said["scale"])
    if "topic" in said:
        pile.task = replace(pile.task, topic=said["topic"][:MAX_TOPIC_CHARACTERS])

    _add(pile, arrivals)
    for id_, name in names_by_roster(pile.submissions, roster).items():
        _change(pile, id_, name=name)
    _match(pile, instructions.matches, pupils)
    names = {pupil.id: pupil.name for pupil in pupils}
    known_as = [
        (id_, name)
        for id_, entry in pile.entries.items()
        for name in (entry.submission.name, names.get(entry.pupil_id or 0, ""))
    ]
    beside = [Given(each.id, each.mark, each.id) for each in arrivals]
    marks, strays = match_marks([*beside, *given, *instructions.marks], Ids(pile.entries, known_as))
    for id_, each in marks.items():
        _change(pile, id_, mark=each.mark)
    return pile, notes + strays


def _rubric(text: str, files: Sequence[Handed]) -> tuple[Rubric, str]:
    return read_rubric(files[0].name, files[0].fetch()) if files else rubric_in_text("rubric", text)


def _sorted(files: Sequence[Handed]) -> tuple[list[Handed], list[Given], list[tuple[str, str]]]:
    """Essays, marks and roster. A table's columns say which it is."""
    essays, marks, roster = [], [], []
    for file in files:
        is_other = is_table(file.name) and not _rows_of(essays_in_table, file)
        given = _rows_of(marks_in_table, file) if is_other else []
        names = _rows_of(read_roster, file) if is_other else []
        # On a roster, a "grade" that all share is their school year.
        if not (len(names) > 1 and len({each.mark for each in given}) == 1):
            marks += given
        roster += names
        if not given and not names:
            essays.append(file)
    return essays, marks, roster


def _rows_of(read: Callable[[str, bytes], Iterable[Row]], file: Handed) -> list[Row]:
    try:
        return list(read(file.name, file.fetch()))
    except UnreadableFile:
        return []


def _add(pile: Pile, arrivals: Sequence[Submission]) -> None:
    """An essay sent again keeps its mark and its pupil; a changed one starts afresh."""
    seen = set()
    for each in arrivals:
        if each.id in seen:
            raise MarkingProblem("same_id", id=each.id)
        seen.add(each.id)
        if each.id not in pile.entries or pile.entries[each.id].submission.text != each.text:
            pile.entries[each.id] = Entry(replace(each, mark=""))


def _change(pile: Pile, id_: str, *, name: str = "", mark: str = "") -> None:
    was = pile.entries[id_].submission
    pile.entries[id_].submission = replace(was, name=name or was.name, mark=mark or was.mark)


def _match(pile: Pile, stated: Sequence[str], pupils: Sequence[Person]) -> None:
    entries = pile.entries
    for line in stated:
        label, name = (part.strip() for part in [*re.split("[=＝]", line, maxsplit=1), ""][:2])
        id_ = Ids(entries).find(label)
        named = [
            each.id for each in pupils if name.casefold() in (each.name.casefold(), f"#{each.id}")
        ]
        if id_ is None or len(named) != 1:
            raise MarkingProblem("bad_match", line=line[:60])
        for entry in entries.values():
            if entry.pupil_id == named[0]:
                entry.pupil_id = None
        entries[id_].pupil_id, entries[id_].sent_score = named[0], None

    taken = {entry.pupil_id for entry in entries.values()}
    unclaimed = [entry.submission for entry in entries.values() if entry.pupil_id is None]
    # Against the whole class, or "Mei Chen" could fall to "Mei" once Mei Chen has an essay.
    for id_, pupil_id in match(unclaimed, {each.id: each.name for each in pupils}).items():
        if pupil_id not in taken:
            entries[id_].pupil_id = pupil_id
