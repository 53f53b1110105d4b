"""What an essay does well and what to work on. Each point rests on something counted in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from agents.essays import lexicon
from agents.essays.essay import Essay
from agents.essays.features import RUN_ON, particulars
from agents.essays.sentences import Sentence, count_words, subjects_of
from agents.essays.slips import GRAMMAR, Slip
from agents.essays.standouts import Standout, is_claim, standouts, thin_sentences
from agents.guards.unfit import is_unfit
from prompts import Language, phrase

Side = Literal["content", "expression", "paragraphs"]
SIDES: tuple[Side, ...] = get_args(Side)

_OPENING_WORDS = 14
_EXAMPLES = 3
_TIRED = {
    "en": ("good", "bad", "thing", "things", "very", "really", "stuff"),
    "zh": ("然后", "非常"),
}


@dataclass(frozen=True)
class Point:
    side: Side
    # Its phrase in `coaching.toml`.
    kind: str
    # Above 2, it stands between the essay and its reader; below 1, it is polish.
    urgency: float = 0
    values: dict[str, object] = field(default_factory=dict)

    def say(self, language: Language) -> str:
        return phrase(f"coaching.{self.kind}", language, **self.values)


@dataclass(frozen=True)
class Coaching:
    standouts: list[Standout]
    # Sentences that a reader would want to hear more about, the thinnest first.
    thin: list[Sentence]
    strengths: list[Point]
    # The most urgent first.
    needs: list[Point]

    @property
    def priorities(self) -> list[Point]:
        """Two, from different sides of the essay unless one side has by far the most need."""
        first, *rest = self.needs
        return [first, max(rest, key=lambda point: point.urgency + (point.side != first.side))]


def coach(essay: Essay, grade: int | None = None, from_photo: bool = False) -> Coaching:
    """A slip in a photo's text may be the camera's, so spelling and punctuation go unmentioned."""
    best = standouts(essay)
    thin = thin_sentences(essay, besides=best[0].sentence if best else None)
    slips = [slip for slip in essay.slips if slip.kind in GRAMMAR or not from_photo]
    needs = [
        *_content_needs(essay, thin[0] if thin else None, grade),
        *_slip_needs(essay, [slip for slip in slips if not is_unfit(slip.text)]),
        *_style_needs(essay),
        *_paragraph_needs(essay),
    ]
    return Coaching(best, thin, list(_strengths(essay)), sorted(needs, key=lambda p: -p.urgency))


def _used(name: str, essay: Essay) -> list[str]:
    """A list's words as she wrote them, each once."""
    finder = lexicon.finder(name, essay.language)
    found = [match for sentence in essay.sentences for match in finder.findall(sentence.text)]
    return list({match.lower(): match for match in found}.values())


def _opening(sentence: Sentence) -> str:
    return "" if is_unfit(sentence.text) else sentence.excerpt(_OPENING_WORDS)


def _content_needs(essay: Essay, claim: Sentence | None, grade: int | None) -> Iterator[Point]:
    if (share := essay.share_set_aside("repeat", "filler", "digression")) >= 0.15:
        longest = max((item.sentence for item in essay.set_aside), key=lambda s: len(s.words))
        yield Point("content", "padding", 2 + 6 * share, {"quote": _opening(longest)})
    if (share := len(essay.words) / (30 * min(grade or 9, 12))) < 0.6:
        yield Point(
            "content", "short", 4 - 3 * share, {"length": essay.length, "of": essay.language}
        )
    if claim and is_claim(claim):
        urgency = 0.9 if _used("examples", essay) else 1.6
        yield Point("content", "back_it_up", urgency, {"quote": claim.text})
    yield Point("content", "go_deeper", 0.65)


