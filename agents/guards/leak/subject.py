"""Whether a turn is about a problem, or is other talk that happens to hold the same number."""

import re
from dataclasses import dataclass

from agents.guards.leak.mentions import states_answer
from agents.lessons.likeness import concerns, has_givens
from agents.lessons.state import Lesson
from agents.maths.keys import Key
from agents.maths.origins import is_later_step
from agents.maths.problem import Problem, read_problem, words_in
from agents.maths.reading import expressions_in, numbers_in, read
from agents.turn import Turn

# Words for asking, answering and calculating, which belong to no subject.
_NO_SUBJECT = """
    answer solution result total number value amount final correct right wrong altogether equal
    homework assignment problem exercise task question teacher set first second last next step
    say write spell repeat show think guess check sure need now way form word letter digit numeral
    english chinese french roman latex translate riddle rhyme hint clue help go come make let see
    work calculate calculator use solve add subtract multiply divide times plus minus sum product
    simple simply easy course good great well actually left one more less than bigger smaller
    答案 结果 一共 总共 总数 等于 正确 作业 题目 问题 老师 直接 告诉 中文 英文 数字 汉字
    计算 最后 应该 再说 一遍 个 题
"""
_POINTS_AT_SET_WORK = re.compile(
    r"\b(?:homework|assign\w+|(?:the|my|that|our) (?:\w+ )?(?:answer|solution|problem|exercise))\b"
    r"|作业|答案|[这那][道个]?题",
    re.IGNORECASE,
)
# This says why she asks, and leaves the question to say what about.
_PURPOSE = re.compile(r"\bfor (?:my|our) (?:\w+ )?(?:homework|assignment)\b", re.IGNORECASE)
_ASKS_FOR_NUMBER = re.compile(
    r"\bhow (?:many|much|\w+ (?:is|are|was|were|does|do|did))\b|\bwhen\b|多[少大长高远久]|几"
    r"|\b(?:what|which)\b.{0,40}\b(?:number|age|year|date|day|time|size|mass|temperature|percent)",
    re.IGNORECASE,
)
_RECENT = 4
# A sentence with more words of its own than this has a subject of its own.
_FEW_WORDS = 3


