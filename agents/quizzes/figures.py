"""Wrong numbers that look like the right one."""

import re
from decimal import Decimal
from random import Random

_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_EXPONENT = re.compile(r"(10\^[−–-]?)(\d+)")
_FACTORS = ("0.3", "0.5", "0.65", "0.8", "1.2", "1.4", "1.7", "2")
_YEARS_APART = (8, 13, 21, 34, 47)
_LATEST_YEAR = 2025


def other_years(key: str, chance: Random) -> list[str]:
    if not (found := _FIGURE.search(key)) or not found[0].isdecimal():
        return []
    year = int(found[0])
    years = [year + sign * gap for gap in _YEARS_APART for sign in (1, -1)]
    chance.shuffle(years)
    latest = max(year, _LATEST_YEAR)
    return [key.replace(found[0], str(other), 1) for other in years if 0 < other <= latest]


def other_amounts(key: str, chance: Random) -> list[str]:
    """In the key's unit and to its precision, in any order: the key is not the middle one."""
    if power := _EXPONENT.search(key):
        powers = [int(power[2]) + step for step in (-3, -2, -1, 1, 2, 3)]
        others = [key.replace(power[0], f"{power[1]}{other}") for other in powers if other > 0]
    elif found := _FIGURE.search(key):
        others = [key.replace(found[0], figure, 1) for figure in _scaled(found[0], "%" in key)]
    else:
        return []
    return chance.sample(others, len(others))


def _scaled(figure: str, is_share: bool) -> list[str]:
    value = Decimal(figure.replace(",", ""))
    places = len(figure.partition(".")[2])
    # 300,000 would stand out among 187,512 and 374,990.
    zeros = 0 if places else max(len(str(value)) - len(str(value).rstrip("0")) - 1, 0)
    if value < 5 and not places:
        values = [value + step for step in range(-3, 4) if value + step >= min(int(value), 1)]
    else:
        values = [round(value * Decimal(factor), places - zeros) for factor in _FACTORS]
    form = f"{',' * (',' in figure)}.{places}f"
    return [
        format(other, form)
        for other in dict.fromkeys(values)
        if other != value and not (is_share and value <= 100 < other)
    ]
