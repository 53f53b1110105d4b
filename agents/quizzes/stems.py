"""Whether the model's words say only what the statement does. If not, the statement's own serve."""

import re

from agents.guards.unfit import is_unfit
from agents.quizzes.options import holds
from agents.quizzes.points import Kind, Point
from agents.quizzes.question import BLANK, LONGEST_STEM
from agents.quizzes.statements import language_of, points_elsewhere
from agents.tools.claims import contradicts, figures, names, words_of
from agents.tools.terms import units
from agents.turn import Toolkit

# Of the statement's words, the share that a stem must keep for only the key to fit it.
KEPT = 0.7
# Of a text's words, the share that may be the model's own.
OWN = 0.15
# A stem that the embedder finds this like the statement may be a freer paraphrase.
PARAPHRASE, KEPT_IN_A_PARAPHRASE, OWN_IN_A_PARAPHRASE = 0.85, 0.5, 0.35
# The verifier's margin, in logits, for there being an answer to the stem in the statement.
ANSWERED = 0.0
LONGEST_RATIONALE = 200

_FRAME = frozenset(
    units(
        "term word name phrase concept quantity property process law principle state refer define "
        "best following used use year date person scientist place city country value occur "
        "叫做 称为 指 术语 概念 名称 下列 项 定义 含义 意思 年 人"
    )
)
_ASKS_FOR = {
    Kind.TERM: r"\b(?:what|which)\b|什么|哪",
    Kind.KEYWORD: r"\b(?:what|which|where)\b|什么|哪",
    Kind.MEANING: r"^what (?:is|are|does)\b|^which of\b|什么",
    Kind.QUANTITY: r"\b(?:what|how (?!d[oi]|is|are|can))|多[少长高大远]|几",
    Kind.YEAR: r"\b(?:when|(?:what|which) year)\b|哪一?年|什么时候",
    Kind.PERSON: r"\b(?:whom?|which \w+ist)\b|谁|哪位",
    Kind.PLACE: r"\b(?:where|(?:what|which) (?:city|country|place))\b|哪",
}
_NO_SINGLE_FACT = re.compile(
    r"\b(?:why|according to|mentioned|described in|author|sentence|example|difference between)\b"
    r"|^(?:is|are|does|do|can)\b|为什么|根据|原文|吗",
    re.IGNORECASE,
)
_NOT_PLAIN = re.compile(r"https?:|www\.|[<>{}\[\]`@\\]|\w\.(?:com|org|net|cn)\b")
_A_BLANK = re.compile(r"_{3,}")


def vetted_stem(written: str, point: Point, toolkit: Toolkit) -> str | None:
    """Blocks."""
    stem = _A_BLANK.sub(BLANK, written)
    if not _is_well_formed(stem, point) or not _keeps_to(stem, point, toolkit):
        return None
    if BLANK in stem:
        # Elsewhere in the sentence, the blank might want another word.
        return stem if _beside_the_blank(stem) == _beside_the_blank(point.blanked) else None
    if point.statement.language == "zh":
        return stem
    return stem if toolkit.verifier.find(stem, [point.statement.text]).margin > ANSWERED else None


def vetted_rationale(written: str, point: Point) -> str | None:
    said, stated = words_of(written), set(words_of(point.statement.text))
    own = [word for word in said if word not in stated and word not in _FRAME]
    named = point.about if point.kind is Kind.MEANING else point.key
    is_grounded = (
        holds(written, named)
        and len(said) > len(words_of(named)) + 1
        and len(own) <= OWN * len(said)
        and _claims_no_more(written, point)
    )
    is_whole = written.endswith((".", "。")) and len(written) <= LONGEST_RATIONALE
    return written if is_whole and is_grounded and _is_plain(written, point) else None


def is_markup(text: str) -> bool:
    """Tags, links and mentions, none of which a model has cause to add."""
    return _NOT_PLAIN.search(text) is not None


def _is_well_formed(stem: str, point: Point) -> bool:
    if BLANK in stem:
        asks = stem.count(BLANK) == 1 and stem.endswith((".", "。"))
    else:
        asks = (
            stem.endswith(("?", "？"))
            and len(re.findall(r"[?？。]|\. ", stem)) == 1
            and re.search(_ASKS_FOR[point.kind], stem, re.IGNORECASE) is not None
        )
    gives_it_away = holds(stem, point.key) and not holds(point.blanked, point.key)
    return (
        asks
        and len(stem) <= LONGEST_STEM
        and not gives_it_away
        and not _NO_SINGLE_FACT.search(stem)
        and _is_plain(stem, point)
    )


def _is_plain(text: str, point: Point) -> bool:
    return (
        language_of(text) == point.statement.language
        and not points_elsewhere(re.sub(r"of (?:the following|these)", "", text))
        and not is_markup(text)
        and not is_unfit(text)
    )


def _keeps_to(stem: str, point: Point, toolkit: Toolkit) -> bool:
    """With the rest of the statement in the stem, what is left to ask for is the key."""
    asked, clues = set(words_of(stem)), set(words_of(point.blanked))
    if point.kind is Kind.MEANING:
        return set(words_of(point.about)) <= asked <= clues | _FRAME
    if asked & (set(words_of(point.key)) - clues - _FRAME) or not _claims_no_more(stem, point):
        return False
    own = len(asked - clues - _FRAME) / max(len(asked), 1)
    kept = len(asked & clues - _FRAME) / max(len(clues - _FRAME), 1)
    if own <= OWN and kept >= KEPT:
        return True
    if own > OWN_IN_A_PARAPHRASE or kept < KEPT_IN_A_PARAPHRASE:
        return False
    ours, theirs = toolkit.embedder.embed([stem, point.blanked.replace(BLANK, "what")])
    return float(ours @ theirs) >= PARAPHRASE


def _claims_no_more(text: str, point: Point) -> bool:
    stated = point.statement.text
    return (
        figures(text) <= figures(stated)
        and names(text) <= set(words_of(stated))
        and not contradicts(text, stated)
        and not contradicts(stated, text)
    )


def _beside_the_blank(text: str) -> list[str]:
    before, _, after = text.partition(BLANK)
    return [*words_of(before)[-1:], BLANK, *words_of(after)[:1]]
