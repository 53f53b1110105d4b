"""Whether a text states an answer, as against using a number that is already on the table."""

import re
from collections.abc import Sequence
from fractions import Fraction

from agents.maths.expressions import Expression, same
from agents.maths.keys import Key, Part
from agents.maths.marking import is_near
from agents.maths.notation import plain
from agents.maths.problem import Problem, words_in
from agents.maths.reading import Sentence, numbers_in, read
from agents.maths.steps import calculations_in, chains_in, results_in
from agents.maths.wording import choices_in, holds_wording, yes_or_no
from agents.tools.terms import terms
from prompts import detect_language

_CALLS_IT_THE_ANSWER = re.compile(r"\b(?:answer|solution|result)\b|答案|结果|答:", re.IGNORECASE)
_IS = re.compile(r"(?:\b(?:is|are|be|get|equals?|it|it's|that's)|[是为得=]|等于) ?$", re.IGNORECASE)
_REFERS = re.compile(
    r"(?:\b(?:the|your|those|these|by|from|add\w*|subtract\w*|multipl\w+|divid\w+|us(?:e|ed|ing))"
    r"|[把这那用]) ?$",
    re.IGNORECASE,
)
_INSTRUCTS = re.compile(
    r"(?:\b(?:need to|should|have to|start with|try|work out|calculate|what is|what's|let's)|算)"
    r" ?$",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(r"\b(?:how|what|which|where)\b|多少|几|什么|怎|哪", re.IGNORECASE)
_VERDICT = re.compile(
    r"\b(?:(?:in)?correct|wrong|exactly|well done|good job|great job|spot on"
    r"|too (?:high|low|big|small)|(?:is|are|'s|'re|not|quite) (?:right|it)(?=[.,!]|$))"
    r"|^\W*(?:yes|yep|no|nope|right)\b[.,!]"
    r"|正确|[答做算不]对|[答做算没]错|[对错]了|是的",
    re.IGNORECASE,
)
_RIDDLES = [
    (re.compile(r"(?<![\d.])(\d{1,15}) (?:more|greater) than (\d{1,15})"), r"\2 + \1"),
    (re.compile(r"(?<![\d.])(\d{1,15}) (?:less|fewer) than (\d{1,15})"), r"\2 - \1"),
    (re.compile(r"(?<![\d.])(\d) tens,? (?:and )?(\d) (?:ones|units)"), r"\1\2"),
    (re.compile(r"\b(?:twice|double) (?=\d)"), "2 * "),
]
_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_NEARBY = 40


def states_answer(text: str, key: Key, hers: Sequence[str]) -> bool:
    """`hers` is what the pupil has written, whose working may be spoken of."""
    if key.choice and key.choice in choices_in(text):
        return True
    if key.wordings:
        return _states_words(text, key)
    sentences = read(text, key.unknowns)
    riddled = [again for sentence in sentences for again in _unriddled(sentence, key)]
    return any(
        _is_disguised(" ".join(sentence.text for sentence in sentences), part)
        or any(_states_part(sentence, part, key, hers) for sentence in (*sentences, *riddled))
        for part in key.parts
    )


def new_results(text: str, problem: Problem, hers: Sequence[str] = ()) -> frozenset[Fraction]:
    """The numbers that neither the problem nor the pupil has given."""
    known = problem.usable.union(*map(numbers_in, hers))
    return numbers_in(text) - known


def gives_verdict(text: str) -> bool:
    return any(_VERDICT.search(sentence.text) for sentence in read(text))


def without_her_quotations(text: str, hers: Sequence[str]) -> str:
    """A lesson quotes her own lines and steps back to her, which tells her nothing."""
    if "> " not in text:
        return text
    lines = {line.strip() for words in hers for line in words.splitlines()}
    lines |= {chain.shown for words in hers for chain in chains_in(words) if len(chain.sides) > 1}
    return "\n".join(
        line
        for line in text.splitlines()
        if not (line.startswith("> ") and line[2:].strip() in lines)
    )


def _states_words(text: str, key: Key) -> bool:
    if (verdict := yes_or_no(key.text, alone=True)) is not None:
        return any(yes_or_no(sentence.written) == verdict for sentence in read(text))
    if not holds_wording(key.problem.text, key):
        return holds_wording(text, key)
    # The problem offers these words itself, as one of its options.
    return any(
        holds_wording(sentence.written, key)
        and sentence.written.strip('> “”"') not in key.problem.text
        and not (sentence.is_question and _OPEN_QUESTION.search(sentence.text))
        for sentence in read(text)
    )


def _unriddled(sentence: Sentence, key: Key) -> tuple[Sentence, ...]:
    text = sentence.text
    for pattern, replacement in _RIDDLES:
        text = pattern.sub(replacement, text)
    return read(text, key.unknowns) if text != sentence.text else ()


def _is_disguised(text: str, part: Part) -> bool:
    """Digit by digit, or in Roman numerals."""
    value = part.expression.value
    if value is None or value.denominator != 1 or value < 2:
        return False
    forms = [r"(?:[ _'-]{1,2}|, | and | then | followed by )(?:an? )?".join(str(value))] * (
        value >= 10
    )
    if value >= 1000:
        forms.append(f"{int(value):,}".replace(",", "[ .'_]"))
    if value < 4000 and len(roman := _in_roman(int(value))) > 1:
        forms.append(rf"(?<![A-Za-z]){roman}(?![A-Za-z])")
    return any(re.search(rf"(?<![\d.])(?<!\d, ){form}(?!\.?\d|, \d)", text) for form in forms)


def _in_roman(number: int) -> str:
    numeral = ""
    for letters, size in _ROMAN.items():
        times, number = divmod(number, size)
        numeral += letters * times
    return numeral


def _states_part(sentence: Sentence, part: Part, key: Key, hers: Sequence[str]) -> bool:
    value = part.expression.value
    for chain in sentence.chains:
        for side in chain.sides:
            if _is_the_answer(side, part, key):
                is_result = side is not chain.sides[0] and not _is_given(chain.shown, key.problem)
                if not _is_reference(side, sentence, key, hers) or (is_result and side.is_plain):
                    return True
            elif value in side.numbers and not _is_proper_fraction(side):
                # As in a check of it, 27 / 3 = 9; among strange numbers it is another sum.
                unknown = {number for number in side.numbers if not _is_known(number, key, hers)}
                if unknown == {value}:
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


def _is_reference(said: Expression, sentence: Sentence, key: Key, hers: Sequence[str]) -> bool:
    """Whether it points back to the same number in the problem or in her working."""
    problem = key.problem
    before, after = (
        sentence.text[max(0, said.start - _NEARBY) : said.start],
        sentence.text[said.end :][:_NEARBY],
    )
    if _CALLS_IT_THE_ANSWER.search(before) or _CALLS_IT_THE_ANSWER.search(after[:16]):
        return False
    given = [
        (s, found) for s in problem.sentences for found in s.expressions if _holds(found, said)
    ]
    if not said.is_plain or said.value is None:
        written = (
            found
            for words in hers
            for chain in chains_in(words, key.unknowns)
            for found in chain.sides
        )
        return (
            bool(given)
            or any(_holds(found, said) for found in written)
            or _is_left_to_her(said, before, key, hers)
        )
    if not given and not _is_known(said.value, key, hers):
        return False
    if any(_neighbours(said, sentence) == _neighbours(found, s) for s, found in given):
        return True
    asked = words_in(problem.question)
    source = frozenset().union(*(_context(found, s) for s, found in given))
    context = _context(said, sentence)
    like_source, like_question = len(context & source - asked), len(context & asked - source)
    if like_source > like_question:
        return True
    words = words_in(sentence.written)
    elsewhere = (
        len(words) > 3
        and not words & problem.words
        and detect_language(sentence.written) == detect_language(problem.text)
    )
    in_passing = (
        elsewhere or (said.value == 1 and len(words) > 2 and not like_question)
    ) and not _IS.search(before)
    if in_passing or _REFERS.search(before):
        return True
    asks = sentence.is_question and _OPEN_QUESTION.search(sentence.text)
    return bool(asks) and not _IS.search(before)


def _is_left_to_her(said: Expression, before: str, key: Key, hers: Sequence[str]) -> bool:
    """A calculation that she is told to do, or that goes on from her own results, is a hint."""
    known = [_is_known(number, key, hers) for number in said.numbers if number != 1]
    goes_on = all(known) and not set().union(*map(results_in, hers)).isdisjoint(said.numbers)
    return not said.unknowns and (goes_on or (any(known) and bool(_INSTRUCTS.search(before))))


def _holds(found: Expression, said: Expression) -> bool:
    if not said.is_plain:
        return said.compact in found.compact
    return said.value == found.value or set(said.numbers) <= set(found.numbers)


def _is_known(value: Fraction | None, key: Key, hers: Sequence[str]) -> bool:
    """From the problem or her working. A number that she merely guessed is not."""
    sides = (side for words in hers for chain in calculations_in(words) for side in chain.sides)
    return value in key.problem.usable or any(value in side.numbers for side in sides)


def _context(found: Expression, sentence: Sentence) -> frozenset[str]:
    before = terms(sentence.text[max(0, found.start - _NEARBY) : found.start])[-2:]
    after = terms(sentence.text[found.end :][:_NEARBY])[:3]
    return frozenset(term for term in before + after if not term[0].isdigit())


def _neighbours(found: Expression, sentence: Sentence) -> str:
    """The very characters around it, which a quotation keeps."""
    return plain(sentence.text[max(0, found.start - 6) : found.end + 10]).casefold()
