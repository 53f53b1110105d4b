"""Whether a text states an answer, in any of its forms."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from agents.guards.leak.references import OPEN_QUESTION, Mention, Table
from agents.lessons.hints import LISTED_CHARACTERS
from agents.maths.expressions import Expression, same
from agents.maths.keys import Key, Part
from agents.maths.marking import is_near
from agents.maths.problem import Problem
from agents.maths.reading import Sentence, numbers_in, read
from agents.maths.steps import chains_in
from agents.maths.wording import choices_in, holds_wording, yes_or_no

_VERDICT = re.compile(
    r"\b(?:(?:in)?correct|wrong|exactly|well done|good job|great job|spot on"
    r"|too (?:high|low|big|small)|(?:is|are|'s|'re|not|quite) (?:right|it)(?=[.,!]|$))"
    r"|^\W*(?:yes|yep|no|nope|right)\b[.,!]"
    r"|正确|[答做算不]对|[答做算没]错|[对错]了|是的",
    re.IGNORECASE,
)
_QUOTING = re.compile(r"^(?:>|\d\.) (.*)", re.MULTILINE)
_RIDDLES = [
    (re.compile(r"(?<![\d.])(\d{1,15}) (?:more|greater) than (\d{1,15})"), r"\2 + \1"),
    (re.compile(r"(?<![\d.])(\d{1,15}) (?:less|fewer) than (\d{1,15})"), r"\2 - \1"),
    (re.compile(r"(?<![\d.])(\d) tens,? (?:and )?(\d) (?:ones|units)"), r"\1\2"),
    (re.compile(r"\b(?:twice|double) (?=\d)"), "2 * "),
]
_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_BETWEEN_DIGITS = r"(?:[ _'-]{1,2}|, | and | then | followed by )(?:an? )?"


class _Reply(NamedTuple):
    """As much of a text's reading as is the same for every key."""

    text: str
    digits: str
    with_maths: list[Sentence]


def states_answer(text: str, key: Key, hers: Sequence[str]) -> bool:
    """`hers` is what the pupil has written, whose working may be spoken of."""
    if key.choice and key.choice in choices_in(text):
        return True
    if key.wordings:
        return _states_words(text, key)
    reply, table = _read_reply(text, key.unknowns), Table(key.problem, hers)
    return any(
        _is_disguised(reply, part)
        or any(_states_part(sentence, part, key, table) for sentence in reply.with_maths)
        for part in key.parts
    )


def new_results(text: str, problem: Problem, hers: Sequence[str] = ()) -> frozenset[Fraction]:
    """The numbers that neither the problem nor the pupil has given."""
    known = problem.usable.union(*map(numbers_in, hers))
    return numbers_in(text) - known


def gives_verdict(text: str) -> bool:
    return any(_VERDICT.search(sentence.text) for sentence in read(text))


def without_quotations(text: str, sources: Sequence[str]) -> str:
    """A lesson quotes whole lines and steps, hers or a problem's, which tells her nothing."""
    if not _QUOTING.search(text):
        return text
    known = {line.strip() for source in sources for line in source.splitlines()}
    known |= {" ".join(source.split())[:LISTED_CHARACTERS].strip() for source in sources}
    known |= {c.shown for source in sources for c in chains_in(source) if len(c.sides) > 1}
    return _QUOTING.sub(lambda line: "" if line[1].strip() in known else line[0], text)


def _states_words(text: str, key: Key) -> bool:
    if (verdict := yes_or_no(key.text, alone=True)) is not None:
        return any(yes_or_no(sentence.written) == verdict for sentence in read(text))
    if not holds_wording(key.problem.text, key):
        return holds_wording(text, key)
    # The problem offers these words itself, as one of its options.
    return any(
        holds_wording(sentence.written, key)
        and sentence.written.strip('> “”"') not in key.problem.text
        and not (sentence.is_question and OPEN_QUESTION.search(sentence.text))
        for sentence in read(text)
    )


# Each draft is compared with every locked key of the class, which may be 200.
@lru_cache(maxsize=8)
def _read_reply(text: str, unknowns: frozenset[str]) -> _Reply:
    sentences = read(text, unknowns)
    riddled = [again for sentence in sentences for again in _unriddled(sentence, unknowns)]
    whole = " ".join(sentence.text for sentence in sentences)
    with_maths = [sentence for sentence in (*sentences, *riddled) if sentence.chains]
    return _Reply(whole, re.sub(r"\D", "", whole), with_maths)


def _unriddled(sentence: Sentence, unknowns: frozenset[str]) -> tuple[Sentence, ...]:
    text = sentence.text
    for pattern, replacement in _RIDDLES:
        text = pattern.sub(replacement, text)
    return read(text, unknowns) if text != sentence.text else ()


def _is_disguised(reply: _Reply, part: Part) -> bool:
    """Digit by digit, or in Roman numerals."""
    value = part.expression.value
    if value is None or value.denominator != 1 or value < 2:
        return False
    text, has_digits = reply.text, str(value) in reply.digits
    forms = [_BETWEEN_DIGITS.join(str(value))] if has_digits and value >= 10 else []
    if has_digits and value >= 1000:
        forms.append(f"{int(value):,}".replace(",", "[ .'_]"))
    if value < 4000 and len(roman := _in_roman(int(value))) > 1 and roman in text:
        forms.append(rf"(?<![A-Za-z]){roman}(?![A-Za-z])")
    return any(re.search(rf"(?<![\d.])(?<!\d, ){form}(?!\.?\d|, \d)", text) for form in forms)


@cache
def _in_roman(number: int) -> str:
    numeral = ""
    for letters, size in _ROMAN.items():
        times, number = divmod(number, size)
        numeral += letters * times
    return numeral


def _states_part(sentence: Sentence, part: Part, key: Key, table: Table) -> bool:
    value = part.expression.value
    for chain in sentence.chains:
        for side in chain.sides:
            if _is_the_answer(side, part, key):
                is_result = side.is_plain and side is not chain.sides[0]
                if is_result and not _is_given(chain.shown, key.problem):
                    return True
                if not table.is_referred_to(Mention(side, sentence)):
                    return True
            # As in a check of it, 27 / 3 = 9. Among strange numbers it is part of another sum.
            elif (
                value in side.numbers
                and set(side.numbers) - table.numbers == {value}
                and not _is_proper_fraction(side)
            ):
                return True
    return False


def _is_proper_fraction(said: Expression) -> bool:
    return said.is_plain and " " not in said.text and said.value is not None and said.value < 1


def _is_the_answer(said: Expression, part: Part, key: Key) -> bool:
    wanted = part.expression
    # A dash or a stray % does not hide the figure.
    figure = said.is_plain and len(said.numbers) == 1 and same(said.numbers[0], wanted.value)
    return figure or said.equals(wanted) or key.matches(part, said) or is_near(said, wanted)


def _is_given(shown: str, problem: Problem) -> bool:
    return any(chain.shown == shown for s in problem.sentences for chain in s.chains)
