"""The many ways to write mathematics, reduced to digits and + - * / ^ =."""

import re
import unicodedata
from itertools import count

from agents.maths.numerals import in_digits

_N = r"(?<![\d.])\$?\d{1,15}(?:[./]\d{1,15})?%?"
_TO_GET = r"(?:, )?(?:to get|and g[eo]t|which (?:is|gives|equals|makes)|giving)"
_NOUN = r"(?: [a-z]{2,15})?"


def _rules(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern, re.IGNORECASE), replacement) for pattern, replacement in rules]


def _between_numbers(words: str, sign: str) -> tuple[str, str]:
    return rf"(?<=[\d)%xy]) ?(?:{words}) ?(?=\$?-?[\d(]|[xy]\b)", f" {sign} "


_BRACED = r" ?\{([^{}]{0,200})\}"
_LATEX_GROUPS = _rules(
    (rf"\\(?:boxed|text\w{{0,2}}|math\w{{2,3}}|mbox|underline){_BRACED}", r"\1"),
    (r"\\[dt]?frac ?\{(\d{1,15})\} ?\{(\d{1,15})\}|\\[dt]?frac(\d)(\d)", r" \1\3/\2\4"),
    (rf"\\[dt]?frac{_BRACED}{_BRACED}", r"((\1)/(\2))"),
    (rf"\\sqrt{_BRACED}", r"√(\1)"),
    (rf"\^{_BRACED}", r"^(\1)"),
)
_SYMBOLS = _rules(
    (r"[^\S\n]+", " "),
    (r"\\(?:times|cdot)|[×✕✖·⋅∗]", "*"),
    (r"\\div", "÷"),
    (r"\\approx|≈", "="),
    (r"\\pi\b|(?<![a-z])(?<![a-z] )pi\b", "π"),
    (r"\bsqrt ?|(?:the )?square root of |根号", "√"),
    (r"\{,\}", ","),
    (r"(?<![\w)])\*\*([^*\n]{1,100})\*\*", r"\1"),
    (r"(?<=[\dxyz)])\*\*(?=\d)", "^"),
    (r"(?<=\d)e\+?(-?\d{1,2})\b", r" * 10^\1"),
    (r"\\(?:left|right|[()\[\],;!])|\*\*|[`{}\\]|(?<![^\W\d])_|_(?!\w)", ""),
    (r"[−–]", "-"),
    ("⁄", "/"),
    ("[’‘]", "'"),
    (r"\[", "("),
    (r"\]", ")"),
    (r"\bstep \d\b|第\d步", ""),
    (r"(?<![\d.])(\d{1,3}) (?=000\b)", r"\1"),
    (r"(?<![\w.)])\.(?=\d)", "0."),
)
_THOUSANDS = re.compile(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?:,\d{3})++(?!\d|,\d)")
_OPERATIONS = _rules(
    (r"(?<![\d.])(\d{1,9})k\b", r"\g<1>000"),
    (r"[$¥£€]", ""),
    (r"(?:±|\+/-) ?(√?[\d.]{1,15})", r"\1 or -\1"),
    (rf"\bmultipl\w{{1,4}} ({_N}){_NOUN} (?:by|and|with) ({_N})", r"\1 * \2"),
    (rf"\bdivid\w{{1,3}} ({_N}){_NOUN} by ({_N})", r"\1 ÷ \2"),
    (rf"\bsubtract\w{{0,3}} ({_N}){_NOUN} from ({_N})", r"\2 - \1"),
    (rf"\badd\w{{0,3}} ({_N}){_NOUN} (?:and|to) ({_N})(?!\d| times)", r"\1 + \2"),
    (r"(?<=\d)( [a-z]{2,15}) multiplied by (?=\d)", r"\1 * "),
    (r"(?<=\d)( [a-z]{2,15}) divided by (?=\d)", r"\1 ÷ "),
    _between_numbers("plus|加上?", "+"),
    _between_numbers("minus|take away|减去?", "-"),
    _between_numbers("times|multiplied by|乘以?", "*"),
    _between_numbers("divided by|除以", "÷"),
    (r"(?<=\d) (?:over|out of) (?=\d{1,15}+(?! [a-z]))", "/"),
    _between_numbers("to the power of", "^"),
    _between_numbers(f"equals|is equal to|等于|{_TO_GET}", "="),
    (r"\bminus (?=\d)", "-"),
    (r"(?<=[\d)xy])(?: squared\b|的平方)", "^2"),
    (r"(?<=[\d)xy])(?: cubed\b|的立方)", "^3"),
    (r"(%|/\d{1,9}) of (?=\d)", r"\1 * "),
    (r"(?<=\d)的(?=\d{1,9}(?:%|/\d))", " * "),
    (r"(?<![\d./^])(\d{1,9}) (\d{1,9}/\d{1,9})(?![\d.]\d)", r"(\1+\2)"),
    (r"÷ ?(\d{1,9}/\d{1,9})", r"/ (\1)"),
    ("÷", "/"),
)
_SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_LIST_MARK = re.compile(r"^ ?\(?(\d{1,2})(?:[.)] |、)(?=\S)", re.MULTILINE)
_LATEX_DEPTH = 4


def plain(text: str) -> str:
    text = _SUPERSCRIPT.sub(r"^\g<0>", _VULGAR_FRACTION.sub(r" \g<0>", text))
    # A full-width comma never groups thousands, and must not come to look as if it did.
    text = unicodedata.normalize("NFKC", text.replace("，", ", "))
    if not text.isascii():
        text = "".join(map(_visible, text))
    if "{" in text or "\\" in text:
        for _ in range(_LATEX_DEPTH):
            text = _apply(_LATEX_GROUPS, text)
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), _apply(_SYMBOLS, text))
    return _apply(_OPERATIONS, in_digits(text))


def without_list_marks(text: str) -> str:
    """The 1., 2., 3. of a list are not numbers of the problem. A lone "7. " may be an answer."""
    marks = [int(mark) for mark in _LIST_MARK.findall(text)]
    in_order = all(mark == place for mark, place in zip(marks, count(1)))
    return _LIST_MARK.sub("", text) if len(marks) > 1 and in_order else text


def _apply(rules: list[tuple[re.Pattern[str], str]], text: str) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def _visible(character: str) -> str:
    """Invisible marks go, and the digits of every script become ASCII."""
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    return "" if category in ("Cf", "Mn", "Me") else character
