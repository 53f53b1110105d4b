"""What one `/mark` message does to the pile: its files, and its lines."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from agents.essays.problem import MarkingProblem
from agents.essays.rubric import Rubric
from agents.essays.scale import Scale
from bot.documents import is_table
from bot.marking.columns import SURELY_SCORE, Ids
from bot.marking.marks import Given, mark_in_line, marks_in_table, match_marks, typed_in_our_sheet
from bot.marking.pile import Entry, Pile
from bot.marking.roster import Roster, match, names_by_roster, read_roster
from bot.marking.rubric_file import read_rubric, rubric_in_text
from bot.marking.submissions import (
    Handed,
    ReadText,
    Submission,
    essays_in_table,
    read_submissions,
    rows_of,
)
from bot.school.command import after
from bot.school.people import Person

_KEYWORDS = {
    "new": "新建",
    "add": "追加",
    "comments": "评语",
    "scale": "分制",
    "topic": "题目",
    "rubric": "标准",
    "match": "对应",
    "remove": "移除",
}
MAX_TOPIC_CHARACTERS = 2_000


@dataclass
class Instructions:
    # Each keyword that she used, with what follows it.
    said: dict[str, str] = field(default_factory=dict)
    matches: list[str] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)
    marks: list[Given] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)


def read_instructions(text: str) -> Instructions:
    instructions = Instructions()
    lines = iter(filter(None, map(str.strip, text.splitlines())))
    for line in lines:
        keyword, rest = _keyword(line)
        if keyword == "match":
            instructions.matches.append(rest)
        elif keyword == "remove":
            instructions.removals.append(rest)
        elif keyword:
            # A rubric takes the rest of the message.
            instructions.said[keyword] = "\n".join([rest, *lines]) if keyword == "rubric" else rest
        elif given := mark_in_line(line):
            instructions.marks.append(given)
        else:
            instructions.unclear.append(line)
    return instructions


def _keyword(line: str) -> tuple[str, str]:
    for english, chinese in _KEYWORDS.items():
        for word in (english, chinese):
            # A space lets `after` see the word end at the end of the line too.
            if (rest := after(word, line.removeprefix("--") + " ")) is not None:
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
    essay_files, given, roster = _sorted(files if rubric is None else [], pile)
    found = list(read_submissions(essay_files, read))
    arrivals = [each for each in found if isinstance(each, Submission)]
    notes = [each for each in found if isinstance(each, MarkingProblem)]

    names = {pupil.id: pupil.name for pupil in pupils}
    if "new" in said or ("add" not in said and _is_next_task(pile, arrivals, names)):
        pile = Pile(replace(pile.task, topic=""))
        notes.append(MarkingProblem("new_batch"))
    scale_before = pile.task.scale
    if rubric:
        pile.task = replace(pile.task, rubric=rubric[0], scale=rubric[1] or pile.task.scale)
    if "scale" in said:
        Scale.stated(said["scale"])
        pile.task = replace(pile.task, scale=said["scale"])
    if "topic" in said:
        pile.task = replace(pile.task, topic=said["topic"][:MAX_TOPIC_CHARACTERS])
    if pile.task.scale != scale_before:
        for entry in pile.entries.values():
            entry.sent_score = None

    _remove(pile, instructions.removals, names)
    _add(pile, arrivals)
    named = {each.id: each.name for each in arrivals if each.name}
    for id_, name in (named | names_by_roster(pile.submissions, roster)).items():
        _rename(pile.entries[id_], name, names)
    _match(pile, instructions.matches, pupils)
    beside = [Given(each.id, each.mark, each.id) for each in arrivals]
    ids = _ids(pile, names)
    # Beside files, a line such as "essays for week 3" is a caption and no mark.
    captions = [each for each in instructions.marks if files and not ids.find(each.id)]
    typed = [each for each in instructions.marks if each not in captions]
    unclear = [line[:60] for line in (*instructions.unclear, *(each.place for each in captions))]
    if unclear and not files:
        raise MarkingProblem("unclear_line", line=unclear[0])
    notes += [MarkingProblem("lines_ignored", lines=unclear)] if unclear else []
    marks, strays = match_marks([*beside, *given, *typed], ids)
    for id_, each in marks.items():
        pile.entries[id_].submission = replace(pile.entries[id_].submission, mark=each.mark)
    return pile, notes + strays


def _ids(pile: Pile, names: Mapping[int, str]) -> Ids:
    known_as = [
        (id_, name)
        for id_, entry in pile.entries.items()
        for name in (entry.submission.name, names.get(entry.pupil_id or 0, ""))
    ]
    return Ids(pile.entries, known_as)


def _rubric(text: str, files: Sequence[Handed]) -> tuple[Rubric, str]:
    return read_rubric(files[0].name, files[0].fetch()) if files else rubric_in_text("rubric", text)


def _sorted(files: Sequence[Handed], pile: Pile) -> tuple[list[Handed], list[Given], Roster]:
    """Essays, marks and roster. A table's columns say which it is."""
    essays, marks, roster = [], [], []
    for file in files:
        is_other = is_table(file.name) and not rows_of(essays_in_table, file)
        given = rows_of(marks_in_table, file) if is_other else []
        names = rows_of(read_roster, file) if is_other else []
        if not given and not names:
            essays.append(file)
        # On a roster, a "grade" that all share is their school year.
        if len(names) > 1 and len({each.mark for each in given}) == 1:
            given = rows_of(partial(marks_in_table, headers=SURELY_SCORE), file)
        # A sheet that comes back may be older than her last word on whose an essay is.
        if is_other and rows_of(typed_in_our_sheet, file):
            unmatched = Ids(id_ for id_, entry in pile.entries.items() if entry.pupil_id is None)
            names = [(name, id_) for name, id_ in names if unmatched.find(id_)]
        marks += given
        roster += names
    return essays, marks, roster


def _is_next_task(pile: Pile, arrivals: Sequence[Submission], names: Mapping[int, str]) -> bool:
    """Essays that follow an approval, unless they are a few late ones or the same ones again."""
    read = {id_: entry for id_, entry in pile.entries.items() if not entry.submission.problem}
    texts = {entry.submission.text for entry in read.values()}
    fresh = [each for each in arrivals if each.text and each.text not in texts]
    authors = {entry.pupil_id for entry in read.values()}
    return pile.approved and (
        len(fresh) > max(1, len(read) // 2)
        or any(each.id in read for each in fresh)
        or not authors.isdisjoint(match(fresh, names).values())
    )


def _remove(pile: Pile, labels: Sequence[str], names: Mapping[int, str]) -> None:
    for label in labels:
        if (id_ := _ids(pile, names).find(label)) is None:
            raise MarkingProblem("no_such_essay", id=label[:60])
        del pile.entries[id_]


def _add(pile: Pile, arrivals: Sequence[Submission]) -> None:
    """An essay sent again keeps its mark and its pupil; a changed one starts afresh."""
    seen = set()
    for each in arrivals:
        if each.id in seen:
            raise MarkingProblem("same_id", id=each.id)
        seen.add(each.id)
        if each.id not in pile.entries or pile.entries[each.id].submission.text != each.text:
            pile.entries[each.id] = Entry(replace(each, mark=""))


def _rename(entry: Entry, name: str, names: Mapping[int, str]) -> None:
    """A corrected name undoes the match that the wrong one made."""
    was, entry.submission = entry.submission.name, replace(entry.submission, name=name)
    hers = match([entry.submission], names).get(entry.submission.id)
    if name != was and hers != entry.pupil_id and (was or hers):
        entry.pupil_id = entry.sent_score = None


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
