"""Pieces of verbose patterns for personal details, in training data and in web queries alike."""

import re
import unicodedata
from collections.abc import Iterable

from prompts.language import HAN

EMAIL = r"(?<![a-z0-9À-ɏ_.+-]) (?:[a-z]')? [a-z0-9À-ɏ_.+-]{1,64} @ [a-z0-9.-]{1,100}"
BRITISH_POSTCODE = r"(?<![a-z]) [a-z]{1,2}\d[a-z\d]? \s \d[a-z]{2} (?![a-z])"
STREET = r"(?:street|st|road|rd|avenue|ave|lane|drive|close|court|crescent|terrace|boulevard|blvd)"
RELATION = (
    r"(?:best\s)?(?:friend|classmate|teacher|tutor|coach|brother|sister|cousin|mum|mom|mother|dad"
    r"|father|parents?|uncle|aunt|grand[a-z]+|neighbou?r|boyfriend|girlfriend|doctor)"
)
HAN_HOUSE = r"""
    (?: 路 | 街 | 巷 | 弄 | 大道 | 胡同 | 小区 )
    (?: [\d一二三四五六七八九十]{1,5} (?: 号楼? | 弄 | 栋 | 幢 | 单元 | 室 ) )+
"""
HAN_CLASS = r"[\d一二三四五六七八九初高]{1,2} 年?级? [(（]? [\d一二三四五六七八九十]{1,2} [)）]? 班"


def forms_of(names: Iterable[str]) -> list[str]:
    """Each name whole and in parts, longest first. A Chinese name ends in the given name."""
    forms: set[str] = set()
    for name in (unicodedata.normalize("NFKC", name) for name in names):
        # A Chinese roll pads a name of two characters with a space.
        name = re.sub(rf"\b({HAN.pattern}) +({HAN.pattern})\b", r"\1\2", name).strip()
        parts = re.findall(r"[^\W\d_]+", name)
        forms.update([name, *parts, *(part[-2:] for part in parts if HAN.match(part))])
    return sorted((form for form in forms if len(form) > 1), key=len, reverse=True)
