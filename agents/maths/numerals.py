"""Numbers spelled out in English or Chinese, rewritten in digits."""

import re
from decimal import Decimal

_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_WORDS = {word: value for value, word in enumerate(_BELOW_TWENTY.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_PARTS = {word: value for value, word in enumerate(_ORDINALS.split(), start=3)} | {
    "half": 2,
    "halve": 2,
    "quarter": 4,
    "hundredth": 100,
    "thousandth": 1000,
}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}
_MULTIPLES = {"dozen": 12, "hundred": 100} | SCALES

_DIGIT = "|".join(list(_WORDS)[:10])
_SMALL = rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ]?(?:{_DIGIT}))?|{'|'.join(_WORDS)})\b"
_MULTIPLE = r"(?:dozen|hundred|thousand|million|billion)\b"
_FIGURE = r"(?<![\d.])\d{1,15}(?:\.\d{1,15})?"
_ENGLISH = re.compile(
    rf"""(?<![a-z])
    (?P<whole>
        (?: {_SMALL} | (?:{_FIGURE}|a)(?=[ ]{_MULTIPLE}) )
        (?: (?:[- ]{_MULTIPLE}){{1,2}} (?:(?:(?<=nd|on),)?[- ](?:and[ ])?{_SMALL})? ){{0,6}}
    )
    (?: [ ]point (?P<decimals>(?:[ ](?:oh\b|{_SMALL})){{1,12}}) )?""",
    re.VERBOSE | re.IGNORECASE,
)
_ENGLISH_WORD = re.compile("|".join([*sorted(_WORDS | _MULTIPLES, key=len)[::-1], r"[\d.]+"]))
_PRONOUN = re.compile(r"\b(?:which|this|that|the|each|no|every|any|another|last|next) $", re.I)
_PART = re.compile(
    rf"\b(\d{{1,9}}|an?)[- ]({'|'.join(_PARTS)})(s?)\b(?![- ](?:grade|time|day|place)\b)", re.I
)

_HAN_DIGITS = {
    character: value
    for value, characters in enumerate(
        ["零〇", "一壹", "二两兩贰", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"]
    )
    for character in characters
}
_HAN_PLACES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_HAN_DIGIT = f"[{''.join(_HAN_DIGITS)}]"
_NOT_NUMBERS = (
    "十分(?![之钟])|[三四五六八](?:角形|边形|棱)|四舍五入|零(?:件|花|食|钱|售|用|头)|[队退]伍"
    "|[大着登]陆|陆[地续]|收拾|[张李]三|李四|四[周季川]|两[边侧者]"
    "|(?:第|星期|周)[一二三四五六七八九十]{1,3}"
)
_CHINESE = re.compile(
    rf"""{_NOT_NUMBERS}
    | (?<!/) (?P<figure>{_FIGURE}) [ ]? (?P<scale>[万亿])
    | (?P<whole>(?:{_HAN_DIGIT}|[十拾])
               (?:{_HAN_DIGIT}|[十拾佰仟万亿]|百(?!分[之比点])|千(?![克米瓦])){{0,30}})
      (?:点(?P<decimals>{_HAN_DIGIT}{{1,12}})(?![十刻])(?P<then>[万亿])?)?""",
    re.VERBOSE,
)
# 一 alone is mostly part of a word (一共, 想一想), so it counts only where a number must stand.
_ONE_BEFORE = re.compile(
    r"分之|又|[个只本元米人天岁张支条块倍千克吨升棵辆名件份加减乘除]|小时|分钟|(?!\w)"
)
_ONE_AFTER = re.compile(r"(?:之|等于|[加减乘]|[乘除]以|加上|减去)$")

_FRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"\bhalf an? (?=12\b)12", "6"),
        (r"\bhalf\b|一半|半(?=个|小时)", "1/2"),
        (rf"百分之({_FIGURE})", r"\1%"),
        (rf"({_FIGURE})分之({_FIGURE})", r"\2/\1"),
        (r"(?<=\d)(?: and |又)(?=\d{1,9}/\d)", " "),
        (r"(?<=\d) ?(?:percent|per cent)\b", "%"),
        (r"(?:\bnegative |负)(?=\d)", " -"),
    ]
]


def in_digits(text: str) -> str:
    text = _CHINESE.sub(_chinese, _ENGLISH.sub(_english, text))
    text = _PART.sub(_part, text)
    for pattern, replacement in _FRACTIONS:
        text = pattern.sub(replacement, text)
    return text


def _figure(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _english(match: re.Match[str]) -> str:
    if match[0].lower() == "one" and _PRONOUN.search(_just_before(match)):
        return match[0]
    total = group = Decimal(0)
    for word in _ENGLISH_WORD.findall(match["whole"].lower()):
        if word in SCALES:
            total, group = total + (group or 1) * SCALES[word], Decimal(0)
        elif word in _MULTIPLES:
            group = (group or Decimal(1)) * _MULTIPLES[word]
        else:
            group += Decimal(_WORDS.get(word, word))
    decimals = "".join(
        str(sum(_WORDS[word] for word in _ENGLISH_WORD.findall(spoken)))
        for spoken in re.findall(rf"oh|{_SMALL}", (match["decimals"] or "").lower())
    )
    return _figure(total + group + Decimal(f"0.{decimals}0"))


def _part(match: re.Match[str]) -> str:
    count, part, plural = match.groups()
    if not plural and count.isdigit() and count != "1":
        # "The twenty-seventh" is a place, and "49 fourth graders" are pupils.
        is_place = "-" in match[0] and count.endswith("0") and _PARTS[part.lower()] < 10
        return f"{int(count) + _PARTS[part.lower()]}th" if is_place else match[0]
    if part.lower() == "quarter" and plural and count != "3":
        return match[0]  # Coins.
    return f"{count if count.isdigit() else 1}/{_PARTS[part.lower()]}"


def _chinese(match: re.Match[str]) -> str:
    if match["figure"]:
        return _figure(Decimal(match["figure"]) * SCALES[match["scale"]])
    if not match["whole"]:
        return match[0]
    if match[0] == "一" and not (
        _ONE_BEFORE.match(match.string, match.end()) or _ONE_AFTER.search(_just_before(match))
    ):
        return match[0]
    decimals = "".join(str(_HAN_DIGITS[digit]) for digit in match["decimals"] or "")
    value = Decimal(f"{_han_value(match['whole'])}.{decimals}0")
    apart = " " if _just_before(match)[-1:].isdigit() else ""
    return apart + _figure(value * SCALES.get(match["then"], 1))


def _han_value(numeral: str) -> int:
    total = group = digits = 0
    for character in numeral:
        if character in _HAN_DIGITS:
            digits = 10 * digits + _HAN_DIGITS[character]
        elif character in _HAN_PLACES:
            group, digits = group + (digits or 1) * _HAN_PLACES[character], 0
        elif total < SCALES[character]:
            total, group, digits = (total + group + digits) * SCALES[character], 0, 0
        else:
            total, group, digits = total + (group + digits) * SCALES[character], 0, 0
    # Speech drops the last place: 两万五 is 25,000.
    if place := (_HAN_PLACES | SCALES).get(numeral[-2:-1]):
        digits *= place // 10
    return total + group + digits


def _just_before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 12) : match.start()]
