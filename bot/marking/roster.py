"""Whose essay is whose. A doubtful match is no match: a mark must not reach the wrong pupil."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from bot.documents import read_table
from bot.marking.columns import NAME, NUMBER, Ids
from bot.marking.submissions import Submission

Pupil = TypeVar("Pupil")
# Each pupil's name, with her id if the roster has them.
Roster = list[tuple[str, str]]

_PART = re.compile(r"[\u3400-\u9fff]+|[^\W\d_\u3400-\u9fff]+|\d+")
_FIRST, _LAST = ("first name", "given name", "forename"), ("last name", "surname", "family name")


def read_roster(name: str, data: bytes) -> Roster:
    columns = {"id": NUMBER, "last": _LAST}
    rows = read_table(name, data, {"name": (*NAME, *_FIRST)}, columns)
    named = [(f"{row.cells['name']} {row.cells['last']}".strip(), row.cells["id"]) for row in rows]
    return [(pupil, id_) for pupil, id_ in named if pupil]


def names_by_roster(submissions: Sequence[Submission], roster: Roster) -> dict[str, str]:
    """The pupil's name for each essay that the roster accounts for."""
    ids = Ids(each.id for each in submissions)
    by_id = {essay: name for name, id_ in roster if (essay := ids.find(id_))}
    others = [each for each in submissions if each.id not in by_id]
    unplaced = {place: name for place, (name, id_) in enumerate(roster) if not ids.find(id_)}
    return by_id | {id_: unplaced[place] for id_, place in match(others, unplaced).items()}


def match(submissions: Sequence[Submission], names: Mapping[Pupil, str]) -> dict[str, Pupil]:
    """By the name beside an essay, or in its id. Two essays that claim one pupil both lose her."""
    parts = {pupil: _parts(name) for pupil, name in names.items()}
    found = {}
    for each in submissions:
        label = _parts(each.name or each.id)
        fitting = [pupil for pupil, name in parts.items() if _names(label, name, bool(each.name))]
        fullest = max((len(parts[pupil]) for pupil in fitting), default=0)
        best = [pupil for pupil in fitting if len(parts[pupil]) == fullest]
        if len(best) == 1:
            found[each.id] = best[0]
    claims = Counter(found.values())
    return {id_: pupil for id_, pupil in found.items() if claims[pupil] == 1}


def _parts(name: str) -> set[str]:
    """Without accents, letter case or order, so that "CHEN, Zoë" is "zoe chen"."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    # Chinese rosters pad a name of two characters with a space.
    bare = re.sub(r"^([\u3400-\u9fff]) +(?=[\u3400-\u9fff]$)", r"\1", bare.strip())
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|的?作文", " ", bare)
    return set(_PART.findall(spaced.casefold()))


def _names(label: set[str], name: set[str], is_a_name: bool) -> bool:
    """A file may be "mei_chen_essay_2", but "Mei Wang" is not the only Mei of the roster."""
    if is_a_name or len(name) == 1:
        extra = {part for part in label - name if not part.isdigit() and len(part) > 1}
        return bool(name) and name <= label and (extra <= _NOT_NAMES or not "".join(name).isascii())
    return bool(name) and name <= label


_NOT_NAMES = {"essay", "draft", "final", "homework", "class", "copy", "scan"}
