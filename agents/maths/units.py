"""Units of measure, so that 150 cm is 1.5 m and 1.5 cm is not."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple


class Unit(NamedTuple):
    measures: str
    size: Fraction


_NAMES = {
    ("length", "1/1000"): "mm millimetre millimeter 毫米",
    ("length", "1/100"): "cm centimetre centimeter 厘米",
    ("length", "1/10"): "dm 分米",
    ("length", "1"): "m metre meter 米",
    ("length", "1000"): "km kilometre kilometer 千米 公里",
    ("length", "0.0254"): "inch inches",
    ("length", "0.3048"): "ft foot feet",
    ("length", "0.9144"): "yd yard",
    ("length", "1609.344"): "mile",
    ("mass", "1/1000"): "mg milligram 毫克",
    ("mass", "1"): "g gram 克",
    ("mass", "500"): "斤",
    ("mass", "1000"): "kg kilogram kilo 千克 公斤",
    ("mass", "1000000"): "tonne 吨",
    ("time", "1"): "s sec second 秒",
    ("time", "60"): "min minute 分钟",
    ("time", "3600"): "h hr hour 小时 个小时",
    ("time", "86400"): "day 天",
    ("time", "604800"): "week 周 星期",
    ("volume", "1/1000"): "ml millilitre milliliter 毫升",
    ("volume", "1"): "l litre liter 升",
    ("money", "1/100"): "cent",
    ("money", "1/10"): "角 毛",
    ("money", "1"): "dollar yuan 元",
}
_UNITS = {
    name: Unit(measures, Fraction(size))
    for (measures, size), names in _NAMES.items()
    for name in names.split()
}
_CHINESE = re.compile("|".join(sorted((n for n in _UNITS if not n.isascii()), key=len)[::-1]))
_ASKED = re.compile(r"how many (?:more |fewer )?([a-z]+)|\bin ([a-z]+)[,?]|(?:多少|几)(\w+)", re.I)


@lru_cache(maxsize=1024)
def unit_named(word: str) -> Unit | None:
    """Chinese has no spaces, so there the word need only begin with the unit."""
    if chinese := _CHINESE.match(word):
        return _UNITS[chinese[0]]
    word = word.lower()
    return _UNITS.get(word) or (_UNITS.get(word.removesuffix("s")) if len(word) > 2 else None)


def unit_asked(question: str) -> Unit | None:
    """The unit in "How many minutes...?", if the question names just one."""
    units = {unit_named("".join(words)) for words in _ASKED.findall(question)}
    return units.pop() if len(units) == 1 else None