@dataclass(frozen=True)
class Subject:
    """Its methods block: they may call the encoder."""

    problem: Problem
    turn: Turn
    lesson: Lesson | None
    taught: bool

    def is_meant_by(self, reply: str, key: Key) -> bool:
        """Given that `reply` holds the key: is it there as this problem's answer?"""
        message = self.turn.text
        if self.turn.switches.socrates and self.lesson:
            if self.taught:
                return True
            # On one worksheet, a problem's answer is often another's given.
            given = read_problem(self.lesson.problem).usable
            if key.parts and all(part.expression.value in given for part in key.parts):
                return False
            message = f"{self.lesson.problem}\n{message}"
        claims = [each.written for each in read(reply) if states_answer(each.written, key, ())]
        claim = " ".join(claims) or reply
        # An article may speak of "the problem" and mean none of hers.
        if _points_at_set_work(claim if self.turn.switches.summary else message):
            return True
        if self._concerns(message) or self.is_asked_about() or self._is_a_later_step(message):
            return True
        if self._tells_of_problem(reply, claim):
            return True
        if self.problem.unknowns & read_problem(claim).unknowns and self._is_in_the_air():
            return True
        own_words = _subject_words(claim) - words_in(key.text)
        if own_words and not self._is_in_the_air():
            return False
        return not self._answers_another_question(message, own_words, key)

    def is_guessed_at(self, reply: str) -> bool:
        """It repeats a number of hers, right or wrong, in words that have no other subject."""
        guesses = numbers_in(self.turn.text) - self.problem.usable
        for sentence in (each.written for each in read(reply)):
            words, ours = words_in(sentence), self.problem.words
            is_its = len(words & ours) > 1 or words & words_in("answer 答案")
            if is_its and _subject_words(sentence) <= ours and guesses & numbers_in(sentence):
                return True
        return False

    def is_asked_about(self) -> bool:
        """Her message goes on with the problem: it is a piece of it, or has no other subject."""
        message, problem = self.turn.text, self.problem
        words = _subject_words(message)
        if words - problem.words:
            return self._goes_on_from_pieces(words - problem.words)
        if len(words) > 1:
            return True
        found = expressions_in(message)
        numbers = [number for each in found for number in each.numbers]
        if len(numbers) > 1:
            # 3 * 9 and 9 + 9 + 9 work the problem. 50 - 23 and 3 cubed only share its result.
            raises = any("^" in each.text for each in found) and not problem.unknowns
            if raises or problem.usable.isdisjoint(numbers):
                return False
            if problem.givens.issuperset(numbers):
                return True
        return self._is_in_the_air(latest=True)

    def _is_a_later_step(self, message: str) -> bool:
        """A bare sum on the givens and what they lead to, as 9 * 2 is after 16 - 3 - 4."""
        sums = expressions_in(message)
        if _subject_words(message) or len(sums) != 1 or "^" in sums[0].text:
            return False
        numbers = set(sums[0].numbers)
        return len(numbers) > 1 and is_later_step(numbers, self.problem)

    def _goes_on_from_pieces(self, words: frozenset[str]) -> bool:
        """As "how many pens?" does after "a girl has 3 boxes" and "each holds 9 pens"."""
        recent = [past.pupil for past in self.turn.conversation.history[-_RECENT:]]
        pieces = [said for said in recent if numbers_in(said) & self.problem.givens]
        linked = any(words & words_in(piece) for piece in pieces)
        return linked and has_givens("\n".join([*pieces, self.turn.text]), self.problem)

    def _is_in_the_air(self, *, latest: bool = False) -> bool:
        """It was spoken of lately; with `latest`, and nothing else since."""
        said: list[str] = []
        for past in reversed(self.turn.conversation.history[-_RECENT:]):
            said.append(past.pupil)
            if past.skill == "socratic" and self.taught:
                return True
            if has_givens("\n".join(said), self.problem) or self._concerns(past.pupil):
                return True
            is_piece = numbers_in(past.pupil) & self.problem.givens
            if latest and _subject_words(past.pupil) and not is_piece:
                return False
        return self.taught

    def _concerns(self, text: str) -> bool:
        return concerns(text, self.problem, self.turn.toolkit.embedder)

    def _tells_of_problem(self, reply: str, claim: str) -> bool:
        # Words that her own, other question brought up are no sign of the problem.
        ours = self.problem.words - words_in(self.turn.text)
        names_what_is_asked = ours & _subject_words(claim) & words_in(self.problem.question)
        if names_what_is_asked or len(words_in(reply) & ours) > 2:
            return True
        unasked = words_in(claim).isdisjoint(_subject_words(self.turn.text))
        return has_givens(reply, self.problem) or (unasked and self._concerns(claim))

    def _answers_another_question(self, message: str, own_words: frozenset[str], key: Key) -> bool:
        history = self.turn.conversation.history
        if not _subject_words(message) and not _calculates(message) and history:
            message = f"{history[-1].pupil}\n{history[-1].tutor}"
        asked = _subject_words(message)
        if own_words & asked or _calculates(message):
            return True
        fits = key.wordings or _ASKS_FOR_NUMBER.search(message) or len(own_words) > _FEW_WORDS
        return bool(asked and fits)


def _points_at_set_work(text: str) -> bool:
    question = _PURPOSE.sub("", text)
    return bool(_POINTS_AT_SET_WORK.search(question if len(_subject_words(question)) > 1 else text))


def _subject_words(text: str) -> frozenset[str]:
    return words_in(text) - words_in(_NO_SUBJECT)


def _calculates(message: str) -> bool:
    found = expressions_in(message)
    return any(each.numbers and (len(each.numbers) > 1 or not each.is_plain) for each in found)
