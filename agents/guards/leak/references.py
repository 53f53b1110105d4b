"""The answer's number may already be on the table. Speaking of it there gives nothing away."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from agents.maths.expressions import Expression
from agents.maths.problem import Problem, words_in
from agents.maths.reading import Sentence, expressions_in
from agents.maths.steps import calculations_in, results_in
from agents.tools.terms import terms
from prompts import detect_language

OPEN_QUESTION = re.compile(r"\b(?:how|what|which|where)\b|多少|几|什么|怎|哪", re.IGNORECASE)
_NAMES_ANSWER = re.compile(r"\b(?:answer|solution|result)\b|答案|结果|答:", re.IGNORECASE)
# Each of these is matched against the words just before a number.
_CLAIMS = re.compile(
    r"(?:\b(?:is|are|be|get|equals?|it|it's|that's|about)|[是为得=]|等于) ?$", re.IGNORECASE
)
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
_NEARBY = 40


@dataclass(frozen=True)
class Mention:
    found: Expression
    sentence: Sentence

    @property
    def before(self) -> str:
        return self.sentence.text[max(0, self.found.start - _NEARBY) : self.found.start]

    @property
    def after(self) -> str:
        return self.sentence.text[self.found.end : self.found.end + _NEARBY]

    @property
    def neighbours(self) -> frozenset[str]:
        clause = self.before.rpartition(",")[2], self.after.partition(",")[0]
        nearest = terms(clause[0])[-2:] + terms(clause[1])[:3]
        return frozenset(term for term in nearest if not term[0].isdigit())

    @property
    def label(self) -> list[str]:
        return terms(self.after)[:2]

    def quotes(self, other: "Mention") -> bool:
        return (self.before[-6:].lower(), self.after[:10]) == (
            other.before[-6:].lower(),
            other.after[:10],
        )


@dataclass(frozen=True)
class Table:
    """What the problem has given, and what the pupil has written."""

    problem: Problem
    hers: Sequence[str]

    @cached_property
    def numbers(self) -> frozenset[Fraction]:
        """Of hers, only those in working: a guess must not be picked out of a list."""
        chains = (chain for words in self.hers for chain in calculations_in(words))
        return self.problem.usable.union(*(side.numbers for c in chains for side in c.sides))

    def is_referred_to(self, mention: Mention) -> bool:
        if _NAMES_ANSWER.search(mention.before) or _NAMES_ANSWER.search(mention.after[:16]):
            return False
        if mention.found.is_plain:
            return self._is_its_number(mention)
        return self._is_its_calculation(mention)

    def _is_its_calculation(self, mention: Mention) -> bool:
        """One that is written there already, or that is left for her to do."""
        said = mention.found
        for text in (self.problem.text, *self.hers):
            if any(said.compact in each.compact for each in expressions_in(text, said.unknowns)):
                return True
        known = [number in self.numbers for number in said.numbers if number != 1]
        goes_on = all(known) and any(results_in(words) & set(said.numbers) for words in self.hers)
        is_set = any(known) and bool(_INSTRUCTS.search(mention.before))
        return not said.unknowns and (goes_on or is_set)

    def _is_its_number(self, mention: Mention) -> bool:
        said, problem = mention.found, self.problem
        if said.value is None or abs(said.value) not in self.numbers:
            return False
        givens = [
            Mention(found, sentence)
            for sentence in problem.sentences
            for found in sentence.expressions
            if said.value == found.value or said.value in found.numbers
        ]
        # "2,000 steps left" is the given; "2,000 steps on his jog" is what was asked.
        source = frozenset().union(*(given.neighbours for given in givens))
        asked, nearby = words_in(problem.question), mention.neighbours
        like_source, like_question = len(nearby & source - asked), len(nearby & asked - source)
        labelled = not asked.issuperset(mention.label) and any(
            mention.label == given.label for given in givens
        )
        if labelled or like_source > like_question or any(map(mention.quotes, givens)):
            return True
        if _REFERS.search(mention.before):
            return True
        sentence = mention.sentence
        asks = sentence.is_question and OPEN_QUESTION.search(sentence.text)
        words = words_in(sentence.written)
        in_passing = said.value == 1 and len(words) > 2 and not like_question
        same_language = detect_language(sentence.written) == detect_language(problem.text)
        elsewhere = same_language and len(words) > 3 and words.isdisjoint(problem.words)
        return bool(asks or in_passing or elsewhere) and not _CLAIMS.search(mention.before)
