"""Reading a teacher's change to a question. What she leaves out stays as it was."""

import re
from dataclasses import replace

from agents.quizzes.choosing import chosen
from agents.quizzes.question import LETTERS, Question

_LABELS = {
    "stem": "question|stem|q|题目|问题|题干",
    "answer": "answer|key|correct|答案",
    "rationale": "why|reason|rationale|explanation|解析|理由",
}
_FIELD = re.compile(
    "|".join(rf"(?:{words}) ?[:：](?P<{name}>.*)" for name, words in _LABELS.items())
    + rf"|(?:{_LABELS['answer']}) ?(?:is |[是为])?(?P<letter>[a-f])"
    + r"|\(?(?P<option>[a-f]) ?(?:[)）:：、．]|\.(?![a-z]\.))(?P<words>.*)",
    re.IGNORECASE,
)
_REMOVED = ("", "-")


class BadEdit(Exception):
    """Its argument is a key of `prompts/phrases/drafts.toml`."""


def edited(question: Question, text: str) -> Question:
    fields = _fields(text)
    options = dict(zip(LETTERS, question.options, strict=False))
    options |= {name: words for name, words in fields.items() if name in LETTERS}
    kept = {
        letter: options[letter] for letter in sorted(options) if options[letter] not in _REMOVED
    }
    key = LETTERS[question.answer] if question.options else ""
    if "answer" in fields:
        # Her letter is the one that she sees, before any option is taken out.
        place = chosen(fields["answer"], [options.get(letter, "") for letter in LETTERS])
        key = "" if place is None else LETTERS[place]
    elif question.options and question.key in kept.values():
        key = next(letter for letter in (key, *kept) if kept.get(letter) == question.key)
    if key not in kept:
        raise BadEdit("no_key")
    stem = fields.get("stem", question.stem)
    if not stem:
        raise BadEdit("no_stem")
    rationale = fields.get("rationale", question.rationale)
    if question.options and kept[key] in question.distractors and rationale == question.rationale:
        # It argues for the old key.
        rationale = ""
    options_kept, answer = tuple(kept.values()), list(kept).index(key)
    return replace(question, stem=stem, options=options_kept, answer=answer, rationale=rationale)


def _fields(text: str) -> dict[str, str]:
    """A line with no label goes on from the one before, or else is the question."""
    lines: dict[str, list[str]] = {}
    name = "stem"
    for line in filter(None, map(str.strip, text.splitlines())):
        if field := _FIELD.fullmatch(line):
            group = str(field.lastgroup)
            name = {"letter": "answer", "words": (field["option"] or "").upper()}.get(group, group)
            lines[name] = [field[group]]
        else:
            lines.setdefault(name, []).append(line)
    return {name: " ".join(" ".join(parts).split()) for name, parts in lines.items()}
