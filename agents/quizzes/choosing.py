"""Which option a message picks: by letter, by place or in the option's own words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from agents.maths.numerals import in_digits
from agents.quizzes.question import LETTERS
from agents.tools.terms import units

LONGEST_CHOICE = 300
# A slip of the fingers, in a word long enough for it to be no other word.
_ALIKE, _SHORTEST_MISSPELT = 0.9, 6

_EDGE = " \n\"'“”‘’「」*`.,;:!?。、~"
_LEAD_IN = re.compile(
    r"(?:(?:um+|hm+|ok(?:ay)?|well|so|oh|maybe|probably|definitely|surely|please|yes|yeah"
    r"|(?:no,? )?wait|actually|(?:i'?m )?not sure,? but"
    r"|(?:i(?:'?ll|'?d|'?m| am| will| would)? |let'?s )?"
    r"(?:think|guess|say|choose|pick|take|go(?:ing)? (?:with|for)|believe)(?: that)?"
    r"|is it|it'?s|it is|that'?s|that is|(?:it )?(?:must|would|should|might|has to) be|called"
    r"|(?:(?:the|my) )?(?:final |correct |right )?ans(?:wer)?(?: is)?)\b"
    r"|我?(?:觉得|认为|猜)|应该|可能|大概|我?选择?(?!项)|我?的?(?:正确)?答案|是不是|就?是|那就?|嗯+)"
    r"(?:[\s,:.]|- )*",
    re.IGNORECASE,
)
_TRAILER = re.compile(
    r"(?:[\s,]{1,3}(?:i think|i guess|maybe|please|right|lol|is (?:the answer|right|correct))"
    r"|[\s,]{0,3}(?:吧|吗|呀|啊|对吗|对不对|是对的|是?正确的?|[\U0001f300-\U0001faff]{1,8}))$",
    re.IGNORECASE,
)
_REASON = re.compile(r"\b(?:because|since|cos|cuz)\b|因为", re.IGNORECASE)
_NAMED = r"(?:(?:option|choice|letter|number|no\.|#|选项) ?)?"
_LETTER = re.compile(
    rf"{_NAMED}[(\[]?([a-f])(?:[)\]]|选?项)?|\(?([a-f]) ?[).:,、-] ?(.+)|([a-f]) ?(.+)"
)
_NUMBER = re.compile(rf"({_NAMED})\(?([1-6])\)?")
_PLACES = {
    word: place
    for words in (
        "first second third fourth fifth sixth",
        "1st 2nd 3rd 4th 5th 6th",
        "第一 第二 第三 第四 第五 第六",
        "第1 第2 第3 第4 第5 第6",
    )
    for place, word in enumerate(words.split())
} | {"top": 0, "last": -1, "bottom": -1, "最后一": -1, "最后": -1}
_PLACE = re.compile(
    rf"(?:the )?({'|'.join(_PLACES)})(?: (?:one|option|choice|answer)|[个项条]?(?:选项|答案)?)"
)
_ARTICLE = re.compile(r"(?:the|an?) (?=\S)")
_AMOUNT = re.compile(r"([-−]?\d+(?:[.,/]\d+)*) ?(?:[^\W\d]|[%°/ ])*(?:(?<=[a-z])[23])?")
_NO_CHOICE = re.compile(
    r"\b(?:not|no|or|what|why|how|who|when|where|which|mean|explain|define|tell)s?\b|n't"
    r"|不|或|还是|什么|怎么|哪|解释"
)


def chosen(text: str, options: Sequence[str]) -> int | None:
    """None unless it picks exactly one."""
    if len(text) > LONGEST_CHOICE:
        return None
    options = [_tidy(option) for option in options]
    wordings = list(_wordings(_tidy(text)))
    for said in wordings:
        for place in (_by_letter(said, options), _by_text(said, options), _by_place(said, options)):
            if place is not None:
                return place
    return _by_likeness(wordings[-1].casefold(), [option.casefold() for option in options])


def spells_out(text: str, options: Sequence[str]) -> bool:
    """It is an option word for word, though "continue" would otherwise be a wish."""
    return _tidy(text).casefold() in (_tidy(option).casefold() for option in options)


def _tidy(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text.replace("’", "'"))
    # The point of ".5" is no punctuation.
    return " ".join(re.sub(r"(?<!\w)\.(?=\d)", "0.", plain).split()).strip(_EDGE)


def _wordings(text: str) -> Iterator[str]:
    """Less and less of it, since an option may itself begin with "it is" or give a reason."""
    yield text
    while (lead_in := _LEAD_IN.match(text)) and lead_in.end() < len(text):
        yield (text := text[lead_in.end() :].strip(_EDGE))
    yield (text := _TRAILER.sub("", text).strip(_EDGE))
    yield _REASON.split(text)[0].strip(_EDGE) or text


def _by_letter(said: str, options: Sequence[str]) -> int | None:
    """As "b", "(B)" and "B. inertia" do. A letter with another option's words picks neither."""
    if not (match := _LETTER.fullmatch(said.casefold())):
        return None
    place = LETTERS.index((match[1] or match[2] or match[4]).upper())
    if place >= len(options):
        return None
    words = match[3] or match[5]
    return place if not words or _bare(words) == _bare(options[place]) else None


def _by_text(said: str, options: Sequence[str]) -> int | None:
    # Case alone tells the genotype Bb from BB.
    if said in options:
        return options.index(said)
    return _only([_bare(option) == _bare(said) for option in options])


def _by_place(said: str, options: Sequence[str]) -> int | None:
    place = None
    if ordinal := _PLACE.fullmatch(said.casefold()):
        place = _PLACES[ordinal[1]]
    elif number := _NUMBER.fullmatch(in_digits(said).casefold()):
        # Among amounts, a bare "2" is an amount.
        are_amounts = any(_AMOUNT.match(in_digits(option)) for option in options)
        place = int(number[2]) - 1 if number[1] or not are_amounts else None
    return place % len(options) if place is not None and place < len(options) else None


def _by_likeness(said: str, options: Sequence[str]) -> int | None:
    """An amount without its unit, most of an option's words, or a misspelling of them."""
    if _NO_CHOICE.search(said):
        return None
    if (figures := in_digits(said)) and re.search(r"\d", figures):
        written = [in_digits(option) for option in options]
        amounts = [(found := _AMOUNT.fullmatch(each)) and found[1] for each in written]
        same = zip(written, amounts, strict=True)
        return _only([_bare(figures) in (_bare(each), amount) for each, amount in same])
    hers = set(units(said))
    holding = _only([bool(hers) and hers <= set(units(option)) for option in options])
    if holding is not None and 2 * len(hers) >= len(set(units(options[holding]))):
        return holding
    return _only([_is_misspelling(said, option) for option in options])


def _is_misspelling(said: str, option: str) -> bool:
    """Two letters swapped, or one in ten amiss. "Inorganic" is near "organic", and its opposite."""
    if len(said) < _SHORTEST_MISSPELT or said[0] != option[:1]:
        return False
    is_swap = sorted(said) == sorted(option) and sum(map(str.__ne__, said, option)) == 2
    return is_swap or SequenceMatcher(None, said, option).ratio() >= _ALIKE


def _bare(text: str) -> str:
    text = text.casefold()
    article = _ARTICLE.match(text)
    return text[article.end() if article else 0 :].replace(" ", "")


def _only(fits: Sequence[bool]) -> int | None:
    return fits.index(True) if sum(fits) == 1 else None