def _slip_needs(essay: Essay, slips: Sequence[Slip]) -> Iterator[Point]:
    groups: dict[str, list[Slip]] = {}
    for slip in slips:
        group = "grammar" if slip.kind in GRAMMAR else slip.kind
        groups.setdefault(
            group if group in ("grammar", "spelling", "capital") else "marks", []
        ).append(slip)
    for kind, found in groups.items():
        rate = 100 * len(found) / (len(essay.words) + 50)
        urgency = min(3.2, 0.6 + rate * {"grammar": 1.6, "spelling": 0.7}.get(kind, 0.45))
        # Those that she makes most often, and can be shown the right form of.
        times = Counter(slip.text for slip in found)
        distinct = {slip.text: slip for slip in found}.values()
        shown = sorted(distinct, key=lambda slip: (not slip.fix, -times[slip.text]))[:_EXAMPLES]
        yield Point("expression", kind, urgency, {"count": len(found), "slips": shown})


def _style_needs(essay: Essay) -> Iterator[Point]:
    sentences = essay.sentences
    if long := [each for each in sentences if len(each.words) > RUN_ON[essay.language]]:
        longest = max(long, key=lambda sentence: len(sentence.words))
        length = len(longest.words) if essay.language == "en" else len(longest.text)
        values = {"quote": _opening(longest), "length": length, "of": essay.language}
        yield Point("expression", "run_on", 1 + 3 * count_words(long) / len(essay.words), values)
    elif len(sentences) >= 6 and len(essay.words) < 9 * len(sentences):
        yield Point("expression", "choppy", 1.2)

    as_written = Counter(word.text for sentence in sentences for word in sentence.placed)
    tired = max(_TIRED[essay.language], key=as_written.__getitem__)
    if (count := as_written[tired]) >= max(4, len(essay.words) / 100):
        yield Point("expression", "tired_word", 1.1, {"word": tired, "count": count})
    for word, count in Counter(each.placed[0].text for each in sentences).most_common(1):
        if count >= max(4, len(sentences) / 3):
            yield Point("expression", "same_opening", 1.0, {"word": word, "count": count})
    yield Point("expression", "read_aloud", 0.3)


def _paragraph_needs(essay: Essay) -> Iterator[Point]:
    paragraphs, size = essay.paragraphs, len(essay.words)
    longest = max(paragraphs, key=count_words, default=[])
    if len(paragraphs) == 1 and size >= 130:
        yield Point("paragraphs", "one_block", min(2.6, 1 + size / 200))
    elif count_words(longest) > max(170, size / 2):
        yield Point("paragraphs", "long_paragraph", 1.4, {"quote": _opening(longest[0])})
    elif len(paragraphs) >= 6 and 2 * sum(len(lines) == 1 for lines in paragraphs) > len(
        paragraphs
    ):
        yield Point("paragraphs", "scraps", 1.3)
    if size >= 100 and len(_used("links", essay)) <= 1:
        yield Point("paragraphs", "few_links", 1.2)
    if essay.sentences and (quote := _opening(essay.sentences[-1])):
        yield Point("paragraphs", "ending", 0.4, {"quote": quote})


def _strengths(essay: Essay) -> Iterator[Point]:
    details = [name for sentence in essay.sentences for name in particulars(sentence)]
    details = [name for name in dict.fromkeys(details) if len(name) > 2 and name.isalnum()]
    if examples := _used("examples", essay):
        yield Point("content", "gives_examples", values={"words": examples[:2]})
    elif reasons := _used("reasons", essay):
        yield Point("content", "gives_reasons", values={"words": reasons[:2]})
    if len(details) >= 2:
        yield Point("content", "gives_details", values={"words": details[:3]})

    with_slips = {slip.sentence.start for slip in essay.slips}
    if len(essay.sentences) >= 5 and 5 * len(with_slips) <= len(essay.sentences):
        yield Point("expression", "careful")
    lengths = [len(sentence.words) for sentence in essay.sentences]
    if lengths and 2.5 * min(lengths) <= max(lengths) <= RUN_ON[essay.language]:
        yield Point("expression", "varied")

    paragraphs = essay.paragraphs
    if 3 <= len(paragraphs) <= 9:
        yield Point("paragraphs", "in_paragraphs", values={"count": len(paragraphs)})
        if len(subjects_of(paragraphs[0]) & subjects_of(paragraphs[-1])) >= 3:
            yield Point("paragraphs", "comes_round")
    if len(links := _used("links", essay)) >= 3:
        yield Point("paragraphs", "linked", values={"words": sorted(links, key=len)[-3:]})
