"""How a new text relates to the last: another draft of it, more of it, or a different essay."""

import re
from itertools import pairwise

from agents.conversation import Memory
from agents.essays.coaching import Coaching, coach
from agents.essays.essay import Essay
from agents.essays.evidence import Evidence
from agents.essays.lexicon import finder
from agents.essays.sentences import is_closed
from agents.essays.standard import Standard
from agents.turn import Turn
from prompts import phrase

_SAME_SUBJECT = 0.4
# "Can you mark my essay?" and the like, before the essay itself.
_LEAD_IN = re.compile(
    r"""
      [^\n]{0,60}?
      \b(?:please|can\ you|could\ you|here\ is|here's|this\ is|check|mark|grade|review)\b
      [^\n.!?:]{0,40}\b(?:essay|draft|composition|version)\b[^\n.!?:]{0,60}[\n.!?:]
    | [^\n。]{0,20}(?:请|帮我|这是|下面是|以下是)[^\n。：]{0,16}
      (?:作文|稿)[^\n。：？！]{0,16}[\n。：:？！]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SAYS_REDRAFT = re.compile(r"(?i)\b(?:second|2nd|new|next|revised)\b|第[二三]稿|修改[稿后过]")


class Drafts(Memory):
    key = "essay"

    # The latest essay, in the messages that it came in, and the one before it.
    parts: tuple[str, ...] = ()
    earlier: str = ""
    details: str = ""
    # She was asked for her essay, so her next message may be more of it.
    collecting: bool = False
    from_photo: bool = False

    @property
    def text(self) -> str:
        return "".join(part + ("\n\n" if is_closed(part) else " ") for part in self.parts).strip()


def without_lead_in(message: str) -> tuple[str, bool]:
    """The essay itself, and whether she called it a new draft."""
    match = _LEAD_IN.match(message)
    if match is None:
        return message.strip(), False
    return message[match.end() :].strip(), _SAYS_REDRAFT.search(match[0]) is not None


def is_redraft(earlier: Essay, later: Essay) -> bool:
    before, after = set(pairwise(earlier.words)), set(pairwise(later.words))
    return len(before & after) > 0.3 * min(len(before), len(after))


def continues(earlier: Evidence, later: Evidence, was_asked: bool) -> bool:
    essay = earlier.essay
    if essay.language != later.essay.language or is_redraft(essay, later.essay):
        return False
    ending = " ".join(sentence.text for sentence in essay.sentences[-3:])
    if was_asked and not is_closed(essay.text):
        return True
    if finder("closings", essay.language).search(ending) and not was_asked:
        return False
    return float(earlier.meaning @ later.meaning) > _SAME_SUBJECT / (1 + was_asked)


def compare(
    earlier: Evidence, later: Evidence, coaching: Coaching, standard: Standard, turn: Turn
) -> str:
    if earlier.essay.text == later.essay.text:
        return phrase("essay.unchanged", turn.language)
    still_needed = {point.kind for point in coaching.needs}
    was_needed = [point.kind for point in coach(earlier.essay, turn.grade).needs]
    known = {tuple(sentence.words) for sentence in earlier.essay.sentences}
    scores = [standard.score(draft, turn.grade).overall for draft in (earlier, later)]
    return phrase(
        "essay.compared",
        turn.language,
        scores=list(map(standard.scale.show, scores)),
        changed=sum(tuple(sentence.words) not in known for sentence in later.essay.sentences),
        lengths=[earlier.essay.length, later.essay.length],
        slips=[len(earlier.essay.slips), len(later.essay.slips)],
        mended=[kind for kind in was_needed if kind not in still_needed],
    )
