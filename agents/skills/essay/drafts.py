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
# "Can you mark my essay?" and the like, before the essay itself. It must speak to the tutor, since
# an essay may well open with "In seventh grade I wrote an essay".
_LEAD_IN = re.compile(
    r"""
      (?:(?:hi|hello|hey|ok(?:ay)?|thanks|dear)\b[^\n.!,]{0,20}[.!,\s]+)?
      (?:
        (?:please\ )?(?:(?:can|could|would|will)\ you\ )?(?:please\ )?
        (?:check|mark|grade|review|read|assess|score|rate|look\ (?:at|over)|help\ (?:me\ )?with
          |(?:give\ (?:me\ )?)?(?:some\ )?feedback\ on|what\ do\ you\ think\ (?:of|about)|how\ is)
        \ (?:(?:my|this)\ (?:\w+\ ){0,2}(?:essay|draft|composition|version|story|writing)\b
          [^\n.!?:]{0,60}|this(?:\ for\ me)?(?:,?\ please)?)
      | (?:here\ is|here['’]s|this\ is)\ (?:my|the|an?)\ (?:\w+\ ){0,2}
        (?:essay|draft|composition|version)\b[^\n.!?:]{0,60}
      | (?:my\ )?(?:second|2nd|new|next|revised)\ (?:draft|version)
      )[\n.!?:]+
    | (?:(?:老师|你好|您好|老师好)[，,！!\s]*)?
      (?:
        (?:请|麻烦|能不能|能|可以)?[你您]?(?:帮我|帮忙|给我)?(?:看看|看一?下|批改|点评|修改|改改|评价)
        [^\n。：，]{0,10}(?:作文|稿)[^\n。：？！]{0,8}
      | (?:这是|下面是|以下是)我[^\n。：，]{0,8}(?:的作文|[二三改]稿)(?:，[^\n。：？！]{0,16})?
      )[\n。：:？！]+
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
    text, called_a_redraft = message.strip(), False
    # "Here is my essay. Can you check this?"
    for _ in range(2):
        if match := _LEAD_IN.match(text):
            text = text[match.end() :].strip()
            called_a_redraft |= _SAYS_REDRAFT.search(match[0]) is not None
    return text, called_a_redraft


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
